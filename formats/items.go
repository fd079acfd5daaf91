package formats

import (
	"encoding/json"
	"iter"
	"slices"
	"sync"

	"github.com/salpack/salpack/internal/spool"
)

// Items is a list that never changes, and takes little memory however long it is, as most of
// a long one lies in scratch space. Its zero value is empty, and it is safe for concurrent use.
type Items struct {
	list  spool.List[Item]
	kinds func() []Kind
}

func newItems(list spool.List[Item]) Items {
	return Items{list, sync.OnceValue(func() []Kind { return kindsOf(list.Values()) })}
}

// ItemsOf returns a list of some items.
func ItemsOf(items ...Item) Items { return newItems(spool.Collect(slices.Values(items), codeItem)) }

// ItemWriter makes a list item by item. Its zero value is ready.
type ItemWriter struct{ writer *spool.Writer[Item] }

func (w *ItemWriter) started() *spool.Writer[Item] {
	if w.writer == nil {
		w.writer = spool.NewWriter(codeItem)
	}
	return w.writer
}

// Add appends an item.
func (w *ItemWriter) Add(item Item) { w.started().Add(item) }

// Len counts the items so far.
func (w *ItemWriter) Len() int { return w.started().Len() }

// Finish returns the list. Nothing may be added afterwards.
func (w *ItemWriter) Finish() Items { return newItems(w.started().Finish()) }

// Len counts the items.
func (l Items) Len() int { return l.list.Len() }

// At returns an item. Positions near recent ones are the fastest.
func (l Items) At(position int) Item { return l.list.At(position) }

// Slice returns the items from first up to end, without copying them.
func (l Items) Slice(first, end int) Items { return newItems(l.list.Slice(first, end)) }

// Chunks yields the items in lists of a size above 0; the last may be shorter.
func (l Items) Chunks(size int) iter.Seq[Items] {
	return func(yield func(Items) bool) {
		for first := 0; first < l.Len() && yield(l.Slice(first, min(first+size, l.Len()))); {
			first += size
		}
	}
}

// Values yields the items in order.
func (l Items) Values() iter.Seq[Item] { return l.list.Values() }

// All yields the items with their positions.
func (l Items) All() iter.Seq2[int, Item] {
	return func(yield func(int, Item) bool) {
		position := -1
		l.Values()(func(item Item) bool { position++; return yield(position, item) })
	}
}

// Kinds sums up the items, in the order of their appearance. Only the first call reads them. The caller must not change the result.
func (l Items) Kinds() []Kind {
	if l.kinds == nil {
		return nil
	}
	return l.kinds()
}

// Any reports whether an item passes a test.
func (l Items) Any(test func(Item) bool) bool {
	for item := range l.Values() {
		if test(item) {
			return true
		}
	}
	return false
}

// Where returns the items that pass a test, which is put to each once, in order.
func (l Items) Where(test func(Item) bool) Items {
	var kept ItemWriter
	first := l.Len() // of those that fail; until then, nothing is copied
	for position, item := range l.All() {
		if passes := test(item); passes && position > first {
			kept.Add(item)
		} else if !passes && position < first {
			first = position
			l.Slice(0, first).Values()(func(item Item) bool { kept.Add(item); return true })
		}
	}
	if first == l.Len() {
		return l
	}
	return kept.Finish()
}

// Changed returns the items as a function leaves them.
func (l Items) Changed(change func(*Item)) Items {
	var changed ItemWriter
	for item := range l.Values() {
		change(&item)
		changed.Add(item)
	}
	return changed.Finish()
}

// Concat returns these items, and then the others.
func (l Items) Concat(others Items) Items {
	if l.Len() == 0 {
		return others
	} else if others.Len() == 0 {
		return l
	}
	var both ItemWriter
	for _, part := range []Items{l, others} {
		for item := range part.Values() {
			both.Add(item)
		}
	}
	return both.Finish()
}

// MarshalJSON writes an array.
func (l Items) MarshalJSON() ([]byte, error) { return json.Marshal(slices.Collect(l.Values())) }

// UnmarshalJSON reads an array.
func (l *Items) UnmarshalJSON(text []byte) error {
	var items []Item
	err := json.Unmarshal(text, &items)
	*l = ItemsOf(items...)
	return err
}
