package spool

import (
	"fmt"
	"iter"
)

// List is a sequence of values that never changes. Its zero value is empty, and it is safe for concurrent use.
type List[T any] struct {
	records    *records
	codec      Codec[T]
	first, end int
}

// Writer makes a List.
type Writer[T any] struct {
	recorder recorder
	packer   packer[T]
}

// NewWriter starts a list with a store of its own.
func NewWriter[T any](codec Codec[T]) *Writer[T] { return NewWriterIn(&Store{}, codec) }

// NewWriterIn starts one of many lists, which then share one allowance of memory and one file.
func NewWriterIn[T any](store *Store, codec Codec[T]) *Writer[T] {
	return &Writer[T]{newRecorder(store, listBlockBytes), packer[T]{codec: codec}}
}

// Add appends a value.
func (w *Writer[T]) Add(value T) {
	w.recorder.text = w.packer.pack(w.recorder.text, value)
	w.recorder.endRecord()
}

// Len counts the values so far.
func (w *Writer[T]) Len() int { return w.recorder.count() }

// Finish returns the list. Nothing may be added afterwards.
func (w *Writer[T]) Finish() List[T] { return List[T]{w.recorder.finish(), w.packer.codec, 0, w.Len()} }

// Collect returns a list of the values.
func Collect[T any](values iter.Seq[T], codec Codec[T]) List[T] {
	writer := NewWriter(codec)
	for value := range values {
		writer.Add(value)
	}
	return writer.Finish()
}

// Len counts the values.
func (l List[T]) Len() int { return l.end - l.first }

// At returns a value. Positions near recent ones are the fastest.
func (l List[T]) At(position int) T {
	return (&packer[T]{codec: l.codec}).unpack(l.records.at(l.Slice(position, position+1).first))
}

// Slice returns the values from first up to end, without copying them.
func (l List[T]) Slice(first, end int) List[T] {
	if first < 0 || end < first || end > l.Len() {
		panic(fmt.Sprintf("spool: [%d:%d] is out of range with length %d", first, end, l.Len()))
	}
	return List[T]{l.records, l.codec, l.first + first, l.first + end}
}

// Values yields the values in order.
func (l List[T]) Values() iter.Seq[T] {
	return func(yield func(T) bool) {
		if l.Len() == 0 {
			return
		}
		current, packer := page{}, &packer[T]{codec: l.codec}
		for position := l.first; position < l.end && yield(packer.unpack(l.records.next(&current, position))); {
			position++
		}
	}
}
