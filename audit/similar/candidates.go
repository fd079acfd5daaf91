package similar

import (
	"math"
	"math/bits"

	"github.com/salpack/salpack/internal/spool"
)

// candidate is an entry that may share its bucket with one of another side.
type candidate struct {
	entry
	// print has no length until it is fetched.
	print Print
}

func codeCandidate(c *spool.Coder, e *candidate) {
	codeEntry(c, &e.entry)
	fetched := e.print.length != 0
	if spool.Flag(c, &fetched); fetched {
		codeDetail(c, &e.print)
	}
}

// bucket returns a part of the signature; band -1 is a part of the file's hash, so that no flood hides an exact copy.
func (e *entry) bucket(band int) (bucket int, has bool) {
	if band < 0 {
		return int(e.content >> 32), e.content != 0
	}
	return int(e.signature[band/bandsPerWord] >> (band % bandsPerWord * bandBits) & (1<<bandBits - 1)), true
}

// census describes the entries of the buckets that share a place in a table.
type census struct{ side, count uint8 }

const (
	// severalSides also stands for any side that a byte cannot hold.
	severalSides = math.MaxUint8
	// crowded is more entries than strangers put in one bucket.
	crowded = 8
)

func (c *census) add(e entry) {
	if side := uint8(min(e.side, severalSides)); c.count == 0 {
		c.side = side
	} else if c.side != side {
		c.side = severalSides
	}
	c.count = min(c.count+1, crowded)
}

// candidatesOf leaves out nearly all the entries whose bucket has only one side.
func candidatesOf(entries spool.List[entry], details spool.List[Print], band int) spool.Index[candidate] {
	table := make([]census, 1<<min(bandBits, bits.Len(uint(8*entries.Len()))))
	for e := range entries.Values() {
		if bucket, has := e.bucket(band); has {
			table[bucket&(len(table)-1)].add(e)
		}
	}
	candidates := spool.NewSorter(codeCandidate)
	for e := range entries.Values() {
		bucket, has := e.bucket(band)
		if among := table[bucket&(len(table)-1)]; has && among.side == severalSides {
			next := candidate{entry: e}
			if among.count == crowded { // look-alikes will need their detail, which is quicker to read in this order
				next.print = details.At(e.number)
			}
			candidates.Add(spool.NumberKey(bucket, e.side), next)
		}
	}
	return candidates.Finish()
}
