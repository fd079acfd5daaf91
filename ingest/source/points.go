package source

import (
	"slices"

	"github.com/salpack/salpack/convert"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

// onPicture returns the points that lie on the picture, and counts the others. It leaves the given ones as they are.
func onPicture(points []schema.Point, layer schema.Layers, dropped *schema.Tally) []schema.Point {
	outside := func(point schema.Point) bool { return !point.Inside() }
	if !slices.ContainsFunc(points, outside) {
		return points
	}
	inside := slices.DeleteFunc(slices.Clone(points), outside)
	dropped.Count(formats.OffPicture.Of(layer), int64(len(points)-len(inside)))
	return inside
}

// prepare finds a timeline's fixations, if it asks for that, and drops its points that are off the picture.
func (r *reader) prepare(timeline schema.Timeline, dropped *schema.Tally) schema.Timeline {
	if timeline.Detection != nil && timeline.Gaze != nil {
		timeline.Fixations = append([]schema.Point{}, convert.DetectFixations(timeline.Gaze, *timeline.Detection)...)
	}
	timeline.Fixations = onPicture(timeline.Fixations, schema.FixationsLayer, dropped)
	timeline.Gaze = onPicture(timeline.Gaze, schema.GazeLayer, dropped)
	timeline.Head = onPicture(timeline.Head, schema.HeadLayer, dropped)
	return timeline
}

// fill gives a sample the lists that are recorded.
func fill(sample *schema.Sample, fixations, gaze, head []schema.Point) {
	for index, points := range [][]schema.Point{fixations, gaze, head} {
		if points != nil {
			*sample.Points(schema.PointLayers[index]) = points
		}
	}
}

// dealer deals the points of a clip's timeline to its frames.
type dealer struct {
	rate                  float64
	fixations, gaze, head *convert.Schedule
	// timedHead holds the head samples with the time that each stands for, if the recipe weighs by that.
	timedHead *convert.Schedule
}

func (r *reader) newDealer(timeline schema.Timeline, rate float64) *dealer {
	schedule := func(points []schema.Point) *convert.Schedule {
		if points == nil {
			return nil
		}
		return convert.NewSchedule(points, rate)
	}
	d := &dealer{rate: rate, fixations: schedule(timeline.Fixations), gaze: schedule(timeline.Gaze), head: schedule(timeline.Head)}
	if r.recipes.Head.ByDuration && untimed(timeline.Head) {
		d.timedHead = schedule(convert.WeighByTime(timeline.Head))
	}
	return d
}

// untimed reports whether points are raw samples, which have a time but no duration.
func untimed(points []schema.Point) bool {
	return len(points) > 0 && points[0].Start.Known && !points[0].Duration.Known
}

// frames returns the number of frames that cover the longest log.
func (d *dealer) frames() (count int) {
	for _, schedule := range []*convert.Schedule{d.fixations, d.gaze, d.head} {
		if schedule != nil {
			count = max(count, schedule.Frames())
		}
	}
	return count
}

func (d *dealer) deal(sample *schema.Sample, position int) {
	during := func(schedule *convert.Schedule) []schema.Point {
		if schedule == nil {
			return nil
		}
		return schedule.During(position)
	}
	fill(sample, during(d.fixations), during(d.gaze), during(d.head))
	if d.timedHead == nil {
		return
	}
	// Each sample weighs as much of this frame as it covers, so that a fast tracker counts no more than a slow one.
	sample.Hints.Head = slices.Clone(d.timedHead.During(position))
	begin, end := float32(float64(position)/d.rate), float32(float64(position+1)/d.rate)
	for index, point := range sample.Hints.Head {
		sample.Hints.Head[index].Duration.Value = max(0, min(end, point.Start.Value+point.Duration.Value)-max(begin, point.Start.Value))
	}
}
