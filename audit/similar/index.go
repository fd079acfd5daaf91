package similar

import "github.com/salpack/salpack/internal/spool"

const (
	// MinLikeness is the least likeness of two copies of a picture.
	MinLikeness = 0.95
	// maxDistance spares the computing of most likenesses: at MinLikeness, 52 bits differ on average.
	maxDistance = 96
	// sameShot is the likeness at which a frame adds nothing to the one before it.
	sameShot = 0.99
)

// Picture is a still picture, or a frame of a clip.
type Picture struct {
	Print *Print
	// Content is a hash of the picture's file, or 0 if it has none.
	Content uint64
	// Item stands for the still or the clip.
	Item uint64
	// Side numbers, from 0, the set of items among which copies are of no interest.
	Side int
}

// entry is a kept picture without its detail, which few comparisons need.
type entry struct {
	signature     signature
	content, item uint64
	number, side  int
}

func codeEntry(c *spool.Coder, e *entry) {
	for index := range e.signature {
		spool.Word(c, &e.signature[index])
	}
	spool.Word(c, &e.content)
	spool.Word(c, &e.item)
	spool.Number(c, &e.number)
	spool.Number(c, &e.side)
}

// codeDetail codes what Likeness needs.
func codeDetail(c *spool.Coder, p *Print) {
	spool.Array(c, p.detail[:])
	length := float64(p.length)
	spool.Float(c, &length)
	p.length = float32(length)
}

// Index holds pictures, most of them in scratch space. Its zero value is ready.
type Index struct {
	entries      *spool.Writer[entry]
	details      *spool.Writer[Print]
	last         entry
	lastPrint    Print
	severalSides bool
}

// Add keeps a picture, and reports whether it did: a frame that looks like the last kept one of its clip is not needed.
// Kept pictures are numbered from 0. None may be added after Matches.
func (x *Index) Add(picture Picture) bool {
	if x.entries == nil {
		x.entries, x.details = spool.NewWriter(codeEntry), spool.NewWriter(codeDetail)
	} else if x.last.item == picture.Item && x.lastPrint.Likeness(picture.Print) >= sameShot {
		return false
	} else if x.last.side != picture.Side {
		x.severalSides = true
	}
	x.last, x.lastPrint = entry{picture.Print.signature, picture.Content, picture.Item, x.entries.Len(), picture.Side}, *picture.Print
	x.entries.Add(x.last)
	x.details.Add(x.lastPrint)
	return true
}

// Match is the closest pair of pictures that was found for two items.
type Match struct {
	// First and Second are the numbers of the pictures. First is of the lower side.
	First, Second int
	Likeness      float32
	// Exact says that the files have the same bytes.
	Exact bool
}

func (m Match) rank() float32 {
	if m.Exact {
		return 2
	}
	return m.Likeness
}
