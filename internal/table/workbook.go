package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"math"
	"path"
	"strings"
	"time"

	"github.com/salpack/salpack/internal/fault"
	"github.com/xuri/excelize/v2"
)

// Limits of a workbook, which is held in memory.
const (
	// MaxWorkbookBytes bounds its size, both packed and unpacked.
	MaxWorkbookBytes = 64 << 20
	// MaxWorkbookCells bounds the cells of all its sheets, with the empty ones before and between them.
	MaxWorkbookCells = 8 << 20
)

// Sheet is the text of a sheet's cells, row by row. Rows differ in length.
type Sheet [][]string

func isWorkbook(name string) bool { return strings.EqualFold(path.Ext(name), ".xlsx") }

// Sheets returns the visible sheets of an .xlsx workbook, for tables whose
// header is more than one row. Numbers are as stored, whatever their display format.
func Sheets(r io.Reader) ([]Sheet, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxWorkbookBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxWorkbookBytes || unpacksOverLimit(data) {
		return nil, workbookOverLimit(MaxWorkbookBytes, "bytes")
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxWorkbookBytes, UnzipXMLSizeLimit: MaxWorkbookBytes})
	if err != nil {
		return nil, badWorkbook(err)
	}
	defer book.Close()
	var sheets []Sheet
	cellsLeft := MaxWorkbookCells
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		sheet, err := readSheet(book, name, &cellsLeft)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

func unpacksOverLimit(data []byte) bool {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return false // opening it as a workbook says what is wrong
	}
	var size uint64
	for _, member := range archive.File {
		size += min(member.UncompressedSize64, MaxWorkbookBytes+1)
	}
	return size > MaxWorkbookBytes
}

func readSheet(book *excelize.File, name string, cellsLeft *int) (Sheet, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, badWorkbook(err)
	}
	defer rows.Close()
	var sheet Sheet
	for rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, badWorkbook(err)
		}
		if *cellsLeft -= max(len(cells), 1); *cellsLeft < 0 {
			return nil, workbookOverLimit(MaxWorkbookCells, "cells")
		}
		for index, cell := range cells {
			// Some programs store the whole number 7, which may name a stimulus, as 7.0.
			if whole, cut := strings.CutSuffix(cell, ".0"); cut && isNumber([]byte(cell)) && whole != "" {
				cells[index] = whole
			}
		}
		sheet = append(sheet, cells)
	}
	return sheet, badWorkbook(rows.Error())
}

func badWorkbook(err error) error {
	if err == nil {
		return nil
	}
	return fault.Dataf(fault.Unreadable, "cannot be read as a workbook: %w", err).WithHint("save it again as .xlsx, or download it again")
}

func workbookOverLimit(limit int, unit string) error {
	return fault.Dataf(fault.OverLimit, "the workbook is over the limit of %d %s", limit, unit).WithHint("save the table as CSV")
}

// openWorkbook reads sheets as text, so that both kinds of table follow the same rules.
func openWorkbook(r io.Reader, format Format) (*lineReader, layout, error) {
	sheets, err := Sheets(r)
	if err != nil {
		return nil, layout{}, err
	}
	if len(sheets) == 0 {
		return nil, layout{}, fault.Dataf(fault.Unreadable, "the workbook has no visible sheet")
	}
	// A header on any sheet is surer than rows that merely fit.
	named := format
	named.NeedsHeader = true
	index, lines, found, err := firstTable(sheets, named)
	if err != nil {
		_, lines, found, err = firstTable(sheets, format)
		return lines, found, err
	}
	if later, _, _, _ := firstTable(sheets[index+1:], named); later != absent {
		return nil, layout{}, fault.Dataf(fault.BadRow, "the visible sheets %d and %d both have the table's header", index+1, index+later+2).
			WithHint("put all the rows on one sheet, or hide the sheets that are not to be read")
	}
	found.maxCells = MaxLineBytes // a note beside the table shifts no cell
	return lines, found, nil
}

// firstTable opens the first sheet that holds the table, or else says what the likeliest sheet lacks.
func firstTable(sheets []Sheet, format Format) (int, *lineReader, layout, error) {
	var withLine, first error
	for index, sheet := range sheets {
		lines := newLineReader(sheet.text())
		found, err := findLayout(lines, format, []byte{'\t'})
		if err == nil {
			found.inWorkbook = true
			return index, lines, found, nil
		}
		if first = cmp.Or(first, err); fault.Describe(err).Place != "" {
			withLine = cmp.Or(withLine, err)
		}
	}
	return absent, nil, layout{}, cmp.Or(withLine, first)
}

// lastSerialDay is the end of the year 9999, the last that a workbook can hold.
const lastSerialDay = 2_958_466

// fromSerialDays reads a date as a workbook stores it, to the millisecond that spreadsheets keep.
func fromSerialDays(days float64) time.Time {
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	return time.UnixMilli(epoch.UnixMilli() + int64(math.Round(days*24*60*60*1000)))
}

var cellEscaper = strings.NewReplacer(`"`, `""`, "\n", " ", "\r", " ")

func (s Sheet) text() io.Reader { return &sheetReader{rows: s} }

// sheetReader gives a line of quoted cells for each row. It writes them on
// demand, since many cells may share one long string.
type sheetReader struct {
	rows    Sheet
	column  int
	pending bytes.Buffer
}

func (r *sheetReader) Read(p []byte) (int, error) {
	for r.pending.Len() < len(p) && len(r.rows) > 0 {
		if r.column == len(r.rows[0]) {
			r.rows, r.column = r.rows[1:], 0
			r.pending.WriteByte('\n')
			continue
		}
		r.pending.WriteString(`"` + cellEscaper.Replace(r.rows[0][r.column]) + "\"\t")
		r.column++
	}
	return r.pending.Read(p)
}
