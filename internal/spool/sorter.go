package spool

import (
	"cmp"
	"container/heap"
	"slices"
	"strings"
)

// mergedAtOnce bounds the runs of one merge, each of which has a block in memory. Tests lower it.
var mergedAtOnce = 128

// Sorter makes an Index. Values of one key keep the order in which they were added.
type Sorter[T any] struct {
	compare func(a, b string) int
	packer  packer[T]
	// text holds the entries that are not yet in a run.
	text    []byte
	entries []entry
	runs    []*records
	store   *Store
}

// entry is the place of a record that holds a key, as a text, and then a value.
type entry struct{ start, key, value, end int32 }

const entryBytes = 16

// NewSorter orders keys by their bytes.
func NewSorter[T any](codec Codec[T]) *Sorter[T] { return NewSorterFunc(codec, strings.Compare) }

// NewSorterFunc orders keys by a function, which must give 0 only for the same key.
func NewSorterFunc[T any](codec Codec[T], compare func(a, b string) int) *Sorter[T] {
	return &Sorter[T]{compare: compare, packer: packer[T]{codec: codec}, store: &Store{}}
}

// Add files a value under a key.
func (s *Sorter[T]) Add(key string, value T) {
	coder := Coder{packed: s.text}
	Text(&coder, &key)
	start, keyEnd := len(s.text), len(coder.packed)
	s.text = s.packer.pack(coder.packed, value)
	s.entries = append(s.entries, entry{int32(start), int32(keyEnd - len(key)), int32(keyEnd), int32(len(s.text))})
	if len(s.text)+entryBytes*len(s.entries) >= memoryBytes {
		s.endRun()
	}
}

func (s *Sorter[T]) endRun() {
	text, run := string(s.text), newRecorder(s.store, listBlockBytes)
	slices.SortFunc(s.entries, func(a, b entry) int {
		return cmp.Or(s.compare(text[a.key:a.value], text[b.key:b.value]), int(a.start-b.start))
	})
	for _, e := range s.entries {
		run.text = append(run.text, text[e.start:e.end]...)
		run.endRecord()
	}
	s.runs, s.text, s.entries = append(s.runs, run.finish()), s.text[:0], s.entries[:0]
}

// Finish returns the index, and leaves the sorter empty.
func (s *Sorter[T]) Finish() Index[T] {
	s.endRun()
	runs, codec := s.runs, s.packer.codec
	for len(runs) > 1 {
		var merged []*records
		store := &Store{}
		for some := range slices.Chunk(runs, mergedAtOnce) {
			merged = append(merged, merge(some, s.compare, store))
		}
		runs = merged
	}
	*s = *NewSorterFunc(codec, s.compare)
	return Index[T]{&sorted{records: runs[0], compare: s.compare}, codec}
}

// splitEntry returns the key of a record, and its packed value.
func splitEntry(record string) (key, value string) {
	coder := Coder{unpacking: true, record: record}
	Text(&coder, &key)
	return key, record[coder.at:]
}

// head is the next record of a run that is being merged.
type head struct {
	run            *records
	number, passed int
	page           page
	record, key    string
}

func (h *head) advance() bool {
	if h.passed == h.run.count() {
		return false
	}
	h.record = h.run.next(&h.page, h.passed)
	h.key, _ = splitEntry(h.record)
	h.passed++
	return true
}

// heads is a heap. Of equal keys, that of the earlier run comes first.
type heads struct {
	all     []*head
	compare func(a, b string) int
}

func (h *heads) Len() int      { return len(h.all) }
func (h *heads) Swap(a, b int) { h.all[a], h.all[b] = h.all[b], h.all[a] }
func (h *heads) Push(next any) { h.all = append(h.all, next.(*head)) }

func (h *heads) Less(a, b int) bool {
	return cmp.Or(h.compare(h.all[a].key, h.all[b].key), h.all[a].number-h.all[b].number) < 0
}

func (h *heads) Pop() any {
	last := h.all[len(h.all)-1]
	h.all = h.all[:len(h.all)-1]
	return last
}

func merge(runs []*records, compare func(a, b string) int, store *Store) *records {
	merged, waiting := newRecorder(store, indexBlockBytes), &heads{compare: compare}
	for number, run := range runs {
		if first := (&head{run: run, number: number}); first.advance() {
			heap.Push(waiting, first)
		}
	}
	for waiting.Len() > 0 {
		least := waiting.all[0]
		merged.text = append(merged.text, least.record...)
		if merged.endRecord(); least.advance() {
			heap.Fix(waiting, 0)
		} else {
			heap.Pop(waiting)
		}
	}
	return merged.finish()
}
