package cache

import (
	"context"
	"errors"
	"sync"

	"github.com/salpack/salpack/internal/fault"
)

// Once remembers, without a bound, the outcome of reading each key. Bad data is an outcome too,
// but after any other error the key is read again, since a retry may get through. Its zero value is ready.
type Once[K comparable, V any] struct{ reads sync.Map }

// Load returns the key's outcome, and calls read if there is none yet.
func (o *Once[K, V]) Load(key K, read func() (V, error)) (V, error) {
	wait, known := o.reads.Load(key)
	if !known {
		wait, known = o.reads.LoadOrStore(key, sync.OnceValues(read))
	}
	value, err := wait.(func() (V, error))()
	if fault.UnlessData(err) != nil {
		o.reads.Delete(key)
	}
	if known && errors.Is(err, context.Canceled) { // it was another caller who gave up
		return o.Load(key, read)
	}
	return value, err
}

// Check is Load for a read whose only outcome is its error.
func (o *Once[K, V]) Check(key K, check func() error) error {
	_, err := o.Load(key, func() (none V, _ error) { return none, check() })
	return err
}
