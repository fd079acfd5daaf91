package training

import (
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/schema"
)

// kinship joins the names of what must stay on one side of a split. Each name leads to a lesser one of its kin, or to itself.
// Of the names that only one item has, it holds none but those that were once the least of their kin.
type kinship struct {
	elders  map[string]string
	byGroup bool
}

// kinshipOf joins items by their origin, in any of the datasets, or else by their group.
func kinshipOf(datasets []*source.Dataset, byGroup bool) kinship {
	kin, mentions := kinship{map[string]string{}, byGroup}, spool.NewSorter(spool.Nothing)
	eachItem := func(visit func(names []string)) {
		for _, d := range datasets {
			for item := range d.Items.Values() {
				visit(kin.namesOf(d, item))
			}
		}
	}
	eachItem(func(names []string) {
		for _, name := range names {
			mentions.Add(name, struct{}{})
		}
	})
	for name, count := range mentions.Finish().Counts() {
		if count > 1 {
			name = strings.Clone(name)
			kin.elders[name] = name
		}
	}
	eachItem(func(names []string) {
		if shared := slices.IndexFunc(names, kin.holds); shared >= 0 {
			for _, name := range names {
				if kin.holds(name) || name < kin.eldest(names[shared]) {
					kin.join(name, names[shared])
				}
			}
		}
	})
	return kin
}

// namesOf returns an item's id, and the names that it may share.
// The groups of co-saliency always count, as a model sees their pictures together.
func (k kinship) namesOf(d *source.Dataset, item formats.Item) []string {
	names := d.Identities(item)
	if item.Group != "" && (item.Origin == "" || k.byGroup || d.Info.Family == schema.CoSaliency) {
		return append(names, d.Info.Name+" group "+item.Group)
	}
	return names
}

// unitOf returns the least name among an item's kin, and whether it may have any.
func (k kinship) unitOf(d *source.Dataset, item formats.Item) (unit string, shared bool) {
	names := k.namesOf(d, item)
	if at := slices.IndexFunc(names, k.holds); at >= 0 {
		return k.eldest(names[at]), true
	}
	return slices.Min(names), false
}

func (k kinship) holds(name string) bool { return k.elders[name] != "" }

func (k kinship) eldest(name string) string {
	if elder := k.elders[name]; elder == "" || elder == name {
		return name
	}
	k.elders[name] = k.eldest(k.elders[name])
	return k.elders[name]
}

func (k kinship) join(a, b string) {
	if a, b = k.eldest(a), k.eldest(b); a != b {
		k.elders[max(a, b)] = min(a, b)
	}
}
