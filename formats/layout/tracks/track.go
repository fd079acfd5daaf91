package tracks

import (
	"cmp"
	"math"
	"slices"

	"github.com/salpack/salpack/schema"
)

// Track is one observer's rows for one stimulus.
type Track struct {
	Observer string
	// Samples counts the rows that were kept. They lie in extents of the spill, and then in pending.
	Samples int
	spill   *Spill
	extents []extent
	pending []byte
	// earliest is the time of its first row, valid or not.
	earliest float64
	// These count the rows that were dropped.
	stale, invalid, missing int64
}

// inOrder returns the track's samples in the order of time.
func (t *Track) inOrder() ([]sample, error) {
	samples := make([]sample, 0, t.Samples)
	for _, e := range t.extents {
		data, err := t.spill.read(e)
		if err != nil {
			return nil, err
		}
		samples = appendDecoded(samples, data)
	}
	samples = appendDecoded(samples, t.pending)
	if byStart := func(a, b sample) int { return cmp.Compare(a.start, b.start) }; !slices.IsSortedFunc(samples, byStart) {
		slices.SortStableFunc(samples, byStart)
	}
	return samples, nil
}

// spreadOverFrames spaces the samples of each frame evenly, so that they have speeds and weights.
func spreadOverFrames(samples []sample) {
	for rest := samples; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].start == rest[0].start {
			count++
		}
		for index := range count {
			rest[index].start += float64(index) / float64(count)
		}
		rest = rest[count:]
	}
}

// Viewing is what a track's points depend on besides its table.
type Viewing struct {
	View
	Observer string
	// Rate is the frames of the clip in a second, and Offset the seconds to add to each time.
	Rate, Offset float64
}

// AppendPoints adds a track's points to those of a layer, and counts its rows that give none.
func (f *Format) AppendPoints(points []schema.Point, t *Track, v Viewing, layer schema.Layers, dropped *schema.Tally) ([]schema.Point, error) {
	samples, err := t.inOrder()
	if err != nil {
		return nil, err
	}
	perSecond, zero, early := 1.0, 0.0, t.stale
	if f.Clock.Frames {
		if perSecond = v.Rate; !f.Fixations {
			spreadOverFrames(samples)
		}
	}
	if f.Clock.Zero == FromFirstRow {
		zero = t.earliest
	}
	points = slices.Grow(points, len(samples))
	for _, s := range samples {
		point := schema.Point{Observer: v.Observer}
		point.X, point.Y = v.locate(&f.Plane, s.a, s.b)
		start, duration := (s.start-zero)/perSecond+v.Offset, float64(s.duration)
		if start < 0 {
			// A fixation that began before the stimulus keeps the part that was on it.
			if start, duration = 0, duration+start; !(duration > 0) {
				early++
				continue
			}
		}
		point.Start, point.Duration = optional(start), optional(duration)
		points = append(points, point)
	}
	dropped.Count(layer.String()+" marked invalid", t.invalid)
	dropped.Count(layer.String()+" with missing values", t.missing)
	dropped.Count(layer.String()+" before the stimulus", early)
	return points, nil
}

func optional(value float64) schema.Optional[float32] {
	if rounded := float32(value); !math.IsNaN(value) && !math.IsInf(float64(rounded), 0) {
		return schema.Some(rounded)
	}
	return schema.Optional[float32]{}
}
