package table

import (
	"bytes"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/salpack/salpack/internal/fault"
)

// Row is one data row, valid during its visit. A cell that does not read gives
// a zero value, and Read returns its error when the visit ends.
type Row struct {
	// Line counts from 1. In a workbook it is the row's number.
	Line int

	layout layout
	cells  [][]byte
	texts  []string // the last text of each column, since most repeat
	marks  decimalMarks
	err    error
}

func (r *Row) load(first line, lines *lineReader) error {
	r.Line = first.number
	var closed bool
	if r.cells, closed = splitCells(r.cells[:0], first.text, r.layout.separator); !closed {
		if err := r.loadQuotedLines(bytes.Clone(first.text), lines); err != nil {
			return err
		}
	}
	// Cells may fill columns that the header leaves unnamed, but not push the row's own empty ones past them.
	if extra := len(r.cells) - r.layout.maxCells; extra > 0 && extra+trailingSeparators(first.text, r.layout.separator) > r.layout.unnamed {
		err := r.Errorf("has %d cells, but the table has %d columns", len(r.cells), r.layout.maxCells)
		if r.layout.separator == ',' {
			return err.WithHint("if cells hold commas, such as decimal commas, quote them or separate the cells with semicolons")
		}
		return err
	}
	return nil
}

// loadQuotedLines joins lines until a cell with line breaks in it is closed.
func (r *Row) loadQuotedLines(text []byte, lines *lineReader) error {
	const maxLines = 100
	for range maxLines {
		next, ok := lines.next()
		if !ok {
			break
		}
		if text = append(append(text, '\n'), next.text...); len(text) > MaxLineBytes {
			return tooLong(r.Line)
		}
		if r.cells, ok = splitCells(r.cells[:0], text, r.layout.separator); ok {
			return nil
		}
	}
	if lines.err != nil {
		return lines.err
	}
	return r.Errorf("opens a quote that is not closed")
}

// Errorf describes a fault of this row, for a visit to return.
func (r *Row) Errorf(format string, args ...any) *fault.Error {
	return badLine(r.Line, format, args...)
}

func (r *Row) cell(column int) []byte {
	if index := r.layout.cellOf[column]; index != absent && index < len(r.cells) {
		return r.cells[index]
	}
	return nil
}

func (r *Row) cellError(column int, format string, args ...any) *fault.Error {
	name := r.layout.columns[column].name()
	if index := r.layout.cellOf[column]; index != absent {
		return r.Errorf(format, args...).At("line %d, column %d (%s)", r.Line, index+1, name)
	}
	return r.Errorf("the table has no column %s", name)
}

func (r *Row) fail(column int, problem string) {
	if r.err != nil {
		return
	}
	if cell := r.cell(column); len(cell) == 0 {
		r.err = r.cellError(column, "the cell is empty")
	} else if !isNumber(cell) && grouped.Match(cell) {
		r.err = r.cellError(column, "%.40q has thousands separators", cell).WithHint("save the numbers without them")
	} else {
		r.err = r.cellError(column, "%.40q %s", cell, problem)
	}
}

// Has reports whether the column exists and its cell is not empty.
func (r *Row) Has(column int) bool { return len(r.cell(column)) > 0 }

// IsNumber reports whether a cell is a finite number.
func (r *Row) IsNumber(column int) bool { return isNumber(r.cell(column)) }

// Is reports whether a cell has a text, in any letter case, or the number that the text is.
func (r *Row) Is(column int, text string) bool {
	cell := r.cell(column)
	if len(cell) == len(text) && bytes.EqualFold(cell, []byte(text)) {
		return true
	}
	if text == "" || text[len(text)-1]-'0' > 9 {
		return false
	}
	want, _, isWanted := parseNumber([]byte(text))
	value, _, ok := parseNumber(cell)
	return isWanted && ok && value == want
}

// Text returns a cell without the spaces around it. Only an optional column's may be empty.
func (r *Row) Text(column int) string {
	cell := r.cell(column)
	switch {
	case len(cell) == 0 && !r.layout.columns[column].Optional:
		r.fail(column, "")
		return ""
	case string(cell) == r.texts[column]:
	case !utf8.Valid(cell):
		r.fail(column, "is not UTF-8 text; save the file as UTF-8")
		return ""
	default:
		r.texts[column] = string(cell)
	}
	return r.texts[column]
}

// Float returns a cell as a finite number.
func (r *Row) Float(column int) float64 {
	value, mark, ok := parseNumber(r.cell(column))
	if !ok {
		r.fail(column, "is not a number")
		return 0
	}
	if mark.char != 0 {
		r.marks.note(mark, r, column)
	}
	return value
}

// FloatOrNaN is Float, but gives NaN for a cell that is empty or says NaN or NA.
func (r *Row) FloatOrNaN(column int) float64 {
	if isMissing(r.cell(column)) {
		return math.NaN()
	}
	return r.Float(column)
}

// A fraction of a second may follow the seconds of any of these.
var dateLayouts = []string{time.DateTime, time.DateTime + "Z07:00", time.TimeOnly}

// Time returns a cell as a date and time, or as a time of day.
func (r *Row) Time(column int) time.Time {
	if days, _, ok := parseNumber(r.cell(column)); ok && r.layout.inWorkbook && days >= 0 && days <= lastSerialDay {
		return fromSerialDays(days)
	}
	plain := strings.ReplaceAll(strings.Replace(string(r.cell(column)), "T", " ", 1), "/", "-")
	for _, layout := range dateLayouts {
		if moment, err := time.Parse(layout, plain); err == nil {
			return moment
		}
	}
	r.fail(column, "is not a time such as 2024-03-01 14:05:09.250, or 14:05:09.250")
	return time.Time{}
}

// Int returns a cell as a whole number, which may be written as 12.0 or 1.2e1.
func (r *Row) Int(column int) int {
	value, mark, ok := parseNumber(r.cell(column))
	switch {
	case ok && mark.mayGroup:
		r.fail(column, "may have a decimal mark or a thousands separator; write it without either")
	case !ok || value != math.Trunc(value) || math.Abs(value) >= maxExact:
		r.fail(column, "is not a whole number")
	default:
		return int(value)
	}
	return 0
}
