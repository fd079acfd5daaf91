package svr

import (
	"testing"
	"testing/fstest"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	py "github.com/salpack/salpack/internal/pickle/pickletest"
)

func FuzzReadScene(f *testing.F) {
	// The seed is small, since the fuzzer's time to shrink a find grows with its square.
	pairs := py.Array([]float64{0.5, 0.25}, 1, 2)
	record := py.Dict(py.Entry("norm_pos", py.Tuple(py.Float(0.5), py.Scalar(0.25))), py.Entry("start_time", py.Int(0)), py.Entry("duration", py.Float(1)))
	run := py.Dict(
		py.Entry("timestamp", py.Array([]float64{0}, 1)), py.Entry("gaze_lat_lon", pairs), py.Entry("gaze_fixations", pairs),
		py.Entry("headLatLon", pairs), py.Entry("ang_head_velo", pairs), py.Entry("gaze_fixations_raw", py.List(record)),
	)
	read := func(data []byte) error {
		_, err := readScene(formats.NewTree(fstest.MapFS{"0.pck": {Data: data}}), "0.pck")
		return err
	}
	seed := py.Frame([]string{"data", "experiment_id", "viewpoint_idx"}, []py.Value{run, py.String("E1"), py.Int(1)}).File()
	if err := read(seed); err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := read(data); err != nil && fault.KindOf(err) != fault.Data {
			t.Fatalf("got %v, which is not bad data", err)
		}
	})
}
