// Package ordered runs jobs on many cores and takes their results in order, so
// that output never depends on how many cores there are.
package ordered

import (
	"context"
	"iter"
	"sync"

	"github.com/salpack/salpack/internal/fault"
)

// Results wait in a window, so that cores stay busy while the taker writes a batch.
const smallestWindow = 32

// Map calls produce, runs each job that it submits on a core, and gives take the
// results in the order of submission. submit blocks until another job is wanted, and
// returns false once the run is over. Map returns after every job has, with the
// first error of take or of the context; a panic anywhere becomes such an error.
func Map[T any](ctx context.Context, cores Cores, produce func(ctx context.Context, submit func(job func() T) bool), take func(T) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	guarded := func(work func()) {
		if err := fault.Guard(func() error { work(); return nil }); err != nil {
			cancel(err)
		}
	}
	window := make(chan chan T, max(smallestWindow, 2*cores.Count()))

	// The workers take turns to run the producer, so that what it reads is still in their core's cache, and nobody has to be woken.
	nextJob, stopProducer := iter.Pull(func(submit func(func() T) bool) {
		guarded(func() { produce(ctx, submit) })
		close(window)
	})
	var producing sync.Mutex
	admit := func(result chan T) (job func() T, admitted bool) {
		producing.Lock()
		defer producing.Unlock()
		job, more := nextJob()
		return job, more && send(ctx, window, result) && send(ctx, cores, struct{}{})
	}
	work := func() {
		for ctx.Err() == nil {
			result := make(chan T, 1)
			job, admitted := admit(result)
			if !admitted {
				return
			}
			guarded(func() { result <- job() })
			<-cores
		}
	}

	var workers sync.WaitGroup
	defer stopProducer()
	defer workers.Wait()
	defer cancel(nil)
	for range cores.Count() {
		workers.Go(work)
	}
	return takeInOrder(ctx, window, take)
}

func takeInOrder[T any](ctx context.Context, window <-chan chan T, take func(T) error) error {
	for ctx.Err() == nil {
		result, open := receive(ctx, window)
		if !open {
			break
		}
		if value, done := receive(ctx, result); done && ctx.Err() == nil {
			if err := fault.Guard(func() error { return take(value) }); err != nil {
				return err
			}
		}
	}
	return context.Cause(ctx)
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

func receive[T any](ctx context.Context, from <-chan T) (value T, ok bool) {
	select {
	case value, ok = <-from:
	case <-ctx.Done():
	}
	return value, ok
}
