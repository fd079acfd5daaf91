// Package table reads text tables, workbook sheets and lists of names as people
// really save them.
//
// Cells may be separated by commas, semicolons, tabs, pipes or runs of spaces,
// and be quoted. Decimal commas, any line ends, a byte order mark (of UTF-8 or
// UTF-16), empty rows, trailing separators, "#" comments and title rows change
// nothing. A damaged row or an ambiguous number is an error that names its line.
package table

import (
	"bytes"
	"io"
	"io/fs"

	"github.com/salpack/salpack/internal/fault"
)

// Column is one column that a caller reads.
type Column struct {
	// Names are what a header may call it; letter case, spaces and punctuation
	// are ignored. The first is used in messages.
	Names []string
	// Numeric columns tell rows from titles where there is no header.
	Numeric bool
	// Optional columns may be absent. In a table read by position they come last.
	Optional bool
}

// Text returns a column of text.
func Text(names ...string) Column { return Column{Names: names} }

// Number returns a column of numbers.
func Number(names ...string) Column { return Column{Names: names, Numeric: true} }

// Optional returns a column that may be absent.
func Optional(column Column) Column { column.Optional = true; return column }

// Format says which columns a table has. Where a header names all those that
// are required, they are found by name, in any order and among any others.
// Otherwise they are taken by position.
type Format struct {
	// Columns are addressed in a Row by their index here.
	Columns []Column
	// NeedsHeader forbids taking columns by position.
	NeedsHeader bool
	// ByPosition takes columns by position whatever a header calls them.
	ByPosition bool
	// SkipLast leaves out the last row, such as one of totals.
	SkipLast bool
	// MoreColumns allows further cells after Columns when they are taken by position.
	MoreColumns bool
}

// ReadFile is Read for a file of a file system.
func ReadFile(fsys fs.FS, name string, format Format, visit func(*Row) error) error {
	file, err := fsys.Open(name)
	if err != nil {
		return fault.InFile(name, err)
	}
	defer file.Close()
	return Read(file, name, format, visit)
}

// Read calls visit for each data row, and stops at the first error of visit or
// of a cell that it read. What was visited counts only if Read returns nil. The
// name goes into errors; one that ends in .xlsx is read as a workbook, from the
// sheet that holds the table.
func Read(r io.Reader, name string, format Format, visit func(*Row) error) error {
	open := openText
	if isWorkbook(name) {
		open = openWorkbook
	}
	lines, layout, err := open(r, format)
	if err == nil {
		err = visitRows(lines, layout, format.SkipLast, visit)
	}
	return fault.InFile(name, err)
}

func openText(r io.Reader, format Format) (*lineReader, layout, error) {
	lines := newLineReader(r)
	found, err := findLayout(lines, format, separators)
	return lines, found, err
}

func visitRows(lines *lineReader, layout layout, skipLast bool, visit func(*Row) error) error {
	row := &Row{layout: layout, texts: make([]string, len(layout.columns))}
	for {
		line, ok := lines.next()
		if !ok {
			break
		}
		if line.number < layout.firstLine || isComment(line.text) {
			continue
		}
		if skipLast {
			if line.text = bytes.Clone(line.text); !lines.hasMoreRows() {
				break
			}
		}
		if err := row.load(line, lines); err != nil {
			return err
		}
		err := visit(row)
		if row.err != nil {
			return row.err
		}
		if err != nil {
			return err
		}
	}
	if lines.err != nil {
		return lines.err
	}
	return row.marks.ambiguity()
}
