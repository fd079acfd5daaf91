package layout_test

import (
	"encoding/json"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/salpack/salpack/formats/layout"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/schema"
)

const (
	pictures   = "name: d\nimage: pics/{item}.png\n"
	sphere     = "name: d\nprojection: equirectangular\n"
	onePicture = "==> pics/a.png 100x50\n"
	plain      = "x: x, y: y, units: fractions, origin: top-left"
	seconds    = "time: t, time_unit: s, time_from: stimulus"
	shared     = "fixations: {path: f.csv, item: i, " + plain + "}"
)

// own returns a table of fixations for each item.
func own(keys string) string { return "fixations: {path: '{item}.csv', " + keys + "}\n" }

func TestRowsBecomePoints(t *testing.T) {
	for name, c := range map[string]struct {
		layout, table string
		// want has the observer, x, y, start and duration of each point.
		want    string
		dropped schema.Tally
	}{
		"pixels from 1 at the bottom": {pictures + own("x: x, y: y, units: pixels, origin: bottom-left, count_from: 1"), "x,y\n1,1\n100,50\n102,1",
			"0.005 0.990; 0.995 0.010", schema.Tally{"fixations off the picture": 1}},
		"pixels from the centre": {pictures + own("x: x, y: y, units: pixels, origin: center, axes: [right, up]"), "x,y\n0,0\n25,10", "0.500 0.500; 0.750 0.300", nil},
		"a stretched stimulus":   {pictures + "screen: {size: [200, 200], stimulus: stretched}\n" + own("x: x, y: y, units: pixels, origin: top-left"), "x,y\n49.5,149.5", "0.250 0.750", nil},
		"a rectangle":            {pictures + "screen: {size: [1000, 500], stimulus: [100, 50, 400, 200]}\n" + own(plain), "x,y\n0.2,0.4", "0.250 0.750", nil},
		"longitude to 360":       {sphere + own("yaw: x, pitch: y, units: degrees, origin: left, axes: [right, down]"), "x,y\n270,342\n-36,90", "0.750 0.400; 0.900 1.000", nil},
		"colatitude":             {sphere + own("x: x, y: y, units: radians, origin: top-left"), "x,y\n1.5708,2.3562\n0,3.142", "0.250 0.750; 0.000 1.000", nil},
		"OpenXR vectors": {sphere + own("vector: [x, y, z], axes: [right, up, back]"), "x,y,z\n0,0,-1\n2,0,0\n0,1,-1\n0,0,0",
			"0.500 0.500; 0.750 0.500; 0.500 0.250", schema.Tally{"fixations with missing values": 1}},
		// In right-handed axes a positive turn about up is to the left, and a roll changes nothing.
		"OpenXR quaternions": {sphere + own("quaternion: {w: w, x: x, y: y, z: z}, axes: [right, up, back], turn: 36"), "w,x,y,z\n1,0,1,0\n1,0,0,1", "0.350 0.500; 0.600 0.500", nil},
		"missing values": {pictures + own(plain+", missing: [0, lost]"), "x,y\n0.0,0\n0,0.5\nLOST,0.5\n,0.5\nNaN,NaN",
			"0.000 0.500", schema.Tally{"fixations with missing values": 4}},
		"only and valid": {pictures + own(plain+", only: {eye: L}, valid: {code: [0, 1]}"), "x,y,eye,code\n0.1,0.1,R,4\n0.2,0.2,l,1.0\n0.3,0.3,L,4",
			"0.200 0.200", schema.Tally{"fixations marked invalid": 1}},
		"repeated fixations": {pictures + own(plain+", event: n, duration: d, duration_unit: ms"), "x,y,n,d\n0.1,0.1,1,200\n0.1,0.1,1,200\n0.2,0.2,2,300", "0.100 0.100 0.200; 0.200 0.200 0.300", nil},
		"nanoseconds since 1970, out of order": {pictures + own(plain+", observer: [o, trial], time: t, time_unit: ns, time_from: first-row"),
			"o,trial,t,x,y\np,1,1700000000250000000,0.2,0.2\np,2,1700000900000000000,0.3,0.3\np,1,1700000000000000000,0.1,0.1",
			"p/1 0.100 0.100 0.000; p/1 0.200 0.200 0.250; p/2 0.300 0.300 0.000", nil},
		"dates and an onset": {pictures + own(plain+", time: t, end: e, onset: o, time_unit: date"),
			"t,e,o,x,y\n2024-03-01T00:00:01.5Z,2024-03-01 00:00:02,2024-02-29 23:59:59,0.1,0.1", "0.100 0.100 2.500 0.500", nil},
		"before the stimulus": {pictures + own(plain+", duration: d, "+seconds), "t,d,x,y\n-1,0.5,0.1,0.1\n-0.1,0.3,0.2,0.2",
			"0.200 0.200 0.000 0.200", schema.Tally{"fixations before the stimulus": 1}},
		"positions under a misleading header": {pictures + own("x: 2, y: 1, units: fractions, origin: top-left"), "x,y\n0.1,0.2", "0.200 0.100", nil},
		"a stated rate": {pictures + "gaze: {path: '{item}.csv', rate: 50, " + plain + "}", "x,y\n0.1,0.1\nNaN,NaN\n0.2,0.2",
			"0.100 0.100 0.000; 0.200 0.200 0.040", schema.Tally{"gaze with missing values": 1}},
		"after the last frame": {"name: d\nfps: 10\nimage: 'clips/{item}/{frame}.png'\n" + own(plain+", "+seconds), "t,x,y\n0.05,0.1,0.1\n0.1,0.2,0.2\n==> clips/a/1.png 8x8",
			"0.100 0.100 0.050", schema.Tally{"fixations after the last frame": 1}},
	} {
		t.Run(name, func(t *testing.T) {
			rows, dropped := samples(t, must(study(t, c.layout, onePicture+"==> a.csv\n"+c.table))(t), source.Reading{Want: pointLayers})
			var got []string
			for line := range strings.Lines(pointsOf(rows)) {
				got = append(got, strings.Join(strings.Fields(strings.ReplaceAll(line, "|", ""))[2:], " "))
			}
			if strings.Join(got, "; ") != c.want || !maps.Equal(dropped, c.dropped) {
				t.Errorf("got %q and dropped %v, want %q and %v", got, dropped, c.want, c.dropped)
			}
		})
	}
}

