package eval

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/catalog"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/storage/storagetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

func TestBadPredictionsAreNamed(t *testing.T) {
	download := catalog.Generate(t, "osie", fixture.Size{Items: 2})
	last := sourcetest.Read(t, download, source.Options{})[1].ID
	for _, c := range []struct {
		ending, says string
		data         []byte
		keepsPNG     bool
	}{
		{ending: ".gif", says: ".png: file does not exist"},
		{ending: ".png", says: ".png: ", data: []byte("not a picture")},
		{ending: ".npy", says: ".npy: row 1, column 0: the prediction is NaN", data: npyFile(2, 2, []float64{0, 1, math.NaN(), 1})},
		{ending: ".npy", says: ".npy: both this and", data: npyFile(1, 1, []float64{1}), keepsPNG: true},
	} {
		folder := predict(t, download, ramp(t, schema.SaliencyLayer))
		if !c.keepsPNG {
			os.Remove(fileOf(folder, last, ".png"))
		}
		write(t, fileOf(folder, last, c.ending), c.data)
		if said := refusal(t, fault.Data, download, folder, only("cc")); !strings.Contains(filepath.ToSlash(said), filepath.ToSlash(fileOf(folder, last, c.says))) {
			t.Error(said)
		}
	}
}

func TestOnlyPredictedSplitsAreScored(t *testing.T) {
	download, draw := catalog.Generate(t, "salicon", fixture.Size{}), ramp(t, schema.SaliencyLayer)
	predictions := predict(t, download, func(sample *schema.Sample) image.Image {
		if sample.Split != schema.Validation {
			return nil
		}
		return draw(sample)
	})
	options := only("cc")
	if report := evaluate(t, download, predictions, options); len(report.Splits) != 1 || report.Splits[0] != schema.Validation {
		t.Errorf("the splits are %v", report.Splits)
	}
	refusal(t, fault.Data, download, t.TempDir(), options)
	options.Source.Splits = []string{schema.Train}
	refusal(t, fault.Data, download, predictions, options)
}

func TestScoresDependOnNeitherCoresNorPlace(t *testing.T) {
	download := catalog.Generate(t, "dhf1k", fixture.Size{Items: 3, Frames: 3})
	folder, bucket := t.TempDir(), storagetest.FakeS3(t)
	for _, out := range []string{filepath.Join(folder, "model", "dhf1k"), bucket} {
		testenv.Must(WriteBaseline(t.Context(), download, out, BaselineOptions{}))
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	archive.AddFS(os.DirFS(folder))
	archive.Close()
	var first []byte
	for index, predictions := range []string{filepath.Join(folder, "model"), bucket, write(t, filepath.Join(t.TempDir(), "maps.zip"), packed.Bytes())} {
		options := only("all")
		options.Source.Jobs, options.Bootstrap = 1+2*index, 50
		result := evaluate(t, download, predictions, options).Results[0]
		if got := testenv.Must(json.Marshal([]any{result.Scores, result.Intervals})); first == nil {
			first = got
		} else if !bytes.Equal(got, first) {
			t.Errorf("%s gives %s, not %s", predictions, got, first)
		}
	}
}

func TestTheBootstrapFindsTheStandardError(t *testing.T) {
	a := averager{by: ByItem, replicas: make([]tally, 2000), random: rand.NewPCG(1, 0)}
	for item := range 400 {
		var unit tally
		unit.add(scores{float64(item % 2)}, 1)
		a.add(unit, "")
	}
	interval := a.intervals(1, func(means scores) []float64 { return means })[0]
	const margin = 1.96 * 0.5 / 20
	expect(t, map[string]Score{"low": interval[0], "high": interval[1]}, map[string]Score{"low": 0.5 - margin, "high": 0.5 + margin}, 0.005)
}

func TestGroupsCountEqually(t *testing.T) {
	a := averager{by: ByGroup}
	for index, group := range []string{"a", "b", "a"} {
		a.add(tally{[]float64{float64(index * index)}, []float64{1}}, group)
	}
	if got := a.finish()[0]; got != 1.5 {
		t.Errorf("the mean of 0 and 4, and of 1, is %v", got)
	}
}

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	for cell, want := range map[string]string{"=1+1": "'=1+1", " @x": " '@x", "a;-2": "a;'-2", "dog-agility": "dog-agility"} {
		if got := asText(cell); got != want {
			t.Errorf("%q becomes %q", cell, got)
		}
	}
}

