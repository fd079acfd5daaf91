package ordered

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAheadReadsAsFarAsThereArePlaces(t *testing.T) {
	for places := range 4 {
		synctest.Test(t, func(t *testing.T) {
			const count = 6
			var reads atomic.Int64
			var got []int
			spare := make(Cores, places)
			for square, err := range Ahead(spare, count, func(index int) (int, error) { reads.Add(1); return index * index, nil }) {
				synctest.Wait()
				if got = append(got, square); err != nil || int(reads.Load()) != min(len(got)+places, count) {
					t.Errorf("with %d places, %d reads for %d results; error %v", places, reads.Load(), len(got), err)
				}
			}
			if !slices.Equal(got, []int{0, 1, 4, 9, 16, 25}) || len(spare) != 0 {
				t.Errorf("with %d places, %d are still taken after %v", places, len(spare), got)
			}
		})
	}
}

func TestAheadWaitsForItsReadsAfterAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var running atomic.Int64
		var last error
		spare := make(Cores, 3)
		for _, last = range Ahead(spare, 100, func(index int) (int, error) {
			running.Add(1)
			defer running.Add(-1)
			if time.Sleep(time.Duration(index) * time.Second); index == 2 {
				panic("lost")
			}
			return index, nil
		}) {
			if last != nil {
				break
			}
		}
		if synctest.Wait(); last == nil || !strings.Contains(last.Error(), "lost") || running.Load() != 0 || len(spare) != 0 {
			t.Errorf("error %v, with %d reads running and %d places taken", last, running.Load(), len(spare))
		}
	})
}
