package table_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/table"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

type record struct {
	frame int
	name  string
	x     float64
}

var format = table.Format{Columns: []table.Column{table.Number("frame"), table.Text("name", "clip"), table.Number("gaze x")}}

var wanted = []record{{1, "a", 0.5}, {2, "b", -12.25}}

func read(name, text string, format table.Format) (records []record, err error) {
	err = table.Read(iotest.OneByteReader(strings.NewReader(text)), name, format, func(row *table.Row) error {
		records = append(records, record{row.Int(0), row.Text(1), row.Float(2)})
		return nil
	})
	return records, err
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

const clean = "1,a,0.5\n2,b,-12.25\n"

var savedForms = map[string]string{
	"clean":               clean,
	"header":              "frame,name,gaze x\n" + clean,
	"unknown header":      "n,who,where\n" + clean,
	"header in a comment": "# Gaze_X, FRAME, Clip\n0.5,1,a\n-12.25,2,b",
	"other columns":       ",Name,note,frame,GazeX\n0,a,,1,0.5\n1,b,\"two\nlines, \"\"quoted\"\"\",2,-12.25\n",
	"semicolons":          "1;a;0,5\n2;b;-12,25\n",
	"tabs":                "1\ta\t0,5\n2\tb\t-1,225E+01\n",
	"pipes":               "1 | a | 0.5\n2 | b | -12.25\n",
	"spaces":              "  1   a  0,5\n  2 \t b -12,25  \n",
	"quotes":              `"1","a","0,5"` + "\n" + `"2", "b" ,"-12,25"`,
	"CRLF":                "1,a,0.5\r\n2,b,-12.25\r\n",
	"CR":                  "1,a,0.5\r2,b,-12.25\r",
	"UTF-8 mark":          "\ufeff" + clean,
	"UTF-16 LE":           utf16(unicode.LittleEndian, clean),
	"UTF-16 BE":           utf16(unicode.BigEndian, clean),
	"empty rows":          "\n,,\n1,a,0.5\n\n \n\"\",\"\",\"\"\n2,b,-12.25\n,,\n",
	"trailing separators": "1,a,0.5,,\n2,b,-12.25,\n",
	"titles":              "Gaze export of 5 March 2024,,\n\nSecond title\n" + clean,
	"title and header":    "Export, 2024\nframe;name;gaze x\n1;a;0.5\n2;b;-12.25\n",
	"sep line":            "sep=;\n1;a;0.5\n2;b;-12.25\n",
	"comments":            "# 1,2,3\n1,a,0.5\n # more\n2,b,-12.25\n",
	"number spellings":    "1.0,a,.5\n+2e0,b,-12.2500000000000000000\n",
	"minus signs":         "1,a,5E\u221201\n2,b,\u221212.25\n",
	"no-break spaces":     "1,a\u00a0,0.5\n2,b,\u00a0-12.25\n",
}

func TestSavedFormsGiveTheSameRows(t *testing.T) {
	for name, text := range savedForms {
		if got, err := read("t.csv", text, format); err != nil || !reflect.DeepEqual(got, wanted) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

var faults = []struct{ text, message string }{
	{"", "t.csv: the file is empty"},
	{"<html>Not found</html>", "no row has the columns frame, name, gaze x"},
	{"1,a,0.x\n2,b,1\n", `line 1, column 3 (gaze x): "0.x" is not a number`},
	{"x,a,0.5\n2,b,1\n", `line 1, column 1 (frame): "x" is not a whole number`},
	{"1,abc\n2,b,1\n", "line 1, column 3 (gaze x): the cell is empty"},
	{"1;a;0.5\n2,b,1\n3,c,1\n", "line 1, column 1"},
	{"1,a,0.5\r\n\r\n2,b", "line 3, column 3 (gaze x): the cell is empty"},
	{"1,a,0.5\n2,,1", "line 2, column 2 (name): the cell is empty"},
	{"1,a,0.5\nframe,name,gaze x\n2,b,1\n", "line 2, column 1"},
	{"1,a,0,5\n2,b,1,5\n", "line 1: has 4 cells, but the table has 3 columns"},
	{"frame,name,gaze x\n1,a,0,5\n", "line 2: has 4 cells"},
	{"1;a;1,234\n2;b;5\n", `line 1, column 3 (gaze x): "1,234" may have a decimal mark or a thousands separator`},
	{"1;a;0,5\n2;b;1.234\n", `line 2, column 3 (gaze x): "1.234" may have`},
	{"1;a;1.234,5\n", `"1.234,5" has thousands separators`},
	{"1;a;1 234\n", `"1 234" has thousands separators`},
	{"\xd0\xcf\x11\xe0\x00", "an old .xls workbook"},
	{"1.000;a;5\n", `"1.000" may have`},
	{"gaze x,name,number\n5,a,1\n", "line 1: the header has no column frame"},
	{"1,a,5\n#REF!,b,5\n", `line 2, column 1 (frame): "#REF!"`},
	{"1.5,a,5\n", "is not a whole number"},
	{"1,a,1e999\n", "is not a number"},
	{"1,a,NaN\n", "is not a number"},
	{"1,caf\xe9,5\n", "is not UTF-8"},
	{"1\x00,\x00a\x00", "zero bytes"},
	{"1,a,5\n2,\"b,5\n3,c,5\n", "line 2: opens a quote"},
	{"frame,name,gaze x,Frame\n1,a,5,2\n", `two columns named "frame"`},
}

func TestFaultsNameTheirPlaceAndCause(t *testing.T) {
	for _, test := range faults {
		_, err := read("t.csv", test.text, format)
		if err == nil || !strings.Contains(err.Error(), test.message) || fault.KindOf(err) != fault.Data {
			t.Errorf("%q: got %v, want %s", test.text, err, test.message)
		}
	}
}

func TestAnotherNumberSettlesTheDecimalMark(t *testing.T) {
	got, err := read("t.csv", "1;a;1,234\n2;b;0,125\n", format)
	if err != nil || got[0].x != 1.234 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestNeededHeaderAndOptionalColumns(t *testing.T) {
	named := table.Format{NeedsHeader: true, Columns: []table.Column{table.Number("x"), table.Optional(table.Text("observer"))}}
	var got []string
	visit := func(row *table.Row) error {
		got = append(got, fmt.Sprintf("%d %v %v %q", row.Line, row.FloatOrNaN(0), row.Has(1), row.Text(1)))
		return nil
	}
	if err := table.Read(strings.NewReader("y,x\n1,2\n3,NA\n"), "t", named, visit); err != nil || fmt.Sprint(got) != `[2 2 false "" 3 NaN false ""]` {
		t.Errorf("got %v, %v", got, err)
	}
	if err := table.Read(strings.NewReader("1,2\n"), "t", named, visit); err == nil || !strings.Contains(err.Error(), "no header names the columns x") {
		t.Errorf("got %v", err)
	}
}

func TestLongLineIsRefused(t *testing.T) {
	err := table.Read(strings.NewReader(clean+strings.Repeat("7", table.MaxLineBytes+3)), "t", format, func(*table.Row) error { return nil })
	if err == nil || fault.Describe(err).Code != fault.OverLimit || fault.Describe(err).Place != "line 3" {
		t.Errorf("got %v", err)
	}
}

func TestWorkbookIsReadFromTheSheetThatHoldsTheTable(t *testing.T) {
	book := excelize.NewFile()
	book.SetCellValue("Sheet1", "A1", "Notes")
	book.NewSheet("gaze")
	for cell, row := range map[string][]any{"A1": {"Title"}, "B3": {"Name", "Frame", "Gaze\nX"}, "B4": {"a", 1, 0.5, "a note"}, "B6": {"b", 2, -12.25}} {
		book.SetSheetRow("gaze", cell, &row)
	}
	rounded, _ := book.NewStyle(&excelize.Style{NumFmt: 1})
	book.SetColStyle("gaze", "D", rounded)
	saved, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := read("t.XLSX", saved.String(), format); err != nil || !reflect.DeepEqual(got, wanted) {
		t.Errorf("got %v, %v", got, err)
	}
	misnamed := table.Format{NeedsHeader: true, Columns: []table.Column{table.Number("frame"), table.Text("who")}}
	if _, err := read("t.xlsx", saved.String(), misnamed); err == nil || !strings.Contains(err.Error(), "line 3: the header has no column who") {
		t.Errorf("a misnamed column gave %v", err)
	}
	if _, err := read("t.xlsx", saved.String()[:100], format); err == nil || fault.KindOf(err) != fault.Data {
		t.Errorf("a cut workbook gave %v", err)
	}
}

func TestAWholeNumberOfAWorkbookHasNoPoint(t *testing.T) {
	book := excelize.NewFile()
	book.SetCellFloat("Sheet1", "A1", 7, 1, 64)
	book.SetCellValue("Sheet1", "B1", "v1.0")
	saved, _ := book.WriteToBuffer()
	if sheets, err := table.Sheets(saved); err != nil || fmt.Sprint(sheets) != "[[[7 v1.0]]]" {
		t.Errorf("got %v, %v", sheets, err)
	}
}

func TestTwoSheetsWithTheTableAreRefused(t *testing.T) {
	book := excelize.NewFile()
	book.NewSheet("P2")
	for _, sheet := range book.GetSheetList() {
		book.SetSheetRow(sheet, "A1", &[]any{"frame", "name", "gaze x"})
		book.SetSheetRow(sheet, "A2", &[]any{1, sheet, 0.5})
	}
	saved, _ := book.WriteToBuffer()
	if _, err := read("t.xlsx", saved.String(), format); err == nil || !strings.Contains(err.Error(), "sheets 1 and 2") {
		t.Errorf("got %v", err)
	}
	book.SetSheetVisible("P2", false)
	saved, _ = book.WriteToBuffer()
	if got, err := read("t.xlsx", saved.String(), format); err != nil || len(got) != 1 {
		t.Errorf("with one hidden, got %v, %v", got, err)
	}
}

func TestWorkbookThatUnpacksOverTheLimitIsRefused(t *testing.T) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	archive.CreateRaw(&zip.FileHeader{Name: "xl/sharedStrings.xml", Method: zip.Deflate, UncompressedSize64: table.MaxWorkbookBytes + 1})
	archive.Close()
	if _, err := table.Sheets(&file); err == nil || fault.Describe(err).Code != fault.OverLimit {
		t.Errorf("got %v", err)
	}
}

func TestList(t *testing.T) {
	var got []table.Entry
	err := table.List(strings.NewReader("\ufeffsep=,\r\n# clips\r\nbrown bear, 2;;\r\n,,\r\n \"b \"\"c\"\"\",\r\nlast"), "t", func(entry table.Entry) { got = append(got, entry) })
	if want := []table.Entry{{Line: 3, Text: "brown bear, 2"}, {Line: 5, Text: `b "c"`}, {Line: 6, Text: "last"}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range savedForms {
		f.Add(text)
	}
	for _, test := range faults {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, tableErr := read("t.csv", text, format)
		listErr := table.List(strings.NewReader(text), "t.txt", func(table.Entry) {})
		for _, err := range []error{tableErr, listErr} {
			if err != nil && fault.KindOf(err) != fault.Data {
				t.Errorf("not reported as bad data: %v", err)
			}
		}
	})
}

func FuzzNumbersAgreeWithStrconv(f *testing.F) {
	for _, seed := range []string{"0", "-0.0", "714.43", "84042779051", "5.00E-06", "0.1234567890123456789", "1e", "--1", "."} {
		f.Add(seed)
	}
	one := table.Format{Columns: []table.Column{table.Number("x")}}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Trim(text, "0123456789.eE+-") != "" || text == "" {
			return
		}
		var got float64
		err := table.Read(strings.NewReader("x\n"+text), "t", one, func(row *table.Row) error { got = row.Float(0); return nil })
		want, wantErr := strconv.ParseFloat(text, 64)
		if (err == nil) != (wantErr == nil) || err == nil && math.Float64bits(got) != math.Float64bits(want) {
			t.Errorf("%q: got %v, %v; want %v, %v", text, got, err, want, wantErr)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat("84042779051\tFixation\t714.43\r\n", 100_000)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		err := table.Read(strings.NewReader(text), "t", format, func(row *table.Row) error {
			_, _, _ = row.Int(0), row.Text(1), row.Float(2)
			return nil
		})
		if err != nil {
			b.Fatal(err)
		}
	}
}
