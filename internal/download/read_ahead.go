package download

import (
	"iter"
	"math/big"
	"slices"
	"sync"

	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/internal/storage"
)

const (
	// Read-ahead stops at whichever of these comes first.
	filesAhead = 32
	bytesAhead = 8 << 20
	// A file counts as read in order if one of this many before it has been read.
	orderSlack = 4
	// maxExpected is far more than the files that all cores are about to read.
	maxExpected = 4096
	// maxHintedFolders bounds what one hint fetches. Later folders are fetched ahead once they are read in order.
	maxHintedFolders = 4
)

// guesses says which files of a listing will be read next, by their positions.
type guesses struct {
	sync.Mutex
	// hints lead from a file to the one after it, where that may not be its neighbour. The slice is replaced, never changed.
	hints    []*spool.Index[int]
	expected map[int]bool
}

// following yields a file and those likely to be read after it.
func (l *bucketListing) following(position int) iter.Seq2[int, storage.Object] {
	l.guesses.Lock()
	hints := l.guesses.hints
	l.guesses.Unlock()
	return func(yield func(int, storage.Object) bool) {
		for more := true; more; {
			key, object := l.objects.At(position)
			if !yield(position, object) {
				return
			}
			if next, hinted := hintedAfter(hints, position); hinted {
				position = next
			} else {
				position, more = position+1, l.isIn(position+1, markOf(key))
			}
		}
	}
}

func hintedAfter(hints []*spool.Index[int], position int) (next int, hinted bool) {
	for _, hint := range slices.Backward(hints) {
		if next, hinted = hint.First(spool.NumberKey(position)); hinted {
			break
		}
	}
	return next, hinted
}

// noteRead fetches ahead if a file is being read in its turn, and expects the next few.
func (l *bucketListing) noteRead(position int) {
	var soon []int
	for next := range l.following(position) {
		if soon = append(soon, next); len(soon) > orderSlack {
			break
		}
	}
	g := &l.guesses
	g.Lock()
	inTurn := g.expected[position]
	if delete(g.expected, position); g.expected == nil || len(g.expected) >= maxExpected {
		g.expected = map[int]bool{}
	}
	for _, next := range soon[1:] {
		g.expected[next] = true
	}
	g.Unlock()
	if inTurn {
		l.fetchAhead(position)
	}
}

// fetchAhead starts to fetch a file and those likely to follow it.
func (l *bucketListing) fetchAhead(position int) {
	files, bytes := 0, int64(0)
	for _, object := range l.following(position) {
		l.bucket.Prefetch(l.ctx, object)
		if files, bytes = files+1, bytes+object.Size; files == filesAhead || bytes >= bytesAhead {
			break
		}
	}
}

// Prefetch hints that files will be read soon in the given order, or the files of folders in natural order.
// Only S3 makes use of it, and it does not wait. The hint stands until done is called.
func (f *FS) Prefetch(names iter.Seq[string]) (done func()) {
	if !f.remote {
		return func() {}
	}
	orders, folders := map[*bucketListing]*spool.Writer[int]{}, 0
	for name := range names {
		d, base, err := f.locate(name)
		if err != nil {
			continue // reading it will say so
		}
		for _, l := range d.layers {
			if folder, remote := l.(*bucketFolder); !remote {
				continue
			} else if base == "" {
				if first, found := folder.first(); found && folders < maxHintedFolders {
					folders++
					folder.fetchAhead(first)
				}
			} else if position, found := folder.find(base); found {
				if orders[folder.bucketListing] == nil {
					orders[folder.bucketListing] = spool.NewWriter(spool.Number[int])
				}
				orders[folder.bucketListing].Add(position)
			}
		}
	}
	var withdrawals []func()
	for listing, order := range orders {
		withdrawals = append(withdrawals, listing.hint(order.Finish()))
	}
	return func() {
		for _, withdraw := range withdrawals {
			withdraw()
		}
	}
}

// hint chains the files at some positions, and fetches the first few.
func (l *bucketListing) hint(order spool.List[int]) (withdraw func()) {
	chained, previous := spool.NewSorter(spool.Number[int]), order.At(0)
	var seen big.Int // items may share a file, which can have only one successor
	for position := range order.Values() {
		if seen.Bit(position) == 0 && position != previous {
			chained.Add(spool.NumberKey(previous), position)
			previous = position
		}
		seen.SetBit(&seen, position, 1)
	}
	hint, g := new(chained.Finish()), &l.guesses
	g.Lock()
	g.hints = append(slices.Clip(g.hints), hint)
	g.Unlock()
	l.fetchAhead(order.At(0))
	return func() {
		g.Lock()
		defer g.Unlock()
		g.hints = slices.DeleteFunc(slices.Clone(g.hints), func(other *spool.Index[int]) bool { return other == hint })
	}
}
