package svr_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/svr"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/fault"
	py "github.com/salpack/salpack/internal/pickle/pickletest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

var options = source.Options{Adapters: svr.Adapters()}

func TestPickleOfPython2(t *testing.T) {
	dataset := sourcetest.List(t, testenv.Sample(t, "svr-generated"), options)[0]
	rows, _, err := sourcetest.Samples(t, dataset, source.Reading{Want: schema.AllLayers, Maps: source.Maps{Depth: 16}})
	if err != nil {
		t.Fatal(err)
	}
	row := rows[0]
	if len(rows) != 1 || row.ID != "svr/vr/cubemap_0000" || row.Width != 512 || len(row.Gaze) != 720 || len(row.Head) != 720 {
		t.Fatalf("got %d rows; %s has %d gaze and %d head samples", len(rows), row.ID, len(row.Gaze), len(row.Head))
	}
	got := map[string]string{}
	for _, point := range row.Fixations {
		if got[point.Observer] += fmt.Sprintf("(%.5f, %.5f) ", point.X, point.Y); math.Abs(float64(point.Duration.Value)-0.39167) > 1e-5 {
			t.Errorf("a fixation lasts %g s", point.Duration.Value)
		}
	}
	for observer, want := range map[string]string{
		"E0105": "(0.41868, 0.31604) (0.71592, 0.29155) (0.01011, 0.33382) (0.30629, 0.40550) ",
		"E0106": "(0.59894, 0.38297) (0.74395, 0.57922) (0.63545, 0.67539) (0.59518, 0.44150) ",
		"E0107": "(0.92136, 0.50243) (0.15625, 0.60116) (0.39698, 0.46924) (0.46235, 0.43900) ",
	} {
		if got[observer] != want {
			t.Errorf("%s: got %s, want %s", observer, got[observer], want)
		}
	}
	// The notebook's procedure in SciPy gives these peaks, and sums in units of the peak.
	for _, want := range []struct {
		picture *schema.Picture
		top     image.Point
		sum     float64
	}{{row.Saliency, image.Pt(1327, 362), 1205.13}, {row.HeadSaliency, image.Pt(1333, 366), 6966.31}} {
		if top, sum := sourcetest.PeakAndSum(sourcetest.Decode(t, want.picture)); top != want.top || math.Abs(sum/want.sum-1) > 1e-3 {
			t.Errorf("a map has its peak at %v and a sum of %.2f, want %v and %.2f", top, sum, want.top, want.sum)
		}
	}
}

func readRuns(t *testing.T, runs ...py.Value) ([]*schema.Sample, error) {
	var rows [][]py.Value
	for _, run := range runs {
		rows = append(rows, []py.Value{run, py.String("E1")})
	}
	dir := t.TempDir()
	fixture.NewBuilder(dir, fixture.Size{}).File("browser/7.pck", py.Frame([]string{"data", "experiment_id"}, rows...).File())
	samples, _, err := sourcetest.Samples(t, sourcetest.List(t, dir, options)[0], source.Reading{Want: schema.AllLayers})
	return samples, err
}

var (
	times = py.Entry("timestamp", py.Array([]float64{0, 0.5, 1}, 3, 1))
	gaze  = py.Entry("gaze_lat_lon", py.Array([]float64{45, 90, 45, 90, 45, 90}, 3, 2))
	marks = py.Entry("gaze_fixations", py.Array([]float64{0, 0, 0.25, 0.75, 0.25, 0.75}, 3, 2))
)

func TestRunsWithOnlyGaze(t *testing.T) {
	rows, err := readRuns(t, py.Dict(times, gaze, marks), py.Dict(times, gaze, marks))
	if err != nil {
		t.Fatal(err)
	}
	first := schema.Point{Observer: "E1", X: 0.25, Y: 0.75, Start: schema.Some[float32](0.5), Duration: schema.Some[float32](0.5)}
	second := first
	second.Observer = "E1#2"
	if row := rows[0]; row.ID != "svr/browser/cubemap_0007" || row.HeadSaliency != nil || !slices.Equal(row.Fixations, []schema.Point{first, second}) {
		t.Errorf("%s has %+v", row.ID, row.Fixations)
	}
}

func TestHeadMapLeavesOutFastTurnsToTheRight(t *testing.T) {
	rows, err := readRuns(t, py.Dict(times, gaze, marks,
		py.Entry("headLatLon", py.Array([]float64{90, 90, 90, 180, 90, 270}, 3, 2)),
		py.Entry("ang_head_velo", py.Array([]float64{0, math.NaN(), 0, 38, 99, -99}, 3, 2))))
	if err != nil {
		t.Fatal(err)
	}
	pixels := sourcetest.Decode(t, rows[0].HeadSaliency).(*image.Gray)
	levels := []uint8{pixels.GrayAt(360, 360).Y, pixels.GrayAt(720, 360).Y, pixels.GrayAt(1080, 360).Y}
	if len(rows[0].Head) != 3 || !slices.Equal(levels, []uint8{0, 0, 255}) {
		t.Errorf("%d head samples give the levels %v", len(rows[0].Head), levels)
	}
}

func TestBadRunIsNamed(t *testing.T) {
	for want, run := range map[string]py.Value{
		"has no timestamp":       py.None,
		"has no gaze_lat_lon":    py.Dict(times, marks),
		"gaze_lat_lon is 1 by 2": py.Dict(times, marks, py.Entry("gaze_lat_lon", py.Array([]float64{1, 2}, 1, 2))),
		"fixation 1 lacks":       py.Dict(times, gaze, marks, py.Entry("gaze_fixations_raw", py.List(py.Dict()))),
	} {
		_, err := readRuns(t, py.Dict(times, gaze, marks), run)
		if err == nil || fault.KindOf(err) != fault.Data || !strings.Contains(err.Error(), "7.pck: run 2: "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRunsThatShareTheirArraysAreRefused(t *testing.T) {
	const samples, stored, recalled = 100, "p1\n", "g1\n"
	pairs := py.Array(make([]float64, 2*samples), samples, 2)
	run := py.Dict(py.Entry("timestamp", py.Array(make([]float64, samples), samples)), py.Entry("gaze_lat_lon", pairs), py.Entry("gaze_fixations", pairs))
	_, err := readRuns(t, append([]py.Value{run + stored}, slices.Repeat([]py.Value{recalled}, 999)...)...)
	if err == nil || fault.Describe(err).Code != fault.OverLimit {
		t.Errorf("got %v", err)
	}
}