func TestSlowAndFastHeadsetsWeighTheSame(t *testing.T) {
	files := ""
	for rate, x := range map[int]float64{10: 0.25, 100: 0.75} {
		files += fmt.Sprintf("==> a/%d.csv\nt,x,y\n", rate)
		for index := range rate / 5 {
			files += fmt.Sprintf("%g,%g,0.5\n", float64(index)/float64(rate), x)
		}
	}
	head := "head: {path: '{item}/{observer}.csv', " + plain + ", " + seconds + "}\n"
	for _, c := range []struct {
		keys string
		maps source.Maps
		slow float64
	}{
		{"", source.Maps{}, 255},
		{"fps: 25", source.Maps{}, 255},
		{"fps: 25\nhead_recipe: {sigma: 5deg}", source.Maps{}, 255},
		{"fps: 25", source.Maps{HeadSigma: schema.Sigma{Value: 5, Unit: schema.Degrees}}, 255},
		{"head_recipe: {sigma: 5deg, by_duration: false}", source.Maps{}, 25.5},
	} {
		reading := source.Reading{Want: schema.HeadSaliencyLayer, Maps: c.maps, Frames: func(position int) bool { return position == 1 }}
		rows, _ := samples(t, must(study(t, sphere+head+c.keys, files))(t), reading)
		levels := sourcetest.Decode(t, rows[0].HeadSaliency).(*image.Gray)
		if slow, fast := levels.GrayAt(512, 512).Y, levels.GrayAt(1536, 512).Y; math.Abs(float64(slow)-c.slow) > 1 || fast < 254 {
			t.Errorf("with %q and %v the peaks are %d and %d, want %v and 255", c.keys, c.maps, slow, fast, c.slow)
		}
	}
}

func TestFixationsAreFoundAcrossTheSeamAtTenHertz(t *testing.T) {
	gaze := "gaze: {path: '{item}.csv', yaw: x, pitch: y, units: degrees, origin: centre, axes: [right, up], rate: 10}\ndetect: {velocity: 30deg/s}"
	rows, _ := samples(t, must(study(t, sphere+gaze, "==> a.csv\nx,y\n179.5,0\n-179,0\n-179,0\n0,0\n"))(t), source.Reading{Want: pointLayers})
	if got := rows[0].Fixations; len(got) != 1 || math.Abs(float64(got[0].X)-0.5/360) > 1e-5 || math.Abs(float64(got[0].Duration.Value)-0.2) > 1e-6 {
		t.Errorf("got %+v, want 0.2 s at 179.5° west", got)
	}
}

