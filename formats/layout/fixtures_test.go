package layout_test

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/masks"
	"github.com/salpack/salpack/formats/layout"
	"github.com/salpack/salpack/schema"
)

// The conformance suite checks that masks lie on the ball; this, that they are the ball to the pixel.
func TestFixturesGiveExactMasksWithoutWarnings(t *testing.T) {
	for _, f := range masks.All() {
		t.Run(f.Name(), func(t *testing.T) {
			parent := t.TempDir()
			_, expected, err := f.Generate(parent, fixture.Size{Width: 48, Height: 32})
			if err != nil {
				t.Fatal(err)
			}
			dataset, rows := readAll(t, os.DirFS(parent), "")
			info := dataset.adapter.Info()
			if info.Name != f.Dataset || dataset.Warnings != nil {
				t.Fatalf("found %s, with warnings %v", info.Name, dataset.Warnings)
			}
			keys := map[string]string{}
			for item := range dataset.Items.Values() {
				keys[item.Group+"/"+item.Name] = item.Key
			}
			var layers schema.Layers
			counts := map[string]int{}
			for _, row := range rows {
				counts[row.Split]++
				layers |= row.Layers()
				ball := fixture.NewScene(keys[row.Group+"/"+row.Item], int(row.Frame.Value), 48, 32).Mask()
				if row.Mask != nil && !slices.Equal(pixelsOf(row.Mask), ball.Pix) {
					t.Errorf("the mask of %s is not the ball", row.ID)
				}
			}
			if !maps.Equal(counts, expected.Rows) || layers != expected.Layers {
				t.Errorf("rows %v with %v, want %v with %v", counts, layers, expected.Rows, expected.Layers)
			}
		})
	}
}

func TestEveryLayoutIsDescribedAndHasAFixture(t *testing.T) {
	for _, adapter := range layout.Adapters() {
		info := adapter.Info()
		if slices.Contains([]string{info.Release, info.Creator, info.Citation, info.Licence, info.URL, info.Layout}, "") || info.Family == schema.Custom {
			t.Errorf("%s is not fully described", info.Name)
		}
		if !slices.ContainsFunc(masks.All(), func(f fixture.Fixture) bool { return f.Dataset == info.Name }) {
			t.Errorf("%s has no fixture", info.Name)
		}
	}
}
