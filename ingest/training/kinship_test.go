package training

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/schema"
)

func TestAUnitIsTheLeastNameThatAnItemReaches(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	sometimes := func(prefix string, choices int) string {
		if random.IntN(2) == 0 {
			return ""
		}
		return fmt.Sprint(prefix, random.IntN(choices))
	}
	for range 200 {
		var datasets []*source.Dataset
		for _, name := range []string{"b", "d"} {
			var items []formats.Item
			for _, number := range random.Perm(12) {
				origin := sometimes([]string{"a/", "b/", "c/", "e/"}[random.IntN(4)], 8)
				items = append(items, formats.Item{Key: fmt.Sprint(number), Origin: origin, Group: sometimes("g", 5)})
			}
			datasets = append(datasets, &source.Dataset{Info: formats.Info{Description: schema.Description{Name: name}}, Items: formats.ItemsOf(items...)})
		}
		kin, least := kinshipOf(datasets, true), map[string]string{}
		for range 24 { // enough for a name to pass along all the items
			for _, d := range datasets {
				for item := range d.Items.Values() {
					names := kin.namesOf(d, item)
					known := slices.Min(each(names, func(name string) string { return cmp.Or(least[name], name) }))
					for _, name := range names {
						least[name] = known
					}
				}
			}
		}
		for _, d := range datasets {
			for item := range d.Items.Values() {
				if unit, _ := kin.unitOf(d, item); unit != least[d.ID(item)] {
					t.Fatalf("%s is of %s, not of %s", d.ID(item), unit, least[d.ID(item)])
				}
			}
		}
	}
}
