package cache

import (
	"context"
	"os"
	"slices"
	"testing"

	"github.com/salpack/salpack/internal/fault"
)

func TestRecentKeepsWhatWasUsedLastWithinItsBudget(t *testing.T) {
	var dropped []int
	c := Weighed[string](10, func(cost int) int { return cost })
	c.Dropped = func(cost int) { dropped = append(dropped, cost) }
	c.Put("a", 3)
	c.Put("b", 4)
	if _, err := c.Load("a", func() (int, error) { return 0, os.ErrInvalid }); err != nil {
		t.Error("a kept value was read again")
	}
	c.Put("c", 5)
	c.Put("too large", 11)
	if _, kept := c.Get("too large"); !kept || !slices.Equal(dropped, []int{4, 3, 5}) {
		t.Errorf("dropped %v", dropped)
	}
}

func TestRecentForgetsAnError(t *testing.T) {
	c := New[string, int](1)
	if _, err := c.Load("a", func() (int, error) { return 0, os.ErrDeadlineExceeded }); err == nil {
		t.Error("the error was lost")
	}
	if value, err := c.Load("a", func() (int, error) { return 7, nil }); value != 7 || err != nil {
		t.Errorf("the retry gave %d, %v", value, err)
	}
}

func TestOnceReadsAgainOnlyWhatMayGetThrough(t *testing.T) {
	for outcome, want := range map[error]int{nil: 1, fault.Dataf(fault.Truncated, "short"): 1, os.ErrDeadlineExceeded: 3} {
		var once Once[string, struct{}]
		reads := 0
		for range 3 {
			if err := once.Check("a", func() error { reads++; return outcome }); err != outcome {
				t.Errorf("%v came back as %v", outcome, err)
			}
		}
		if reads != want {
			t.Errorf("after %v there were %d reads, not %d", outcome, reads, want)
		}
	}
}

func TestOnceDoesNotPassOnAnotherCallersCancellation(t *testing.T) {
	var once Once[string, int]
	// The state in which a second caller finds a read whose own caller has given up.
	once.reads.Store("a", func() (int, error) { return 0, fault.InFile("a", context.Canceled) })
	if value, err := once.Load("a", func() (int, error) { return 7, nil }); value != 7 || err != nil {
		t.Errorf("got %d, %v", value, err)
	}
	if _, err := once.Load("b", func() (int, error) { return 0, context.Canceled }); err != context.Canceled {
		t.Errorf("the caller's own cancellation gave %v", err)
	}
}
