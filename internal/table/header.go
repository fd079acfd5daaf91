package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// headerLayout reads a line as a header, with the separator that finds the most columns.
func headerLayout(header line, format Format, separators []byte) (best layout, ok bool, err error) {
	mostFound := 0
	for _, separator := range separators {
		labels := labelsOf(header, separator)
		cellOf, found, repeated := format.match(labels)
		if found <= mostFound {
			continue
		}
		mostFound, err = found, nil
		best = layout{
			columns: format.Columns, separator: separator, firstLine: header.number + 1,
			cellOf: cellOf, maxCells: len(labels), unnamed: trailingSeparators(header.text, separator),
		}
		if repeated != "" {
			err = badLine(header.number, "the header has two columns named %q", repeated).WithHint("rename or remove one of them")
		}
	}
	return best, mostFound > 0, err
}

func labelsOf(header line, separator byte) []string {
	cells, _ := splitCells(nil, bytes.TrimLeft(header.text, "# "), separator)
	labels := make([]string, len(cells))
	for index, cell := range cells {
		labels[index] = Squash(string(cell))
	}
	return labels
}

// checkPartialHeader refuses to read by position where the line above the
// first row names some of the columns, and shows them to be elsewhere.
func checkPartialHeader(head []line, format Format, found layout) error {
	above := slices.IndexFunc(head, func(l line) bool { return l.number == found.firstLine }) - 1
	if above < 0 || found.separator == spaces { // names may hold spaces themselves
		return nil
	}
	labels := labelsOf(head[above], found.separator)
	misplaced := false
	for position, column := range format.Columns {
		index := column.indexIn(labels)
		misplaced = misplaced || index != absent && index != position
	}
	named, missing := format.lookFor(labels)
	if !misplaced || named < 2 {
		return nil
	}
	return badLine(head[above].number, "the header has no column %s", strings.Join(missing, ", ")).WithHint("add or rename the column")
}

// nearestHeader says what the line with the most of the columns lacks, if any line has one.
func nearestHeader(head []line, format Format) (err error) {
	mostFound := 0
	for _, line := range head {
		for _, separator := range separators[:len(separators)-1] { // the words of a title are no header
			if found, missing := format.lookFor(labelsOf(line, separator)); found > mostFound && missing != nil {
				mostFound, err = found, badLine(line.number, "the header has no column %s%s", strings.Join(missing, ", "), offer(line, separator, missing[0])).
					WithHint("correct the column's name, or add the column")
			}
		}
	}
	return err
}

// offer shows what a header has in place of a name. An eye tracker's may be too long to show whole.
func offer(header line, separator byte, name string) string {
	cells, _ := splitCells(nil, header.text, separator)
	for _, cell := range cells {
		if strings.HasPrefix(Squash(string(cell)), Squash(name)) {
			return fmt.Sprintf(", but has %.80q", cell)
		}
	}
	return fmt.Sprintf("; it has %.300q", bytes.Join(cells, []byte(", ")))
}

// lookFor counts the columns that are among a header's labels, and names the required ones that are not.
func (f Format) lookFor(labels []string) (found int, missing []string) {
	for _, column := range f.Columns {
		if column.indexIn(labels) != absent {
			found++
		} else if !column.Optional {
			missing = append(missing, column.name())
		}
	}
	return found, missing
}

// match finds the columns among a header's labels. It counts none if a required one is missing.
func (f Format) match(labels []string) (cellOf []int, found int, repeated string) {
	for _, column := range f.Columns {
		index := column.indexIn(labels)
		if index == absent && !column.Optional {
			return nil, 0, ""
		}
		if cellOf = append(cellOf, index); index != absent {
			found++
			if slices.Contains(labels[index+1:], labels[index]) {
				repeated = column.name()
			}
		}
	}
	return cellOf, found, repeated
}

func (c Column) indexIn(labels []string) int {
	for _, name := range c.Names {
		if index := slices.Index(labels, Squash(name)); index >= 0 && labels[index] != "" {
			return index
		}
	}
	return absent
}

// Squash is the form in which the names of columns are compared: letters and digits only, in lower case.
func Squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}