func TestScanpathsFromATable(t *testing.T) {
	download := catalog.Generate(t, "osie", fixture.Size{Items: 1})
	report := evaluate(t, download, firstObserversTable(t, download), Options{})
	if position := report.Scores["position"]; report.Protocol != "multimatch" || len(report.Scores) != 5 || !(position > 0.8 && position <= 1) {
		t.Errorf("the report is %+v", report)
	}
	inPixels := write(t, filepath.Join(t.TempDir(), "paths.csv"), []byte("ID;X;Y\n1001;0,5;0,5\n1001;400;300\n"))
	if said := refusal(t, fault.Data, download, inPixels, Options{}); !strings.Contains(said, "line 3: x and y must be from 0 to 1") {
		t.Error(said)
	}
}

func TestAScanpathOfNoItemIsRefused(t *testing.T) {
	download := catalog.Generate(t, "osie", fixture.Size{Items: 2})
	whole := testenv.Must(os.ReadFile(firstObserversTable(t, download)))
	with := func(row string) string {
		return write(t, filepath.Join(t.TempDir(), "paths.csv"), bytes.Replace(whole, []byte("\n"), []byte("\n"+row+"\n"), 1))
	}
	if said := refusal(t, fault.Data, download, with("1001.jpg,0.5,0.5,0.2"), Options{}); !strings.Contains(said, `line 2: "1001.jpg" is not an id of osie`) {
		t.Error(said)
	}
	// Rows of another dataset, and of items that were not asked for, are no mistake.
	if report := evaluate(t, download, with("mit1003/cat,0.5,0.5,0.2"), Options{Source: source.Options{Limit: 1}}); report.Rows != 1 {
		t.Errorf("the report is %+v", report)
	}
}

func TestAColourMapIsRefusedAndATintIsNot(t *testing.T) {
	download := catalog.Generate(t, "osie", fixture.Size{Items: 1})
	painted := func(background color.RGBA) string {
		pixels := image.NewRGBA(image.Rect(0, 0, 16, 12))
		draw.Draw(pixels, pixels.Rect, image.NewUniform(background), image.Point{}, draw.Src)
		pixels.Set(4, 3, color.White)
		pixels.Set(0, 0, color.RGBA{255, 0, 0, 255}) // a stray pixel, as in published masks
		folder := t.TempDir()
		write(t, filepath.Join(folder, "1001.png"), testenv.Must(picture.EncodePNG(pixels)))
		return folder
	}
	lowestOfViridis := color.RGBA{68, 1, 84, 255}
	if said := refusal(t, fault.Data, download, painted(lowestOfViridis), only("cc")); !strings.Contains(said, "1001.png: the prediction is in colour") {
		t.Error(said)
	}
	if notes := evaluate(t, download, painted(color.RGBA{9, 0, 4, 255}), only("cc")).Results[0].Notes; notes["predictions with a tint, taken as grey"] != 1 {
		t.Errorf("the notes are %v", notes)
	}
}

func TestAScanpathsIDMatchesInAnyLetterCase(t *testing.T) {
	table, err := parseScanpaths(strings.NewReader("id,x,y\nCat,0.5,0.5\nCAT,0.1,0.9\n"), "paths.csv")
	if got := table.of("pets/Cat"); err != nil || len(got) != 2 {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzScanpaths(f *testing.F) {
	f.Add("id,x,y,duration_s,scanpath\na,0.5,0.5,0.2,1\na,0.1,0.9,,2\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := parseScanpaths(strings.NewReader(text), "paths.csv")
		for _, points := range table.points {
			if err == nil && !points[0].Inside() {
				t.Errorf("took %+v", points[0])
			}
		}
	})
}

func TestARankerAgreesWithEvaluate(t *testing.T) {
	for _, name := range []string{"osie", "cosal2015"} {
		download, first := catalog.Generate(t, name, fixture.Size{}), source.Options{Limit: 1}
		ranker := testenv.Must(NewRanker(sourcetest.List(t, download, first)[0], Rules{}))
		predictions, row := predict(t, download, ramp(t, ranker.Truth)), sourcetest.Read(t, download, first)[0]
		score := testenv.Must(ranker.Score(row, &schema.Picture{Bytes: testenv.Must(os.ReadFile(fileOf(predictions, row.ID, ".png")))}))
		expect(t, evaluate(t, download, predictions, Options{Source: first}).Scores, map[string]Score{ranker.Measure.Key: Score(score)}, 0)
	}
}
