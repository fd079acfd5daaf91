package ingest

import (
	"context"
	"iter"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/training"
	"github.com/salpack/salpack/manifests"
	"github.com/salpack/salpack/schema"
)

// conversion turns a stream of samples into rows. It is all that differs between a store and training shards.
type conversion interface {
	kind() manifests.Kind
	Columns() []schema.Column
	// Bundles yields the positions of a split's items, in the sets that go to one task and in the order of dealing.
	Bundles(items formats.Items, split string) iter.Seq[[]int]
	// Stamp changes when the files do that an item's rows are made from, besides those of its dataset.
	Stamp(dataset *source.Dataset, item formats.Item) (string, error)
	// forecast estimates the rows and bytes that a bundle will give.
	forecast(dataset *source.Dataset, bundle bundle) (rows, bytes int64)
	newShaper(dataset *source.Dataset) (shaper, error)
	Close() error
}

// shaper makes the rows of one stream; see training.Shaper.
type shaper interface {
	Work(*schema.Sample) (turn func() []schema.Row, err error)
	EndItem() (rows []schema.Row, used bool)
	End() ([]schema.Row, schema.Tally)
}

func (o Options) conversion(ctx context.Context) (conversion, error) {
	if o.Training == nil {
		return storeConversion{o.Encoding}, nil
	}
	shards, err := training.New(ctx, *o.Training, o.Maps, o.Encoding)
	return trainingConversion{shards}, err
}

// reading names the layers and the frames that rows are made from.
func (o Options) reading() source.Reading {
	if o.Training == nil {
		return source.Reading{Want: schema.AllLayers, Maps: o.Maps}
	}
	return source.Reading{Want: o.Training.Want(), Maps: o.Maps, Frames: o.Training.Shows}
}

// storeConversion keeps every annotation at its own resolution.
type storeConversion struct{ encoding source.Encoding }

func (storeConversion) kind() manifests.Kind     { return manifests.Store }
func (storeConversion) Columns() []schema.Column { return schema.StoreColumns() }
func (storeConversion) Close() error             { return nil }

func (storeConversion) Stamp(*source.Dataset, formats.Item) (string, error) { return "", nil }

func (storeConversion) Bundles(items formats.Items, split string) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for position, item := range items.All() {
			if item.Split == split && !yield([]int{position}) {
				return
			}
		}
	}
}

func (c storeConversion) newShaper(dataset *source.Dataset) (shaper, error) {
	return &storeShaper{dataset: dataset, encoding: c.encoding}, nil
}

// storeShaper makes a row of each sample.
type storeShaper struct {
	dataset  *source.Dataset
	encoding source.Encoding
	used     bool
}

func (s *storeShaper) Work(sample *schema.Sample) (func() []schema.Row, error) {
	if err := s.dataset.Pack(sample, s.encoding); err != nil {
		return nil, err
	}
	row, err := sample.Row()
	return func() []schema.Row {
		s.used = true
		return []schema.Row{row}
	}, err
}

func (s *storeShaper) EndItem() (_ []schema.Row, used bool) {
	used, s.used = s.used, false
	return nil, used
}

func (*storeShaper) End() ([]schema.Row, schema.Tally) { return nil, nil }

// Rough sizes, in bytes. They decide only where tasks are cut: a shard that grows too large is cut again.
const (
	videoExpansion = 8 // frames as JPEG files are this much larger than their video
	flatMapBytes   = 20_000
	sphereMapBytes = 80_000
	rowBytes       = 200
)

func (storeConversion) forecast(dataset *source.Dataset, bundle bundle) (rows, bytes int64) {
	item, frames, files := bundle.items[0], bundle.frames[0], bundle.surveys[0]
	rendered := source.Layers(item) &^ item.Has &^ schema.ImageLayer
	mapBytes := int64(flatMapBytes)
	if dataset.Info.Projection == schema.Equirectangular {
		mapBytes = sphereMapBytes
	}
	return frames, files.Bytes + videoExpansion*files.VideoBytes + frames*(rowBytes+mapBytes*int64(len(rendered.Names())))
}

// trainingConversion makes rows that batch.
type trainingConversion struct{ *training.Conversion }

func (trainingConversion) kind() manifests.Kind { return manifests.TrainingShards }

func (c trainingConversion) forecast(_ *source.Dataset, bundle bundle) (rows, bytes int64) {
	return c.Forecast(bundle.items, bundle.frames)
}

func (c trainingConversion) newShaper(dataset *source.Dataset) (shaper, error) {
	return c.NewShaper(dataset)
}
