package still_test

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/all"
	"github.com/salpack/salpack/formats/fixture"
	fixtures "github.com/salpack/salpack/formats/fixture/still"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

var everything = source.Reading{Want: schema.AllLayers}

// only returns the one dataset that is recognised among all those known.
func only(t *testing.T, folder, name string, named ...string) *source.Dataset {
	t.Helper()
	datasets := sourcetest.List(t, folder, source.Options{Adapters: all.Adapters(), Datasets: named})
	if len(datasets) != 1 || datasets[0].Info.Name != name {
		t.Fatalf("recognised as %s, among %d datasets; want %s", datasets[0].Info.Name, len(datasets), name)
	}
	return datasets[0]
}

// rowsOf reads the items that have one of the keys, or all of them, by key.
func rowsOf(t *testing.T, dataset *source.Dataset, reading source.Reading, keys ...string) map[string]*schema.Sample {
	t.Helper()
	some := *dataset
	some.Items = dataset.Items.Where(func(item formats.Item) bool { return keys == nil || slices.Contains(keys, item.Key) })
	rows, _, err := sourcetest.Samples(t, &some, reading)
	if err != nil {
		t.Fatal(err)
	}
	byKey := map[string]*schema.Sample{}
	for _, row := range rows {
		byKey[strings.TrimPrefix(row.ID, dataset.Info.Name+"/")] = row
	}
	return byKey
}

// generate writes a fixture, without the files and folders that match the patterns.
func generate(t *testing.T, parent, name string, without ...string) string {
	t.Helper()
	index := slices.IndexFunc(fixtures.All(), func(f fixture.Fixture) bool { return f.Name() == name })
	folder, _, err := fixtures.All()[index].Generate(parent, fixture.Size{})
	testenv.Check(t, err)
	for _, pattern := range without {
		paths, _ := filepath.Glob(filepath.Join(folder, pattern))
		if len(paths) == 0 {
			t.Fatalf("%s has no %s", name, pattern)
		}
		for _, path := range paths {
			testenv.Check(t, os.RemoveAll(path))
		}
	}
	return folder
}

// summary describes points; its means are in pixels from the corner.
type summary struct {
	points, observers, pixels int
	x, y, milliseconds        float64
}

func summarise(points []schema.Point, width, height int) summary {
	s := summary{points: len(points)}
	observers, pixels := map[string]bool{}, map[image.Point]bool{}
	for _, point := range points {
		observers[point.Observer], pixels[image.Pt(point.Pixel(width, height))] = true, true
		s.x += float64(point.X) * float64(width) / float64(len(points))
		s.y += float64(point.Y) * float64(height) / float64(len(points))
		s.milliseconds += math.Round(1000 * float64(point.Duration.Value))
	}
	s.observers, s.pixels = len(observers), len(pixels)
	return s
}

// checkPoints compares the fields of want that are not zero.
func checkPoints(t *testing.T, what string, points []schema.Point, width, height int, want summary) {
	t.Helper()
	got := summarise(points, width, height)
	for _, pair := range [][2]float64{
		{float64(got.points), float64(want.points)}, {float64(got.observers), float64(want.observers)}, {float64(got.pixels), float64(want.pixels)},
		{got.x, want.x}, {got.y, want.y}, {got.milliseconds, want.milliseconds},
	} {
		if pair[1] != 0 && !(math.Abs(pair[0]-pair[1]) < 2e-4) {
			t.Errorf("%s: got %+v, want %+v", what, got, want)
			return
		}
	}
}