// A degree is 40 pixels of the screen, and so 4 of the small picture and 8 of the large one.
func TestADegreeIsOfTheScreen(t *testing.T) {
	file := pictures + "screen: {size: [1000, 500], stimulus: fitted, pixels_per_degree: 40}\n" + shared
	rows, _ := samples(t, must(study(t, file, onePicture+"==> pics/b.png 200x100\n==> f.csv\ni,x,y\na,0.505,0.51\nb,0.5025,0.505"))(t), source.Reading{Want: schema.SaliencyLayer})
	for index, sigma := range []float64{4, 8} {
		if _, sum := sourcetest.PeakAndSum(sourcetest.Decode(t, rows[index].Saliency)); math.Abs(sum/(2*math.Pi*sigma*sigma)-1) > 0.01 {
			t.Errorf("the map of %s sums to %g, which is no Gaussian of %g pixels", rows[index].ID, sum, sigma)
		}
		// A store gives its numbers back as text.
		stored := &schema.Sample{Attributes: map[string]any{"pixels_per_degree": json.Number(fmt.Sprint(rows[index].Attributes["pixels_per_degree"]))}}
		if got := source.AtScale(schema.Recipe{PixelsPerDegree: 40}, stored).PixelsPerDegree; math.Abs(got-sigma) > 1e-9 {
			t.Errorf("from a store, a degree of %s is %g pixels", rows[index].ID, got)
		}
	}
}

func TestTablesAloneGiveMapsOfTheStatedSize(t *testing.T) {
	file := "name: d\nsize: [40, 20]\nfps: 10\nfixations: {path: f.csv, item: i, x: x, y: y, units: pixels, origin: top-left, " + seconds + "}"
	rows, _ := samples(t, must(study(t, file, "==> f.csv\ni,t,x,y\nC:\\films\\Dog.mp4,0.25,30,5\ndog,0,1,1"))(t), source.Reading{Want: schema.AllLayers})
	if len(rows) != 3 || rows[2].ID != "d/Dog/0003" || rows[2].Width != 40 {
		t.Fatalf("got %d rows, the last %+v", len(rows), rows[len(rows)-1])
	}
	if peak, _ := sourcetest.PeakAndSum(sourcetest.Decode(t, rows[2].Saliency)); peak != image.Pt(30, 5) {
		t.Errorf("the peak is at %v", peak)
	}
}

func TestRowsAndStimuliThatDoNotPairAreReported(t *testing.T) {
	files := filesAt("pics/007.png", "pics/b.png", "pics/c.png", "masks/c.png")
	files["f.csv"] = &fstest.MapFile{Data: []byte("i,x,y\n7,0,0\n,0,0\nold,0,0\ncross,0,0\ncross,0,0\n")}
	listed := must(list(t, files, pictures+"mask: masks/{item}.png\nrename: {old: b}\n"+shared))(t)
	text := fmt.Sprint(listed.Warnings)
	for _, phrase := range []string{"left out 3 rows", `"cross" on line 5`, "no rows of fixations for 1 of 3 items, such as c"} {
		if !strings.Contains(text, phrase) {
			t.Errorf("%s lacks %q", text, phrase)
		}
	}
}

func TestNamesMatchInAnyUnicodeForm(t *testing.T) {
	files := filesAt("pics/Cafe\u0301 1.png")
	files["f.csv"] = &fstest.MapFile{Data: []byte("i,x,y\nCAF\u00c9\u00a01.jpg,0,0")}
	files["test.txt"] = &fstest.MapFile{Data: []byte("caf\u00e9 1")}
	if _, rows := readAll(t, files, pictures+"splits: {test: {list: test.txt}}\n"+shared); rows[0].Split != "test" {
		t.Errorf("the split is %s", rows[0].Split)
	}
}

