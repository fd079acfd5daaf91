package formats

import (
	"iter"
	"strings"

	"github.com/salpack/salpack/schema"
)

// Kind counts the items that have the same traits.
type Kind struct {
	Traits
	Items int
}

// Traits are what most questions about a dataset ask of its items.
type Traits struct {
	Split string
	// Has is Item.Has.
	Has schema.Layers
	// Video and Grouped say whether there is a Video and a Group.
	Clip, Video, Grouped bool
}

// Traits returns those of the item.
func (i Item) Traits() Traits { return Traits{i.Split, i.Has, i.Clip, i.Video != "", i.Group != ""} }

func kindsOf(items iter.Seq[Item]) (kinds []Kind) {
	places := map[Traits]int{}
	for item := range items {
		traits := item.Traits()
		place, seen := places[traits]
		if !seen {
			traits.Split = strings.Clone(traits.Split)
			place, places[traits], kinds = len(kinds), len(kinds), append(kinds, Kind{Traits: traits})
		}
		kinds[place].Items++
	}
	return kinds
}
