package layout

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/layout/tracks"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/video"
	"github.com/salpack/salpack/schema"
	"golang.org/x/text/unicode/norm"
)

// watched is an item whose tables are being read.
type watched struct {
	*reader
	*setup
	stimulus video.Info
	view     tracks.View
	// points holds the lists of the three layers of points.
	points  schema.Sample
	dropped schema.Tally
}

// addTables gives an item's content the points of its tables.
func (l *layout) addTables(ctx context.Context, content *formats.Content, r *reader, p *packaging, uses []tableUse) (err error) {
	w := &watched{reader: r, setup: l.setup}
	if w.stimulus, err = w.measure(ctx); err != nil {
		return err
	}
	w.view = w.screen.Show(image.Pt(w.stimulus.Width, w.stimulus.Height))
	for _, layer := range schema.PointLayers {
		if err := w.readLayer(layer, p, uses); err != nil {
			return err
		}
	}
	content.Timeline = &schema.Timeline{Fixations: w.points.Fixations, Gaze: w.points.Gaze, Head: w.points.Head, Detection: w.scaledDetection()}
	content.Dropped = w.droppedOf
	content.Sample = func(position int) (*schema.Sample, error) {
		sample, err := r.sample(position)
		if err == nil {
			w.addGeometry(sample, p)
		}
		return sample, err
	}
	return nil
}

// measure returns the size and rate of the stimulus.
func (w *watched) measure(ctx context.Context) (video.Info, error) {
	if w.item.Video != "" {
		local, release, err := w.tree.Local(w.item.Video)
		if err != nil {
			return video.Info{}, err
		}
		defer release()
		info, err := video.Probe(ctx, local)
		info.Rate = cmp.Or(info.Rate, w.rate)
		return info, fault.InFile(w.item.Video, err)
	}
	if len(w.frames) == 0 {
		return video.Info{Width: w.size.X, Height: w.size.Y, Rate: w.rate}, nil
	}
	name := w.frames[0].files[0].path()
	data, err := w.tree.ReadFile(name)
	if err != nil {
		return video.Info{}, err
	}
	header, err := picture.Inspect(data)
	return video.Info{Width: header.Width, Height: header.Height, Rate: w.rate}, fault.InFile(name, err)
}

func (w *watched) readLayer(layer schema.Layers, p *packaging, uses []tableUse) error {
	points, viewings := w.points.Points(layer), map[string]int{}
	uses = slices.DeleteFunc(slices.Clone(uses), func(use tableUse) bool { return p.sources[use.Source].kind.gives != layer })
	for _, use := range uses {
		format := p.sources[use.Source].table
		table, err := format.read(w.tree, use.path)
		if err != nil {
			return err
		}
		if *points == nil {
			*points = []schema.Point{}
		}
		for _, track := range cmp.Or(table.Stimulus(use.Key), &tracks.Stimulus{}).Tracks {
			// Viewings stay apart, or their samples would be taken for one path.
			observer := joinNames(norm.NFC.String(use.Observer), track.Observer)
			if viewings[observer]++; observer == "" && len(uses) > 1 {
				observer = strconv.Itoa(viewings[observer])
			} else if viewings[observer] > 1 {
				observer = fmt.Sprintf("%s#%d", observer, viewings[observer])
			}
			viewing := tracks.Viewing{View: w.view, Observer: observer, Rate: w.stimulus.Rate, Offset: format.offsets[nameKey(w.item.Name)]}
			if err = tracks.CheckRows(len(*points) + track.Samples); err == nil {
				*points, err = format.AppendPoints(*points, track, viewing, layer, &w.dropped)
			}
			if err != nil {
				return fault.InFile(use.path, err)
			}
		}
	}
	return nil
}

func joinNames(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "/" + inner
}

// scaledDetection returns the settings for this stimulus, or nil.
func (w *watched) scaledDetection() *schema.Detection {
	if w.detection == nil {
		return nil
	}
	d := *w.detection
	if d.ScaleX, d.ScaleY = w.view.Width, w.view.Height; w.detectsInDegrees && !w.sphere {
		d.ScaleX, d.ScaleY = d.ScaleX/w.pixelsPerDegree, d.ScaleY/w.pixelsPerDegree
	}
	if d.MaxGap == 0 {
		// A blink is longer than this, but a slow tracker's own interval must not end every fixation.
		const blink, intervals = 0.075, 1.5
		d.MaxGap = max(blink, intervals*slowestInterval(w.points.Gaze))
	}
	return &d
}

// slowestInterval returns the longest of the observers' median times between samples.
func slowestInterval(samples []schema.Point) (slowest float64) {
	var intervals []float32
	for index, sample := range samples {
		if next := index + 1; next < len(samples) && samples[next].Observer == sample.Observer {
			intervals = append(intervals, samples[next].Start.Value-sample.Start.Value)
		} else if len(intervals) > 0 {
			slices.Sort(intervals)
			slowest, intervals = max(slowest, float64(intervals[(len(intervals)-1)/2])), intervals[:0]
		}
	}
	return slowest
}

// droppedOf adds to what was dropped the points that came after a clip's last frame.
func (w *watched) droppedOf(frames int) schema.Tally {
	dropped := maps.Clone(w.dropped)
	if !w.item.Clip {
		return dropped
	}
	if w.item.Video == "" && len(w.frames) > 0 {
		frames = w.frames[len(w.frames)-1].position + 1
	}
	end := float32(float64(frames) / w.stimulus.Rate)
	for _, layer := range schema.PointLayers {
		var late int64
		for _, point := range *w.points.Points(layer) {
			if point.Start.Value >= end && point.Inside() {
				late++
			}
		}
		dropped.Count(formats.PastClip.Of(layer), late)
	}
	return dropped
}

func (w *watched) addGeometry(sample *schema.Sample, p *packaging) {
	if p.onlyTables() && !w.sphere {
		sample.Hints.Canvas = w.size
	}
	if w.screen.Size != (image.Point{}) && w.screen.Placement != tracks.Centred && w.pixelsPerDegree > 0 {
		shrunk := math.Sqrt(float64(w.stimulus.Width) / w.view.Width * float64(w.stimulus.Height) / w.view.Height)
		sample.Attributes = map[string]any{formats.ScaleAttribute: shrunk * w.pixelsPerDegree}
	}
}
