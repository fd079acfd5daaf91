package spool

import (
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Index holds values in the order of their keys, and never changes. Its zero value is empty, and it is safe for concurrent use.
type Index[T any] struct {
	*sorted
	codec Codec[T]
}

type sorted struct {
	records *records
	compare func(a, b string) int
	// lastKeys holds that of each block, from the first lookup on.
	lastKeys []string
	once     sync.Once
}

// NumberKey returns a key that sorts by numbers that are not negative.
func NumberKey(numbers ...int) string {
	key := make([]byte, 0, 16)
	for _, number := range numbers {
		key = binary.BigEndian.AppendUint64(key, uint64(number))
	}
	return string(key)
}

// Len counts the values.
func (x Index[T]) Len() int {
	if x.sorted == nil {
		return 0
	}
	return x.records.count()
}

// All yields each value with its key.
func (x Index[T]) All() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		current, packer := page{}, &packer[T]{codec: x.codec}
		for position := range x.Len() {
			if key, value := splitEntry(x.records.next(&current, position)); !yield(key, packer.unpack(value)) {
				return
			}
		}
	}
}

// Keys yields each key once.
func (x Index[T]) Keys() iter.Seq[string] {
	return func(yield func(string) bool) { x.Counts()(func(key string, _ int) bool { return yield(key) }) }
}

// Values yields each value.
func (x Index[T]) Values() iter.Seq[T] {
	return func(yield func(T) bool) { x.All()(func(_ string, value T) bool { return yield(value) }) }
}

// Groups yields each key once, with its values, which the next turn overwrites.
func (x Index[T]) Groups() iter.Seq2[string, []T] {
	return func(yield func(string, []T) bool) {
		var current string
		var values []T
		for key, value := range x.All() {
			if key != current && len(values) > 0 {
				if !yield(current, values) {
					return
				}
				values = values[:0]
			}
			current, values = key, append(values, value)
		}
		if len(values) > 0 {
			yield(current, values)
		}
	}
}

// Counts yields each key once, with the number of its values.
func (x Index[T]) Counts() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for key, values := range (Index[struct{}]{x.sorted, Nothing}).Groups() {
			if !yield(key, len(values)) {
				return
			}
		}
	}
}

// Lookup yields the values of a key.
func (x Index[T]) Lookup(key string) iter.Seq[T] {
	return func(yield func(T) bool) {
		if x.Len() == 0 {
			return
		}
		current, position := x.search(key)
		for ; position < x.Len(); position++ {
			found, value := splitEntry(x.records.next(&current, position))
			if found != key || !yield((&packer[T]{codec: x.codec}).unpack(value)) {
				return
			}
		}
	}
}

// First returns the first value of a key, if it has any.
func (x Index[T]) First(key string) (value T, found bool) {
	for value := range x.Lookup(key) {
		return value, true
	}
	return value, false
}

// search returns the first position whose key is not below the given one, and its page.
func (s *sorted) search(key string) (page, int) {
	s.once.Do(func() {
		for _, end := range s.records.ends {
			last, _ := splitEntry(s.records.next(&page{}, end-1))
			s.lastKeys = append(s.lastKeys, strings.Clone(last))
		}
	})
	block, _ := slices.BinarySearchFunc(s.lastKeys, key, s.compare)
	if block == len(s.lastKeys) {
		return page{}, s.records.count()
	}
	found := s.records.recall(block)
	return found, found.first + sort.Search(found.end-found.first, func(step int) bool {
		other, _ := splitEntry(found.record(found.first + step))
		return s.compare(other, key) >= 0
	})
}
