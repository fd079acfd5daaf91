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

// NumberKeyBytes is the length of a NumberKey, for each of its numbers.
const NumberKeyBytes = 8

// NumberKey returns a key that sorts by numbers that are not negative.
func NumberKey(numbers ...int) string {
	key := make([]byte, 0, 2*NumberKeyBytes)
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
func (x Index[T]) All() iter.Seq2[string, T] { return x.From(0) }

// From is All from a position on.
func (x Index[T]) From(first int) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		if first >= x.Len() {
			return
		}
		current, packer := x.records.recall(x.records.blockOf(first)), &packer[T]{codec: x.codec}
		for position := first; position < x.Len(); position++ {
			if key, value := splitEntry(x.records.next(&current, position)); !yield(key, packer.unpack(value)) {
				return
			}
		}
	}
}

// At returns the key and the value at a position.
func (x Index[T]) At(position int) (string, T) {
	key, value := splitEntry(x.records.at(position))
	return key, (&packer[T]{codec: x.codec}).unpack(value)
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
		if first, found := x.Search(key); found {
			x.From(first)(func(other string, value T) bool { return other == key && yield(value) })
		}
	}
}

// Has reports whether a key has any value.
func (x Index[T]) Has(key string) bool {
	_, found := x.Search(key)
	return found
}

// First returns the first value of a key, if it has any.
func (x Index[T]) First(key string) (value T, found bool) {
	position, found := x.Search(key)
	if found {
		_, value = x.At(position)
	}
	return value, found
}

// Search returns the position of a key's first value, or else where that would be.
func (x Index[T]) Search(key string) (position int, found bool) {
	if x.Len() == 0 {
		return 0, false
	}
	x.once.Do(func() {
		for _, end := range x.records.ends {
			last, _ := splitEntry(x.records.next(&page{}, end-1))
			x.lastKeys = append(x.lastKeys, strings.Clone(last))
		}
	})
	block, _ := slices.BinarySearchFunc(x.lastKeys, key, x.compare)
	if block == len(x.lastKeys) {
		return x.Len(), false
	}
	within := x.records.recall(block)
	steps, found := sort.Find(within.end-within.first, func(step int) int {
		other, _ := splitEntry(within.record(within.first + step))
		return x.compare(key, other)
	})
	return within.first + steps, found
}
