package source

import (
	"context"
	"iter"
	"maps"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

// OriginAttribute holds formats.Item.Origin in the attributes of a row.
const OriginAttribute = "origin"

// reader turns items into the steps of one stream.
type reader struct {
	*Dataset
	Reading
	recipes Recipes
	// emit returns false once the stream is over.
	emit  func(step) bool
	clips []func() error // closes each clip that was opened
	// counted is the clip under way, of which so many frames have passed.
	counted *formats.Item
	passed  int
}

// wantsNextFrame must be asked once for each frame of a clip, in order.
func (r *reader) wantsNextFrame(item *formats.Item) bool {
	if r.counted != item {
		r.counted, r.passed = item, 0
	}
	r.passed++
	return r.Frames == nil || r.Frames(r.passed-1)
}

func (r *reader) readDownload(ctx context.Context, items formats.Items) {
	var ahead *opening
	defer func() { ahead.discard() }()
	for position, listed := range items.All() {
		item := &listed
		if !item.Clip {
			if !r.emit(step{item: item, load: r.still(ctx, item), end: func(*Outcome) error { return nil }}) {
				return
			}
			continue
		}
		current := ahead
		if ahead = nil; current == nil {
			current = r.startOpening(ctx, item)
		}
		// ffmpeg is slow to start, and a large gaze log slow to parse, so the next clip opens meanwhile.
		if position+1 < items.Len() {
			if next := items.At(position + 1); next.Clip {
				ahead = r.startOpening(ctx, &next)
			}
		}
		if !r.readClip(current) {
			return
		}
	}
}

func (r *reader) pathsToRead(items formats.Items) iter.Seq[string] {
	return func(yield func(string) bool) {
		for item := range items.Values() {
			if item.Video != "" && r.Want.Has(schema.ImageLayer) && !yield(item.Video) {
				return
			}
			for _, file := range item.Files {
				if !yield(file.Path) {
					return
				}
			}
		}
	}
}

// layersToRead adds to the wanted layers those from which they are made.
func (r *reader) layersToRead(item *formats.Item) schema.Layers {
	layers := r.Want
	if layers.Has(schema.SaliencyLayer) {
		layers |= schema.FixationsLayer
		if !item.Has.Has(schema.FixationsLayer) {
			layers |= schema.GazeLayer
		}
	}
	if layers.Has(schema.HeadSaliencyLayer) {
		layers |= schema.HeadLayer
	}
	const sized = schema.SaliencyLayer | schema.HeadSaliencyLayer | schema.MaskLayer | schema.InstancesLayer
	// A still's picture decides the size and orientation of all else; a clip's can be spared where a map gives the size.
	if !item.Clip || !item.Has.Has(r.Want&sized) || r.Maps.rerenders() {
		layers |= schema.ImageLayer
	}
	return layers
}

func (r *reader) still(ctx context.Context, item *formats.Item) load {
	return func(dropped *schema.Tally) (*schema.Sample, error) {
		content, err := r.adapter.Open(ctx, r.source.tree, *item, r.layersToRead(item))
		if err != nil {
			return nil, err
		}
		if content.Close != nil {
			defer content.Close()
		}
		sample, err := content.Sample(0)
		if err != nil {
			return nil, err
		}
		if content.Dropped != nil {
			dropped.Add(content.Dropped(1))
		}
		if content.Timeline != nil {
			whole := r.prepare(*content.Timeline, dropped)
			fill(sample, whole.Fixations, whole.Gaze, whole.Head)
		}
		sample.ID = r.ID(*item)
		return sample, r.finish(sample, item, dropped)
	}
}

// finish completes what an adapter gave.
func (r *reader) finish(sample *schema.Sample, item *formats.Item, dropped *schema.Tally) error {
	sample.Dataset, sample.Split, sample.Group, sample.Item = r.Info.Name, item.Split, item.Group, item.Name
	sample.Projection = r.Info.Projection
	if len(item.Attributes) > 0 || item.Origin != "" {
		merged := make(map[string]any, len(item.Attributes)+len(sample.Attributes)+1)
		if item.Origin != "" {
			merged[OriginAttribute] = item.Origin
		}
		maps.Copy(merged, item.Attributes)
		maps.Copy(merged, sample.Attributes)
		sample.Attributes = merged
	}
	for _, layer := range schema.PointLayers {
		*sample.Points(layer) = onPicture(*sample.Points(layer), layer, dropped)
	}
	if err := r.lineUp(sample); err != nil {
		return err
	}
	return r.completeMaps(sample)
}
