package layout_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/salpack/salpack/ingest/source"
	"github.com/xuri/excelize/v2"
)

func textFile(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

// A workbook stores a date as a number of days, and TRUE as 1.
func TestDatesAndTruthValuesOfAWorkbook(t *testing.T) {
	book, start := excelize.NewFile(), time.Date(2024, 3, 14, 23, 59, 59, 250e6, time.UTC)
	for index, row := range [][]any{
		{"t", "x", "y", "ok"}, {start, 0.1, 0.1, false}, {start.Add(1250 * time.Millisecond), 0.2, 0.2, true}, {"2024-03-15 00:00:02", 0.3, 0.3, "true"},
	} {
		book.SetSheetRow("Sheet1", fmt.Sprint("A", index+1), &row)
	}
	file := pictures + "gaze: {path: '{item}.xlsx', time: t, time_unit: date, time_from: first-row, valid: {ok: true}, " + plain + "}"
	rows, _ := samples(t, must(study(t, file, onePicture+"==> a.xlsx\n"+must(book.WriteToBuffer())(t).String()))(t), source.Reading{Want: pointLayers})
	if got := rows[0].Gaze; len(got) != 2 || got[0].Start.Value != 1.25 || got[1].Start.Value != 2.75 {
		t.Errorf("got %+v, want samples at 1.25 and 2.75 s", got)
	}
}

func TestPathsMatchInAnyUnicodeForm(t *testing.T) {
	for _, e := range [][2]string{{"\u00e9", "e\u0301"}, {"e\u0301", "\u00e9"}} {
		spell := strings.NewReplacer("1", e[0], "2", e[1]).Replace
		files := filesAt(spell("1t1/caf1.png"), spell("1t1/th1.png"), spell("masqu1/caf2.png"), spell("masqu1/ol1.png"))
		_, rows := readAll(t, files, spell("name: d\nimage: 2t2/{item}.png\nmask: masqu2/{item}.png\nrename: {ol2: th2}\nsplits: {test: {items: [caf2, 'th2*']}}"))
		if len(rows) != 2 {
			t.Fatalf("got %d rows, want 2", len(rows))
		}
		for _, row := range rows {
			if row.Image == nil || row.Mask == nil || row.Split != "test" {
				t.Errorf("%+q lacks a file, or is not in test: %+v", row.ID, row)
			}
		}
	}
}

func TestObserversAndColumnsMatchInAnyUnicodeForm(t *testing.T) {
	file := pictures + own(plain+", observer: pr\u00e9nom")
	rows, _ := samples(t, must(study(t, file, onePicture+"==> a.csv\npre\u0301nom,x,y\nZoe\u0308,0,0\nZo\u00eb,0,0"))(t), source.Reading{Want: pointLayers})
	if got := rows[0].Fixations; len(got) != 2 || got[0].Observer != "Zo\u00eb" || got[1].Observer != "Zo\u00eb" {
		t.Errorf("got %+v, want one observer", got)
	}
}

func TestALineOfAListNamesOneItem(t *testing.T) {
	for line, want := range map[string]string{
		"cat 2.png": "cat 2", "pics/cat 2.png masks/cat.png": "cat 2", "cat 2,dog": "cat 2", "cat 3": "cat", "pics/cat\t1": "cat", "pics/cat 2": "cat 2", "7": "007", "7.0": "007",
	} {
		files := filesAt("pics/007.png", "pics/cat.png", "pics/cat 2.png")
		files["test.txt"] = textFile(line)
		for item := range must(list(t, files, pictures+"splits: {test: {list: test.txt}}"))(t).Items.Values() {
			if (item.Split == "test") != (item.Key == want) {
				t.Errorf("the line %q puts %q into %s", line, item.Key, item.Split)
			}
		}
	}
}

func TestTablesThatWouldBeMixedUpAreRefused(t *testing.T) {
	const rows = "\ni,x,y\na,0.5,0.5\n"
	_, err := study(t, pictures+"fixations: {path: 'f.*', item: i, "+plain+"}", onePicture+"==> f.csv"+rows+"==> f.txt"+rows)
	wantFault(t, err, "f.csv", "f.txt", "read twice")

	const tablesOnly, twoFolders = "name: d\nsize: [8, 8]\n" + shared + "\n", "==> f.csv\ni,x,y\nindoor/1.jpg,0,0\noutdoor/1.jpg,0,0\n"
	_, err = study(t, tablesOnly, twoFolders)
	wantFault(t, err, "f.csv", `"indoor/1.jpg" and "outdoor/1.jpg"`)
	if renamed := must(study(t, tablesOnly+"rename: {indoor/1: in1}", twoFolders))(t); renamed.Items.Len() != 2 {
		t.Errorf("got %+v, want two items", renamed.Items)
	}
	if twoMachines := must(study(t, tablesOnly, "==> f.csv\ni,x,y\nC:\\pics\\1.jpg,0,0\n/home/pics/1.jpg,0,0\n"))(t); twoMachines.Items.Len() != 1 {
		t.Errorf("got %+v, want one item", twoMachines.Items)
	}
}

func TestAnOffsetOfNoItemIsReported(t *testing.T) {
	files := filesAt("pics/paris.png")
	files["paris.csv"] = textFile("t,x,y\n0,0,0")
	listed := must(list(t, files, pictures+own(plain+", "+seconds+", offsets: {Paris: 1, pariss: 40}")))(t)
	if len(listed.Warnings) != 1 || !strings.Contains(fmt.Sprint(listed.Warnings), `"pariss"`) {
		t.Errorf("got %v", listed.Warnings)
	}
}

func TestATableWithoutAValidRowIsReported(t *testing.T) {
	files := filesAt("pics/a.png")
	files["f.csv"] = textFile("i,x,y,ok\na,0,0,Valid")
	listed := must(list(t, files, pictures+"gaze: {path: f.csv, item: i, valid: {ok: 0}, "+plain+"}"))(t)
	if !strings.Contains(fmt.Sprint(listed.Warnings), "no row gives a point") {
		t.Errorf("got %v", listed.Warnings)
	}
}
