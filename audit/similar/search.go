package similar

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/salpack/salpack/internal/spool"
)

const (
	// Pictures are compared only if they share one of the bands into which their signatures are cut.
	bandBits     = 21
	bandsPerWord = 64 / bandBits
	bands        = len(Print{}.signature) * bandsPerWord
	// maxComparisons bounds the work for a picture in one band, so that a flood of look-alikes stays linear.
	maxComparisons = 16
	// maxPartners bounds the matches of one item, for the same reason.
	maxPartners = 4
	// heldEntries is more than any bucket has but a flood's.
	heldEntries = 4096
)

// search is one call of Matches.
type search struct {
	matches  map[[2]uint64]Match // by items
	partners map[uint64]int      // by the item of Second
	allowed  func(first, second int) bool

	// candidates holds the entries of one band by their bucket and side, and held some of those, by the remainder of their position.
	candidates spool.Index[entry]
	held       []candidate
}

type candidate struct {
	entry
	// after is its position and 1, and so 0 for none.
	after int
}

// Matches returns the pairs of items on different sides that share a picture, if allowed takes
// the numbers of their pictures. An item is matched with at most four items of lower sides.
func (x *Index) Matches(allowed func(first, second int) bool) []Match {
	if !x.severalSides {
		return nil
	}
	keys, entries := x.keys.Finish(), x.entries.Finish()
	s := &search{matches: map[[2]uint64]Match{}, partners: map[uint64]int{}, allowed: allowed, held: make([]candidate, min(heldEntries, keys.Len()))}
	sides := make([]int32, 1<<min(bandBits, bits.Len(uint(8*keys.Len()))))
	for band := -1; band < bands; band++ {
		s.candidates = candidatesOf(keys, entries, band, sides)
		s.searchBand(band)
	}
	return slices.SortedFunc(maps.Values(s.matches), func(a, b Match) int { return cmp.Or(a.Second-b.Second, a.First-b.First) })
}

// bucket returns a part of the signature; band -1 is a part of the file's hash, so that no flood hides an exact copy.
func (e *entry) bucket(band int) (bucket int, has bool) {
	if band < 0 {
		return int(e.content >> 32), e.content != 0
	}
	return int(e.signature[band/bandsPerWord] >> (band % bandsPerWord * bandBits) & (1<<bandBits - 1)), true
}

// candidatesOf leaves out nearly all the entries whose bucket has only one side. It overwrites sides, whose length is a power of two.
func candidatesOf(keys, entries spool.List[entry], band int, sides []int32) spool.Index[entry] {
	const none, several = 0, -1 // else a side and 1
	clear(sides)
	for e := range keys.Values() {
		if bucket, has := e.bucket(band); has {
			if seen := &sides[bucket&(len(sides)-1)]; *seen == none {
				*seen = int32(e.side + 1)
			} else if *seen != int32(e.side+1) {
				*seen = several
			}
		}
	}
	candidates, number := spool.NewSorter(codeEntry), 0
	for e := range keys.Values() {
		if bucket, has := e.bucket(band); has && sides[bucket&(len(sides)-1)] == several {
			candidates.Add(spool.NumberKey(bucket, e.side), entries.At(number))
		}
		number++
	}
	return candidates.Finish()
}

// searchBand compares each candidate with those of lower sides in its bucket, or, if there are many, with others of them in each band.
func (s *search) searchBand(band int) {
	clear(s.held)
	var previous entry
	position, start, lower := 0, 0, 0
	for second := range s.candidates.Values() {
		bucket, _ := second.bucket(band)
		if before, _ := previous.bucket(band); position == 0 || bucket != before {
			start, lower = position, 0
		} else if second.side != previous.side {
			lower = position - start
		}
		if lower <= maxComparisons || s.partners[second.item] == 0 {
			step := lower/maxComparisons + 1
			for other := (band + 1 + position - start) % step; other < lower; other += step {
				s.compare(s.candidate(start+other), &second)
			}
		}
		previous, position = second, position+1
	}
}

func (s *search) candidate(position int) *entry {
	held := &s.held[position%len(s.held)]
	if held.after != position+1 {
		_, held.entry = s.candidates.At(position)
		held.after = position + 1
	}
	return &held.entry
}

func (s *search) compare(a, b *entry) {
	if a.distance(&b.Print) > maxDistance {
		return
	}
	match := Match{a.number, b.number, a.Likeness(&b.Print), a.content != 0 && a.content == b.content}
	if match.Likeness < MinLikeness {
		return
	}
	items := [2]uint64{a.item, b.item}
	switch best, known := s.matches[items]; {
	case known && match.rank() > best.rank():
		s.matches[items] = match
	case !known && s.partners[b.item] < maxPartners && s.allowed(a.number, b.number):
		s.matches[items] = match
		s.partners[b.item]++
	}
}
