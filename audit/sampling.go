package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/storage"
	"github.com/salpack/salpack/manifests"
	"github.com/salpack/salpack/schema"
)

const (
	// sampleRows bounds the rows of a dataset that Inspect measures.
	sampleRows = 512
	// Shards are read a row group at a time, so their sample comes from samplePlaces places.
	samplePlaces = 32
	// A video may have to be decoded to count its frames, so a download's sample comes from sampleClips clips.
	sampleClips = 8
	// assumedFrames stands in for the unknown length of a video.
	assumedFrames = 600
)

// spread returns at most count evenly spaced positions below total.
func spread(total, count int64) []int64 {
	positions := make([]int64, min(total, count))
	for index := range positions {
		positions[index] = (2*int64(index) + 1) * total / (2 * int64(len(positions)))
	}
	return positions
}

// wholeShards returns stretches that cover every row.
func wholeShards(shards []manifests.Shard) (stretches []stretch, rows int64) {
	for _, shard := range shards {
		stretches, rows = append(stretches, stretch{shard, 0, int(shard.Rows), 1}), rows+shard.Rows
	}
	return stretches, rows
}

// sampleShards returns every row of a small dataset, and short runs at even distances of a large one.
func sampleShards(shards []manifests.Shard) (stretches []stretch, sampled bool) {
	whole, rows := wholeShards(shards)
	if rows <= sampleRows {
		return whole, false
	}
	const run = sampleRows / samplePlaces
	step := int(min(4, rows/sampleRows)) // neighbouring frames say much the same
	var passed int64
	for _, middle := range spread(rows, samplePlaces) {
		first := middle - int64(run*step/2)
		for first >= passed+shards[0].Rows {
			passed, shards = passed+shards[0].Rows, shards[1:]
		}
		stretches = append(stretches, stretch{shards[0], int(first - passed), run * step, step})
	}
	return stretches, true
}

// measure returns the statistics of one dataset's shards.
func (s *shardSet) measure(ctx context.Context, dataset manifests.Dataset, shards []manifests.Shard, bad func(*fault.Error)) (Statistics, error) {
	columns := slices.DeleteFunc(slices.Clone(s.manifest.Columns), func(column schema.Column) bool {
		return column.Name == "attributes" || column.Kind == schema.Image && !schema.LayersNamed(column.Name).Has(measuredLayers)
	})
	stretches, sampled := sampleShards(shards)
	tally := newTally(dataset.Projection)
	// Faces of a cube have neither a centre nor an equator in common.
	tally.views = dataset.Options["projection"] != nil
	err := s.read(ctx, stretches, columns, func(row shardRow) func() {
		take, err := s.measureRow(tally, row)
		if err != nil {
			problem := *fault.Describe(err)
			return func() { bad(problem.In(storage.Locate(s.location, row.shard.Path))) }
		}
		return take
	}, bad)
	return tally.statistics(sampled), err
}

func (s *shardSet) measureRow(tally *tally, row shardRow) (take func(), err error) {
	var sample *schema.Sample
	if s.manifest.Kind == manifests.TrainingShards {
		sample = row.trainingSamples(measuredLayers)[0]
	} else if sample, err = schema.SampleOf(row.columns, row.cells); err != nil {
		return nil, err
	}
	defer source.ReleaseAll(sample)
	return tally.measure(sample)
}

// measureItems returns the statistics of a listed dataset.
func measureItems(ctx context.Context, dataset *source.Dataset, bad func(*fault.Error)) (Statistics, error) {
	tally := newTally(dataset.Info.Projection)
	consumer := source.Consumer[func()]{
		Work: tally.measure,
		Take: func(take func()) error { take(); return nil },
		Bad:  func(problem source.Problem) error { bad(problem.Err); return nil },
	}
	all := dataset.Items
	small := rowsOf(all) <= sampleRows && !all.Any(func(item formats.Item) bool { return itemRows(item) == 0 })
	reading := source.Reading{Want: measuredLayers | schema.FixationsLayer | schema.GazeLayer | schema.HeadLayer}
	if small || !dataset.Any(func(kind formats.Kind) bool { return kind.Clip }) {
		err := source.Stream(ctx, dataset, formats.ItemsOf(pick(all, sampleRows)...), reading, consumer)
		return tally.statistics(!small), err
	}
	clips := pick(all, sampleClips)
	for _, clip := range clips {
		step := (cmp.Or(clip.Frames, assumedFrames)*len(clips)-1)/sampleRows + 1
		reading.Frames = func(index int) bool { return index%step == 0 && index/step < sampleRows/len(clips) }
		if err := source.Stream(ctx, dataset, formats.ItemsOf(clip), reading, consumer); err != nil {
			return Statistics{}, err
		}
	}
	return tally.statistics(true), nil
}

// pick returns at most count evenly spaced items.
func pick(items formats.Items, count int64) (picked []formats.Item) {
	for _, index := range spread(int64(items.Len()), count) {
		picked = append(picked, items.At(int(index)))
	}
	return picked
}
