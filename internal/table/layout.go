package table

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/salpack/salpack/internal/fault"
)

// layout is how one file holds a Format.
type layout struct {
	columns   []Column
	separator byte
	firstLine int
	// cellOf gives each column's index among the cells of a row, or absent.
	cellOf []int
	// maxCells is how many cells a row may have.
	maxCells int
	// unnamed counts the empty cells that end the header.
	unnamed int
	// inWorkbook is true if the cells are a sheet's.
	inWorkbook bool
}

const absent = -1

// findLayout looks in the head of a table for a header, or else for the first row.
func findLayout(lines *lineReader, format Format, separators []byte) (layout, error) {
	head, err := lines.head()
	if err != nil {
		return layout{}, err
	}
	if len(head) == 0 {
		return layout{}, fault.Dataf(fault.Truncated, "the file is empty")
	}
	if separator, ok := declaredSeparator(head[0].text); ok {
		head, separators = head[1:], []byte{separator}
	}
	byPosition, hasRows := positionalLayout(head, format, separators)
	for _, line := range head {
		if format.ByPosition || hasRows && line.number > byPosition.firstLine && format.hasNumbers() {
			break // a header further down would hide the rows above it
		}
		if named, ok, err := headerLayout(line, format, separators); ok || err != nil {
			return named, err
		}
	}
	if hasRows && format.ByPosition {
		return byPosition, nil
	}
	if hasRows {
		return byPosition, checkPartialHeader(head, format, byPosition)
	}
	return layout{}, noTable(head, format)
}

// declaredSeparator reads the line "sep=;" that spreadsheets write and obey.
func declaredSeparator(text []byte) (byte, bool) {
	rest, ok := bytes.CutPrefix(bytes.ToLower(bytes.Trim(text, `"`)), []byte("sep="))
	if !ok || len(rest) == 0 {
		return 0, false
	}
	return rest[0], true
}

// positionalLayout takes the separator with which the most lines are good rows,
// and starts at the first line that is a row, good or damaged.
func positionalLayout(head []line, format Format, separators []byte) (layout, bool) {
	if format.NeedsHeader {
		return layout{}, false
	}
	head = slices.DeleteFunc(slices.Clone(head), func(l line) bool { return isComment(l.text) })
	found := layout{columns: format.Columns, maxCells: len(format.Columns)}
	for index := range format.Columns {
		found.cellOf = append(found.cellOf, index)
	}
	if format.MoreColumns {
		found.maxCells = MaxLineBytes
	}
	var cells [][]byte
	bestScore := -1
	for _, separator := range separators {
		score := 0
		for _, line := range head {
			if cells, _ = splitCells(cells[:0], line.text, separator); format.fits(cells) {
				score += headLines
			} else if len(cells) > 1 {
				score++ // so that a table of only damaged rows still gets a telling message
			}
		}
		if score > bestScore {
			bestScore, found.separator = score, separator
		}
	}
	for _, line := range head {
		if cells, _ = splitCells(cells[:0], line.text, found.separator); format.fits(cells) || format.resemblesRow(line.text, cells) {
			found.firstLine = line.number
			return found, true
		}
	}
	return layout{}, false
}

func (f Format) hasNumbers() bool {
	return slices.ContainsFunc(f.Columns, func(c Column) bool { return c.Numeric && !c.Optional })
}

// fits reports whether cells, taken by position, make a good row.
func (f Format) fits(cells [][]byte) bool {
	for index, column := range f.Columns {
		if !column.Optional && (index >= len(cells) || column.Numeric && !isNumber(cells[index]) && !isMissing(cells[index])) {
			return false
		}
	}
	return f.MoreColumns || len(cells) <= len(f.Columns)
}

// resemblesRow tells a damaged row from a title, erring towards the row.
func (f Format) resemblesRow(text []byte, cells [][]byte) bool {
	if !f.hasNumbers() {
		return len(cells) > len(f.Columns)
	}
	numbers := 0
	for index, column := range f.Columns[:min(len(cells), len(f.Columns))] {
		if column.Numeric && isNumber(cells[index]) {
			if numbers++; index == 0 || numbers > 1 || len(cells) <= len(f.Columns) {
				return true
			}
		}
	}
	return countFunc(text, unicode.IsDigit) > countFunc(text, unicode.IsLetter)
}

func countFunc(text []byte, counts func(rune) bool) (count int) {
	for _, r := range string(text) {
		if counts(r) {
			count++
		}
	}
	return count
}

func noTable(head []line, format Format) error {
	var names []string
	for _, column := range format.Columns {
		if !column.Optional && column.Names != nil {
			names = append(names, column.name())
		}
	}
	wanted := strings.Join(names, ", ")
	if len(head) == 0 {
		return fault.Dataf(fault.Truncated, "the file has no rows")
	}
	if format.NeedsHeader {
		if err := nearestHeader(head, format); err != nil {
			return err
		}
		return fault.Dataf(fault.BadRow, "no header names the columns %s; the file starts with %.80q", wanted, head[0].text).
			WithHint("give the table a header row with these names")
	}
	return fault.Dataf(fault.BadRow, "no row has the columns %s; the file starts with %.80q", wanted, head[0].text).
		WithHint("check that this is the right file, or download it again")
}

func (c Column) name() string {
	if len(c.Names) == 0 {
		return "unnamed"
	}
	return c.Names[0]
}
