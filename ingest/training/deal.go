package training

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/spool"
)

// A store is read a hundred rows at a time, so stills are dealt in runs that long: then no row is read more than twice.
const dealtStills = 100

// Bundles yields the positions of a split's items, in the sets that go to one task and in the order in which
// those are dealt. The items of a group are neighbours. Each turn overwrites the set of the last.
func (c *Conversion) Bundles(items formats.Items, split string) iter.Seq[[]int] {
	bundles := c.byGroup(items, split)
	if !c.options.Shuffle {
		return bundles
	}
	runs := spool.NewSorter(func(c *spool.Coder, run *[]int) { spool.Slice(c, run, spool.Number[int]) })
	var run []int
	var first formats.Item
	deal := func() {
		runs.Add(drawLot(c.options.Seed, "deal "+first.Key), run)
		run = run[:0]
	}
	for bundle := range bundles {
		if len(run) == 0 {
			first = items.At(bundle[0])
		}
		if run = append(run, bundle...); len(run) >= dealtStills || first.Clip {
			deal()
		}
	}
	if len(run) > 0 {
		deal()
	}
	return runs.Finish().Values()
}

// byGroup yields the items group by group: in one set if rows are groups, and else one by one.
func (c *Conversion) byGroup(items formats.Items, split string) iter.Seq[[]int] {
	ranks, sorter := map[string]int{}, spool.NewSorter(spool.Number[int])
	for position, item := range items.All() {
		if item.Split != split {
			continue
		}
		if _, seen := ranks[item.Group]; !seen {
			ranks[strings.Clone(item.Group)] = len(ranks)
		}
		if c.options.Group == 0 {
			sorter.Add(spool.NumberKey(ranks[item.Group], position), position)
		} else {
			sorter.Add(spool.NumberKey(ranks[item.Group]), position)
		}
	}
	sorted := sorter.Finish()
	return func(yield func([]int) bool) { sorted.Groups()(func(_ string, set []int) bool { return yield(set) }) }
}

// Place returns a text by which the row of an id is sorted among the others. It is the same for all unless they are shuffled.
func (o Options) Place(id string) string {
	if !o.Shuffle {
		return ""
	}
	return drawLot(o.Seed, "row "+id)
}

// drawLot returns a text by which to sort. It depends on the seed and the name alone, so it does not change when others join.
func drawLot(seed uint32, name string) string {
	sum := sha256.Sum256(fmt.Append(nil, seed, " ", name))
	return string(sum[:])
}
