package source_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/catalog"
	"github.com/salpack/salpack/ingest"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

// streamed returns each sample's id and picture, and the errors of bad data, from a position on.
func streamed(t *testing.T, location string, jobs, first int) (rows, problems []string) {
	dataset := sourcetest.List(t, location, source.Options{Jobs: jobs})[0]
	items := dataset.Items.Slice(first, dataset.Items.Len())
	testenv.Check(t, source.Stream(t.Context(), dataset, items, source.Reading{Want: schema.ImageLayer}, source.Consumer[string]{
		Work: func(sample *schema.Sample) (string, error) { return sample.ID + string(sample.Image.Bytes), nil },
		Take: func(row string) error { rows = append(rows, row); return nil },
		Bad:  func(problem source.Problem) error { problems = append(problems, problem.Err.Error()); return nil },
	}))
	return rows, problems
}

func TestReadingAheadInAStoreChangesNoRowAndTrustsNoShard(t *testing.T) {
	download, store := catalog.Generate(t, "cosal2015", fixture.Size{Items: 900}), filepath.Join(t.TempDir(), "store")
	want, _ := streamed(t, download, 1, 0)
	manifest, err := ingest.Run(t.Context(), []string{download}, store, ingest.Options{ShardSize: int64(len(strings.Join(want, "")) * 4 / 10)})
	testenv.Check(t, err)
	shards := manifest.Shards
	if len(shards) < 3 || shards[0].Rows <= 200 {
		t.Fatalf("want several shards of several row groups, got %+v", shards)
	}
	for _, jobs := range []int{1, 2, 8} {
		for _, first := range []int{0, 99, 100, 150} {
			if got, problems := streamed(t, store, jobs, first); !slices.Equal(got, want[first:]) || problems != nil {
				t.Errorf("%d jobs from row %d give %d other rows, and %v", jobs, first, len(got), problems)
			}
		}
	}

	altered := filepath.Join(store, shards[1].Path)
	data, err := os.ReadFile(altered)
	testenv.Check(t, err)
	data[len(data)/2]++
	testenv.Check(t, os.WriteFile(altered, data, 0o644))
	got, problems := streamed(t, store, 8, 0)
	if want = slices.Delete(want, int(shards[0].Rows), int(shards[0].Rows+shards[1].Rows)); !slices.Equal(got, want) {
		t.Errorf("got %d rows, and not the %d of the other shards", len(got), len(want))
	}
	if len(problems) != int(shards[1].Rows) || !strings.Contains(problems[0], filepath.Base(altered)) {
		t.Errorf("%d problems for %d rows: %.200q", len(problems), shards[1].Rows, strings.Join(problems, "; "))
	}
}
