package ingest_test

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/salpack/salpack/internal/storage"
	"github.com/salpack/salpack/internal/testenv"
)

// slowStore lets its first shard become durable only once a second is begun.
type slowStore struct {
	storage.Store
	secondBegun chan struct{}

	sync.Mutex
	begun, open, mostOpen int
}

type slowWriter struct {
	storage.Writer
	store *slowStore
}

func (s *slowStore) Create(ctx context.Context, key string) (storage.Writer, error) {
	writer, err := s.Store.Create(ctx, key)
	if err != nil || !strings.HasPrefix(key, "data/") {
		return writer, err
	}
	s.Lock()
	defer s.Unlock()
	s.begun, s.open, s.mostOpen = s.begun+1, s.open+1, max(s.mostOpen, s.open+1)
	if s.begun == 2 {
		close(s.secondBegun)
	}
	return slowWriter{writer, s}, nil
}

func (w slowWriter) Commit() (storage.Object, error) {
	select {
	case <-w.store.secondBegun:
	case <-time.After(time.Minute): // a deadlock, and no measure of speed
		return storage.Object{}, errors.New("no other task began")
	}
	w.store.Lock()
	w.store.open--
	w.store.Unlock()
	return w.Writer.Commit()
}

func TestATaskThatWaitsForStorageLetsOneOtherBegin(t *testing.T) {
	c := newCommand(t, "cosal2015")
	c.options.Source.Jobs = 1
	plain, slow := storage.NewMemory(), &slowStore{Store: storage.NewMemory(), secondBegun: make(chan struct{})}
	testenv.Check(t, c.run(t, plain))
	testenv.Check(t, c.run(t, slow))
	if slow.begun < 3 || slow.mostOpen != 2 {
		t.Errorf("of %d shards, %d were open at once", slow.begun, slow.mostOpen)
	}
	if got, want := contentsOf(t, slow), contentsOf(t, plain); !maps.Equal(got, want) {
		t.Errorf("the store holds %v, not %v", got, want)
	}
}
