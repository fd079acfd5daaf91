package similar

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/internal/spool"
)

const (
	// Pictures are compared only if they share one of the bands into which their signatures are cut.
	bandBits     = 21
	bandsPerWord = 64 / bandBits
	bands        = len(signature{}) * bandsPerWord
	// maxComparisons bounds the work for a picture in one band, so that a flood of look-alikes stays linear.
	maxComparisons = 16
	// maxPartners bounds the matches of one item, for the same reason.
	maxPartners = 4
	// heldEntries is more than any bucket has but a flood's.
	heldEntries = 4096
	// maxCores bounds the bands whose candidates are in scratch space at once.
	maxCores = 8
)

// search is one call of Matches.
type search struct {
	matches  map[[2]uint64]Match // by items
	partners map[uint64]int      // by the item of Second
	allowed  func(first, second int) bool
	details  spool.List[Print]

	// candidates holds the entries of one band by their bucket and side, and held some of those, by the remainder of their position.
	candidates spool.Index[candidate]
	held       []heldCandidate
}

type heldCandidate struct {
	candidate
	// after is its position and 1, and so 0 for none.
	after int
}

// Matches returns the pairs of items on different sides that share a picture, if allowed takes
// the numbers of their pictures. An item is matched with at most four items of lower sides.
// It uses so many cores; 0 is all.
func (x *Index) Matches(ctx context.Context, cores int, allowed func(first, second int) bool) ([]Match, error) {
	if !x.severalSides {
		return nil, nil
	}
	entries := x.entries.Finish()
	s := &search{
		matches: map[[2]uint64]Match{}, partners: map[uint64]int{}, allowed: allowed,
		details: x.details.Finish(), held: make([]heldCandidate, min(heldEntries, entries.Len())),
	}
	atOnce := min(cmp.Or(cores, ordered.AllCores()), maxCores)
	for first := -1; first < bands; first += atOnce {
		found := make([]spool.Index[candidate], min(atOnce, bands-first))
		if err := ordered.Each(ctx, len(found), atOnce, func(_ context.Context, index int) error {
			found[index] = candidatesOf(entries, s.details, first+index)
			return nil
		}); err != nil {
			return nil, err
		}
		// What one band matches decides what the next compares, so these take turns.
		for index, candidates := range found {
			s.candidates = candidates
			s.searchBand(first + index)
		}
	}
	return slices.SortedFunc(maps.Values(s.matches), func(a, b Match) int { return cmp.Or(a.Second-b.Second, a.First-b.First) }), nil
}

// searchBand compares each candidate with those of lower sides in its bucket, or, if there are many, with others of them in each band.
func (s *search) searchBand(band int) {
	clear(s.held)
	var previous entry
	var second candidate
	position, start, lower := 0, 0, 0
	for second = range s.candidates.Values() {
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
		previous, position = second.entry, position+1
	}
}

func (s *search) candidate(position int) *candidate {
	held := &s.held[position%len(s.held)]
	if held.after != position+1 {
		_, held.candidate = s.candidates.At(position)
		held.after = position + 1
	}
	return &held.candidate
}

func (s *search) printOf(c *candidate) *Print {
	if c.print.length == 0 {
		c.print = s.details.At(c.number)
	}
	return &c.print
}

func (s *search) compare(a, b *candidate) {
	if a.signature.distance(&b.signature) > maxDistance {
		return
	}
	match := Match{a.number, b.number, s.printOf(a).Likeness(s.printOf(b)), a.content != 0 && a.content == b.content}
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
