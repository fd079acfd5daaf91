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

// entry is a kept picture.
type entry struct {
	Print
	content, item uint64
	number, side  int
}

// codeKeys codes what is needed to find an entry's buckets.
func codeKeys(c *spool.Coder, e *entry) {
	spool.Number(c, &e.side)
	spool.Word(c, &e.content)
	for index := range e.signature {
		spool.Word(c, &e.signature[index])
	}
}

func codeEntry(c *spool.Coder, e *entry) {
	codeKeys(c, e)
	spool.Number(c, &e.number)
	spool.Word(c, &e.item)
	spool.Array(c, e.detail[:])
	length := float64(e.length)
	spool.Float(c, &length)
	e.length = float32(length)
}

// Index holds pictures, most of them in scratch space. Its zero value is ready.
type Index struct {
	// keys is the quicker to read.
	keys, entries *spool.Writer[entry]
	last          entry
	severalSides  bool
}

// Add keeps a picture, and reports whether it did: a frame that looks like the last kept one of its clip is not needed.
// Kept pictures are numbered from 0. None may be added after Matches.
func (x *Index) Add(picture Picture) bool {
	if x.entries == nil {
		x.keys, x.entries = spool.NewWriter(codeKeys), spool.NewWriter(codeEntry)
	} else if x.last.item == picture.Item && x.last.Likeness(picture.Print) >= sameShot {
		return false
	} else if x.last.side != picture.Side {
		x.severalSides = true
	}
	x.last = entry{*picture.Print, picture.Content, picture.Item, x.entries.Len(), picture.Side}
	x.keys.Add(x.last)
	x.entries.Add(x.last)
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
