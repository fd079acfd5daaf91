package pvshm_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/pvshm"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/matfile/matfiletest"
	"github.com/salpack/salpack/schema"
)

func read(t *testing.T, rows ...[]float64) ([]*schema.Sample, schema.Tally, error) {
	dir := t.TempDir()
	fixture.NewBuilder(dir, fixture.Size{}).File("FULLdata_per_video_frame.mat", matfiletest.File(matfiletest.Fields{"A380": matfiletest.Matrix(rows...)}))
	return sourcetest.Samples(t, sourcetest.List(t, dir, source.Options{Adapters: pvshm.Adapters()})[0], source.Reading{Want: schema.HeadLayer})
}

func TestLogWithoutVideos(t *testing.T) {
	frames, dropped, err := read(t, []float64{45, 90, 0, 0}, []float64{-45, -90, math.NaN(), 0}, []float64{0, 180, 90, 0})
	if err != nil || len(frames) != 2 || frames[1].ID != "pvs-hm/A380/0002" {
		t.Fatalf("got %d frames and %v", len(frames), err)
	}
	want := []schema.Point{{Observer: "01", X: 0.25, Y: 0.25}, {Observer: "01", X: 0.75, Y: 0.75}, {Observer: "02", X: 0.5, Y: 0.5}}
	if !slices.Equal(frames[0].Head, want) || len(frames[1].Head) != 2 || dropped["head off the picture"] != 1 {
		t.Errorf("got %+v and %+v, and dropped %v", frames[0].Head, frames[1].Head, dropped)
	}
}

func TestOddColumnsAreRefused(t *testing.T) {
	if _, _, err := read(t, []float64{1, 2, 3}); err == nil || !strings.Contains(err.Error(), "A380") {
		t.Errorf("got %v", err)
	}
}
