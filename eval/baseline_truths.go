package eval

import (
	"cmp"
	"context"
	"image"
	"path"
	"strings"

	"github.com/salpack/salpack/eval/plane"
	"github.com/salpack/salpack/eval/prior"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/schema"
)

// labelledItems returns those of a split that have a layer.
func labelledItems(dataset *source.Dataset, split string, layer schema.Layers) formats.Items {
	return dataset.Items.Where(func(item formats.Item) bool { return item.Split == split && source.Layers(item).Has(layer) })
}

// copyOfTruth returns a plane of floats, of the given size or else its own. A row without its truth gives an empty one.
func copyOfTruth(sample *schema.Sample, layer schema.Layers, size image.Point) (plane.Plane, error) {
	if !sample.Layers().Has(layer) {
		return plane.Plane{}, nil
	}
	truth, err := planeOf(*sample.Picture(layer))
	if err != nil {
		return plane.Plane{}, err
	}
	defer truth.Release()
	return plane.PillowBilinear.Resize(truth, cmp.Or(size, truth.Size())), nil
}

// fit averages the maps of the split to fit on, whichever splits are to be predicted.
func (r *baselineRun) fit(ctx context.Context, location string) (*prior.Mean, error) {
	options, split := r.Source, cmp.Or(r.FitSplit, schema.Train)
	options.Splits, options.Limit, options.Datasets = nil, 0, []string{r.dataset.Info.Name}
	opened, dataset, err := openOne(ctx, location, options)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	mean, layer := new(prior.Mean), truthLayer(dataset, r.Target)
	err = source.Stream(ctx, dataset, labelledItems(dataset, split, layer), source.Reading{Want: layer, Maps: r.Maps}, source.Consumer[plane.Plane]{
		Work: func(sample *schema.Sample) (plane.Plane, error) { return copyOfTruth(sample, layer, prior.Grid) },
		Take: func(small plane.Plane) error {
			mean.Add(small)
			small.Release()
			return nil
		},
	})
	if err == nil && mean.Empty() {
		err = fault.Usagef("%s has no labelled %s split to fit the prior on", dataset.Info.Name, split).
			WithHint("make one with --split-file, or give --fit-split one of %s", strings.Join(dataset.Splits(), ", "))
	}
	return mean, err
}

// So many items' maps are held at once.
const donorBatch = 32

// writeOthers gives each item the map of the one that is half way round its split, and so seldom of its own group or video.
func (r *baselineRun) writeOthers(ctx context.Context) error {
	var splits []formats.Items
	for _, split := range r.dataset.Splits() {
		items, err := r.itemsWithMaps(ctx, split)
		if err != nil {
			return err
		} else if items.Len() == 1 {
			return fault.Usagef("the split %s has one labelled item, and no other whose map could predict it", split).WithHint("choose other splits with --split")
		}
		splits = append(splits, items)
	}
	for _, items := range splits {
		count := items.Len()
		donors := items.Slice(count/2, count).Concat(items.Slice(0, count/2))
		for first := 0; first < count; first += donorBatch {
			last := min(first+donorBatch, count)
			if err := r.writeDonated(ctx, items.Slice(first, last), donors.Slice(first, last)); err != nil {
				return err
			}
		}
	}
	if r.rows == 0 {
		return fault.Usagef("the chosen rows of %s have no maps", r.dataset.Info.Name).WithHint("choose a labelled split with --split")
	}
	return nil
}

// itemsWithMaps is labelledItems made sure. A store must be read for that, since it lists an item with all the layers of its shard.
func (r *baselineRun) itemsWithMaps(ctx context.Context, split string) (formats.Items, error) {
	listed, hasMap := labelledItems(r.dataset, split, r.layer), false
	if !r.dataset.Stored() {
		return listed, nil
	}
	var items formats.ItemWriter
	err := source.Stream(ctx, r.dataset, listed, r.reading(), source.Consumer[bool]{
		Work: func(sample *schema.Sample) (bool, error) { return sample.Layers().Has(r.layer), nil },
		Take: func(labelled bool) error {
			hasMap = hasMap || labelled
			return nil
		},
		Done: func(outcome source.Outcome) error {
			if hasMap {
				items.Add(outcome.Item)
			}
			hasMap = false
			return nil
		},
	})
	return items.Finish(), err
}

func (r *baselineRun) writeDonated(ctx context.Context, items, donors formats.Items) error {
	maps, err := r.firstMaps(ctx, donors)
	if err != nil {
		return err
	}
	painters := map[string]painter{}
	for index, item := range items.All() {
		defer maps[index].Release()
		painters[r.dataset.ID(item)] = bySize(func(size image.Point) plane.Plane { return plane.PillowBilinear.Resize(maps[index], size) })
	}
	return r.write(ctx, items, func(sample *schema.Sample, size image.Point) ([]byte, error) {
		if sample.Frame.Known {
			return painters[path.Dir(sample.ID)](sample, size)
		}
		return painters[sample.ID](sample, size)
	})
}

// firstMaps returns each item's first map that is not blank, or else a blank one.
func (r *baselineRun) firstMaps(ctx context.Context, items formats.Items) (maps []plane.Plane, err error) {
	first := plane.New(1, 1)
	err = source.Stream(ctx, r.dataset, items, r.reading(), source.Consumer[plane.Plane]{
		Work: func(sample *schema.Sample) (plane.Plane, error) { return copyOfTruth(sample, r.layer, image.Point{}) },
		Take: func(next plane.Plane) error {
			if next.Values != nil && first.Constant() {
				first, next = next, first
			}
			next.Release()
			return nil
		},
		Done: func(source.Outcome) error {
			maps, first = append(maps, first), plane.New(1, 1)
			return nil
		},
	})
	return maps, err
}
