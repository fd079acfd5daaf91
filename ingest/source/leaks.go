package source

import (
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/schema"
)

// Leak is a training item that another dataset is known to test or validate on.
type Leak struct {
	Dataset *Dataset
	Item    formats.Item
	// Other has the same video or picture as OtherItem.
	Other     *Dataset
	OtherItem formats.Item
}

// ForTraining reports whether models learn from a split. Data without splits may all be trained on.
func ForTraining(split string) bool {
	return split == schema.Unsplit || strings.HasPrefix(split, schema.Train)
}

func forEvaluation(split string) bool {
	return strings.HasPrefix(split, schema.Validation) || strings.HasPrefix(split, schema.Test)
}

// Identities returns the names by which other items may refer to the same video or picture.
func (d *Dataset) Identities(item formats.Item) []string {
	if item.Origin == "" {
		return []string{d.ID(item)}
	}
	return []string{item.Origin, d.ID(item)}
}

// KnownLeaks finds, by the items' origins and without reading a picture, the training items of
// the datasets that are in a validation or test split of another dataset of their sources.
// Those splits count even where the options left them out.
func KnownLeaks(datasets []*Dataset) []Leak { return findLeaks(datasets, false) }

// AllKnownLeaks is KnownLeaks with the items that share an origin across the splits of their own dataset.
func AllKnownLeaks(datasets []*Dataset) []Leak { return findLeaks(datasets, true) }

func findLeaks(datasets []*Dataset, withinDatasets bool) (leaks []Leak) {
	var listed []*Dataset
	for _, d := range datasets {
		if !slices.Contains(listed, d) {
			listed = append(listed, d.source.listed...)
		}
	}
	if len(listed) == 1 && !withinDatasets {
		return nil
	}
	all, evaluated := indexEvaluated(listed)
	for _, d := range datasets {
	items:
		for item := range d.Items.Values() {
			if !ForTraining(item.Split) {
				continue
			}
			for _, name := range d.Identities(item) {
				for same := range evaluated.Lookup(name) {
					if other := listed[same.dataset]; other.Info.Name != d.Info.Name || withinDatasets && other == d {
						leaks = append(leaks, Leak{d, item, other, all[same.dataset].At(same.item)})
						continue items
					}
				}
			}
		}
	}
	return leaks
}

// place is the position of a dataset, and of one of its items.
type place struct{ dataset, item int }

// indexEvaluated returns all the items of each dataset, and the places of those for validation and testing, by their identities.
func indexEvaluated(datasets []*Dataset) (all []formats.Items, evaluated spool.Index[place]) {
	byIdentity := spool.NewSorter(func(c *spool.Coder, p *place) {
		spool.Number(c, &p.dataset)
		spool.Number(c, &p.item)
	})
	for number, d := range datasets {
		all = append(all, d.Items.Concat(d.Unselected))
		for position, item := range all[number].All() {
			if forEvaluation(item.Split) {
				for _, name := range d.Identities(item) {
					byIdentity.Add(name, place{number, position})
				}
			}
		}
	}
	return all, byIdentity.Finish()
}
