package svr

import (
	"fmt"
	"math"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/pickle"
	"github.com/salpack/salpack/schema"
)

const (
	// maxSamples bounds a scene. A real one has some 170,000.
	maxSamples = 2_000_000
	// leastSampleBytes bounds a small file's samples further, since its runs can share one array.
	leastSampleBytes = 8
	// maxRuns is far above the 46 of a real scene.
	maxRuns = 10_000
	// usualSamples is a little over a run of 30 s at 120 a second.
	usualSamples = 3700
	// headSpeedLimit is in degrees of longitude a second. The authors' notebook
	// compares the signed speed with it, and so keeps fast turns to the left.
	headSpeedLimit = 37.196
)

// scene gathers the runs of one panorama in one condition.
type scene struct {
	schema.Sample
	// samples counts those so far, of at most limit; room is the number expected.
	samples, limit, room int
}

func readScene(tree *formats.Tree, path string) (*schema.Sample, error) {
	file, err := tree.OpenRandom(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	value, err := pickle.Decode(file)
	if err != nil {
		return nil, err
	}
	frame, err := pickle.AsFrame(value)
	if err != nil {
		return nil, err
	}
	return sceneOf(frame, int(min(file.Size()/leastSampleBytes, maxSamples)))
}

func sceneOf(frame pickle.Frame, sampleLimit int) (*schema.Sample, error) {
	data, people, viewpoints := frame["data"], frame["experiment_id"], frame["viewpoint_idx"]
	if len(data) == 0 || len(people) != len(data) {
		return nil, fault.Dataf(fault.Unreadable, "the DataFrame has no rows with the columns data and experiment_id")
	}
	if len(data) > maxRuns {
		return nil, fault.Dataf(fault.OverLimit, "the DataFrame is over the limit of %d runs", maxRuns)
	}
	scene := scene{limit: sampleLimit, room: min(len(data)*usualSamples, sampleLimit)}
	scene.Fixations, scene.Hints.Fixations, scene.Gaze = []schema.Point{}, []schema.Point{}, make([]schema.Point, 0, scene.room)
	viewings, starts := map[string]int{}, map[string]any{}
	for row := range data {
		observer := nameOf(people[row], row)
		if viewings[observer]++; viewings[observer] > 1 {
			observer = fmt.Sprintf("%s#%d", observer, viewings[observer])
		}
		if err := scene.add(&run{observer: observer, data: data[row]}); err != nil {
			return nil, fault.Describe(err).At("run %d", row+1)
		}
		if row < len(viewpoints) {
			if quarter, ok := pickle.Number(viewpoints[row]); ok && quarter >= 0 && quarter < 4 {
				starts[observer] = 90 * quarter
			}
		}
	}
	scene.Attributes = map[string]any{"start_longitude_deg": starts}
	return &scene.Sample, nil
}

func nameOf(id pickle.Value, row int) string {
	if text, ok := id.(string); ok {
		return strings.ToValidUTF8(text[:min(len(text), 64)], "?")
	}
	if number, ok := pickle.Number(id); ok {
		return fmt.Sprint(number)
	}
	return fmt.Sprintf("run%d", row+1)
}

func (s *scene) add(r *run) error {
	if r.times = r.array("timestamp", 1); r.err != nil {
		return r.err
	}
	listed := pickle.Items(pickle.Get(r.data, "gaze_fixations_raw"))
	if s.samples += r.times.Rows + len(listed); s.samples > s.limit {
		return fault.Dataf(fault.OverLimit, "the runs are over the limit of %d samples for a file of this size", s.limit)
	}
	s.Gaze = r.appendDirections(s.Gaze, "gaze_lat_lon")
	marked := r.markedFixations()
	s.Hints.Fixations = append(s.Hints.Fixations, distinctByX(marked)...)
	if listed != nil {
		marked = r.listedFixations(listed)
	}
	s.Fixations = append(s.Fixations, marked...)
	if pickle.Get(r.data, "headLatLon") != nil {
		s.addHead(r)
	}
	return r.err
}

func (s *scene) addHead(r *run) {
	if s.Head == nil {
		s.Head, s.Hints.Head = make([]schema.Point, 0, s.room), make([]schema.Point, 0, s.room)
	}
	first := len(s.Head)
	s.Head = r.appendDirections(s.Head, "headLatLon")
	speeds := r.array("ang_head_velo", 2)
	if r.err != nil {
		return
	}
	for i, point := range s.Head[first:] {
		if speeds.Float(i, 1) < headSpeedLimit && point.Inside() {
			s.Hints.Head = append(s.Hints.Head, point)
		}
	}
}

// run is one person's viewing. It remembers the first error.
type run struct {
	observer string
	data     pickle.Value
	times    pickle.Array
	err      error
}

// array returns an entry that has a row for each timestamp, or after an error one without rows.
func (r *run) array(key string, columns int) pickle.Array {
	array, err := pickle.AsArray(pickle.Get(r.data, key))
	switch {
	case r.err != nil:
	case pickle.Get(r.data, key) == nil:
		r.err = fault.Dataf(fault.Unreadable, "has no %s", key)
	case err != nil:
		named := *fault.Describe(err)
		named.Message = key + ": " + named.Message
		r.err = &named
	case array.Columns != columns || columns > 1 && array.Rows != r.times.Rows:
		r.err = fault.Dataf(fault.SizeMismatch, "%s is %d by %d, not %d values for each timestamp", key, array.Rows, array.Columns, columns)
	default:
		return array
	}
	return pickle.Array{}
}

func seconds(time float64) schema.Optional[float32] {
	if !(math.Abs(time) <= math.MaxFloat32) {
		return schema.Optional[float32]{}
	}
	return schema.Some(float32(time))
}

// appendDirections reads degrees from the north pole and from the left edge, in that order.
func (r *run) appendDirections(points []schema.Point, key string) []schema.Point {
	degrees := r.array(key, 2)
	for i := range degrees.Rows {
		points = append(points, schema.Point{
			Observer: r.observer, X: float32(degrees.Float(i, 1) / 360), Y: float32(degrees.Float(i, 0) / 180), Start: seconds(r.times.Float(i, 0)),
		})
	}
	return points
}

// markedFixations reads the array from which the authors make their maps: a
// fixation's x and y on each of its samples, and zeros between fixations.
func (r *run) markedFixations() (fixations []schema.Point) {
	marks := r.array("gaze_fixations", 2)
	for first, next := 0, 0; first < marks.Rows; first = next {
		x, y := marks.Float(first, 0), marks.Float(first, 1)
		for next = first + 1; next < marks.Rows && marks.Float(next, 0) == x && marks.Float(next, 1) == y; {
			next++
		}
		if start := r.times.Float(first, 0); x != 0 || y != 0 {
			fixations = append(fixations, r.fixation(x, y, start, r.times.Float(next-1, 0)-start))
		}
	}
	return fixations
}

// listedFixations reads the detector's own records, whose times are exact.
func (r *run) listedFixations(records []pickle.Value) (fixations []schema.Point) {
	for i, record := range records {
		x, y, ok := pair(pickle.Get(record, "norm_pos"))
		start, hasStart := pickle.Number(pickle.Get(record, "start_time"))
		duration, hasDuration := pickle.Number(pickle.Get(record, "duration"))
		if (!ok || !hasStart || !hasDuration) && r.err == nil {
			r.err = fault.Dataf(fault.Unreadable, "fixation %d lacks norm_pos, start_time or duration", i+1)
		}
		fixations = append(fixations, r.fixation(x, y, start, duration))
	}
	return fixations
}

func (r *run) fixation(x, y, start, duration float64) schema.Point {
	return schema.Point{Observer: r.observer, X: float32(x), Y: float32(y), Start: seconds(start), Duration: seconds(duration)}
}

func pair(v pickle.Value) (x, y float64, ok bool) {
	if items := pickle.Items(v); len(items) == 2 {
		x, hasX := pickle.Number(items[0])
		y, hasY := pickle.Number(items[1])
		return x, y, hasX && hasY
	}
	if array, err := pickle.AsArray(v); err == nil && array.Rows == 2 && array.Columns == 1 {
		return array.Float(0, 0), array.Float(1, 0), true
	}
	return 0, 0, false
}

// distinctByX keeps the fixations that the authors' notebook counts.
func distinctByX(fixations []schema.Point) (distinct []schema.Point) {
	seen := map[float32]bool{}
	for _, fixation := range fixations {
		if fixation.Inside() && !seen[fixation.X] {
			seen[fixation.X], distinct = true, append(distinct, fixation)
		}
	}
	return distinct
}
