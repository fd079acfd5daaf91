package ordered

import (
	"iter"

	"github.com/salpack/salpack/internal/fault"
)

// Ahead yields the result of read for each index below count. While the caller uses one, later ones are read
// in the background, each on a place in spare, if there is one free. No read outlasts the loop.
func Ahead[T any](spare Cores, count int, read func(index int) (T, error)) iter.Seq2[T, error] {
	type result struct {
		value T
		err   error
	}
	guarded := func(index int) (r result) {
		r.err = fault.Guard(func() (err error) { r.value, err = read(index); return err })
		return r
	}
	return func(yield func(T, error) bool) {
		var started []chan result
		collect := func() result {
			first := <-started[0]
			<-spare
			started = started[1:]
			return first
		}
		defer func() {
			for len(started) > 0 {
				collect()
			}
		}()
		for index := range count {
			var current result
			if len(started) > 0 {
				current = collect()
			} else {
				current = guarded(index)
			}
			for next := index + 1 + len(started); next < count && spare.tryTake(); next++ {
				done := make(chan result, 1)
				started = append(started, done)
				go func() { done <- guarded(next) }()
			}
			if !yield(current.value, current.err) {
				return
			}
		}
	}
}