func TestTablesInAFolderOfBackupsAreLeftOut(t *testing.T) {
	const rows = "\ni,x,y\na,0.5,0.5\n"
	file := pictures + "fixations: {path: '{observer}.csv', item: i, " + plain + "}"
	read, _ := samples(t, must(study(t, file, onePicture+"==> p1.csv"+rows+"==> excluded/p2.csv"+rows))(t), source.Reading{Want: pointLayers})
	if got := read[0].Fixations; len(got) != 1 || got[0].Observer != "p1" {
		t.Errorf("got %+v, want one fixation of p1", got)
	}
}

func TestBadTables(t *testing.T) {
	for _, c := range []struct{ layout, files, want string }{
		{pictures + shared, onePicture + "==> f.csv\ni,x,y\nzebra,0,0", `this one has "zebra", while those of pics/{item}.png have names like "a"`},
		{pictures + shared, onePicture + "==> f.csv\ni,x,why\na,0,0", "line 1: the header has no column y"},
		{pictures + shared, onePicture + "==> f.csv\ni,x,y\na,0,0\na,0,oops", "line 3, column 3 (y)"},
		{"name: d\nimage: 'pics/{group}/{item}.png'\n" + shared, "==> pics/g/a.png 8x8\n==> pics/h/a.png 8x8\n==> f.csv\ni,x,y\na,0,0", "could be g/a or h/a"},
		{pictures + "gaze: {path: f.csv, item: i, " + plain + ", " + seconds + "}", onePicture + "==> f.csv\ni,t,x,y\na,0,0,0\na,1,0,0\na,0,1,1\na,1,1,1", "several viewings"},
		{pictures + "gaze: {path: f.csv, item: i, x: x, y: y, units: pixels, origin: top-left}", onePicture + "==> f.csv\ni,x,y\n" + strings.Repeat("a,0.5,0.5\n", 10), "not pixels"},
		{pictures + shared, onePicture + "==> f.csv\ni,x,y\na,0,0\n" + strings.Repeat("a,20,30\na,21,31\n", 5), "not fractions"},
		{pictures + shared, onePicture + "==> new/f.csv\ni,x,y\na,0,0\n==> old/f.csv\ni,x,y\na,0,0", "both have fixations of a"},
		{sphere + "head: {path: f.csv, item: i, yaw: x, pitch: y, units: radians, origin: top-left}", "==> f.csv\ni,x,y\na,0,45", "too large for radians"},
	} {
		_, err := study(t, c.layout, c.files)
		wantFault(t, err, "f.csv", c.want)
	}
}

func TestMistakesInTablesNameTheirLine(t *testing.T) {
	const table = "gaze:\n  path: '{item}.csv'\n" // lines 3 and 4
	const flat = pictures + table + "  x: x\n  y: y\n  units: pixels\n"
	const whole = flat + "  origin: top-left\n" // to line 8
	for _, c := range []struct{ file, want string }{
		{flat, "line 3: origin is missing"},
		{flat + "  origin: centre", "line 3: say which way"},
		{flat + "  origin: middle", "line 8: origin is"},
		{whole + "  item: i", "line 9: gaze needs either"},
		{whole + "  observer: 3", "give all the columns"},
		{whole + "  observer: 0", "line 9: a column is"},
		{whole + "  colour: c", `line 9: unknown key "colour"`},
		{whole + "  time: t", "line 3: time_from is missing"},
		{whole + "  time: t\n  time_from: stimulus\n  time_unit: min", "line 11: time_unit is"},
		{whole + "  frame: f", "line 9: a frame column goes with"},
		{whole + "  valid: {c: '< 2'}", "line 9: valid takes"},
		{whole + "  count_from: 2", "line 9: count_from"},
		{whole + "detect: {velocity: 30}", "line 9: a threshold is"},
		{whole + "detect: {velocity: 30deg/s}", "line 9: a threshold in degrees needs"},
		{whole + "detect: {velocity: 30px/s}", "line 3: to detect fixations"},
		{whole + "screen: {size: [800, 600]}", "line 9: stimulus is missing"},
		{whole + "screen: {size: [800, 600], stimulus: [1, 2]}", "line 9: a rectangle"},
		{whole + "screen: {size: [1920, 1080], stimulus: fitted, distance: 600, width: 53}", "same unit"},
		{whole + "size: [800, 600]", "line 9: size is for"},
		{pictures + table + "  vector: [a, b, c]\n  axes: [right, up, forward]", "need `projection: equirectangular`"},
		{sphere + table + "  vector: [a, b, c]\n  axes: [right, left, up]", "line 6: say where"},
		{sphere + table + "  quaternion: {x: a, y: b, z: c}", "line 5: this position needs"},
		{sphere + table + "  quaternion: [a, b, c, d]", "line 5: this must be a mapping"},
		{pictures + "gaze: g.csv", "line 3: this must be a mapping"},
		{"name: d\n" + shared, "line 2: without a picture or video"},
		{"name: d\nimage: '{item}/{observer}.png'", "line 2: {observer} is for"},
	} {
		_, err := layout.Parse("my.yaml", []byte(c.file))
		wantFault(t, err, "my.yaml", c.want)
	}
}

type countingFS struct {
	fstest.MapFS
	opened map[string]int
}

func (c countingFS) Open(name string) (fs.File, error) {
	c.opened[name]++
	return c.MapFS.Open(name)
}

func sharedTable(items, rows int) fstest.MapFS {
	files, table := fstest.MapFS{}, []byte("i,x,y\n")
	for item := range items {
		maps.Copy(files, filesAt(fmt.Sprintf("pics/p%d.png", item)))
		for row := range rows {
			table = fmt.Appendf(table, "p%d.png,0.%04d,0.5125\n", item, row)
		}
	}
	files["f.csv"] = &fstest.MapFile{Data: table}
	return files
}

func TestASharedTableIsParsedOnceInEachProcess(t *testing.T) {
	files := countingFS{sharedTable(20, 2), map[string]int{}}
	if _, rows := readAll(t, files, pictures+shared); len(rows) != 20 || files.opened["f.csv"] != 2 {
		t.Errorf("%d rows opened the table %d times, want once to list and once in the worker", len(rows), files.opened["f.csv"])
	}
}

func BenchmarkSharedTable(b *testing.B) {
	files := sharedTable(100, 5000)
	b.SetBytes(int64(len(files["f.csv"].Data)))
	for b.Loop() {
		must(list(b, files, pictures+shared))(b)
	}
}

func FuzzTables(f *testing.F) {
	for _, parts := range tableExamples(f) {
		_, last, _ := strings.Cut(parts[3][strings.LastIndex(parts[3], "==> "):], "\n")
		f.Add(regexp.MustCompile(`path: .*`).ReplaceAllString(parts[1], "path: '{item}.csv'"), last)
	}
	f.Add(pictures+shared, "i,x,y\na,0.5,0.5")
	f.Fuzz(func(t *testing.T, layoutFile, table string) {
		if _, err := layout.Parse("my.yaml", []byte(layoutFile)); err != nil {
			return
		}
		files := filesAt("pics/a.png")
		files["f.csv"] = &fstest.MapFile{Data: []byte(table)}
		if listed, err := list(t, files, layoutFile); err == nil {
			listed.rows(t, schema.AllLayers)
		}
	})
}

// The tracks take turns, and the rows are more than is gathered in memory at once.
func TestALargeSharedTableGoesThroughScratchSpace(t *testing.T) {
	space := t.TempDir()
	t.Setenv("SALPACK_SCRATCH", space)
	const rowsEach = 150_000
	table := []byte("==> f.csv\ni,t,x,y\n")
	for row := range rowsEach {
		table = fmt.Appendf(table, "a,%d,0.25,0.5\nb,%d,0.75,0.5\nc,%d,0.5,0.5\n", row, rowsEach-1-row, row)
	}
	t.Run("while it is open", func(t *testing.T) {
		dataset := must(study(t, "name: d\nsize: [8, 8]\ngaze: {path: f.csv, item: i, "+plain+", "+seconds+"}", string(table)))(t)
		if spilled := must(os.ReadDir(space))(t); len(spilled) == 0 {
			t.Error("nothing is in scratch space")
		}
		rows, _ := samples(t, dataset, source.Reading{Want: schema.GazeLayer})
		for index, x := range []float32{0.25, 0.75, 0.5} {
			want := make([]schema.Point, rowsEach)
			for row := range want {
				want[row] = schema.Point{X: x, Y: 0.5, Start: schema.Some(float32(row))}
			}
			if !slices.Equal(rows[index].Gaze, want) {
				t.Errorf("%s has other points than its %d rows, in order", rows[index].ID, rowsEach)
			}
		}
	})
	if left := must(os.ReadDir(space))(t); len(left) > 0 {
		t.Errorf("%v is left in scratch space", left)
	}
}
