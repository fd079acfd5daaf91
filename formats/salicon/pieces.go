package salicon

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/internal/pool"
)

// run is neighbouring annotations of one picture.
type run struct{ imageID, start, end int64 }

// piece is the annotations that begin from start up to limit.
type piece struct {
	start, limit int64
	runs         []run
	// next is where the annotation after them begins or, if they are the last, what follows their list.
	next int64
	last bool
	err  error
}

// errListEnded stops the scan of pieces that lie beyond the annotations.
var errListEnded = errors.New("the list has ended")

// scanAnnotations reads the list that is nearly all of a file, on several cores. A core guesses that its piece
// starts at the first brace. That holds if the piece before ends just there, and otherwise it is scanned again.
func (s scanner) scanAnnotations(w *window, x *index) error {
	if x.places != nil {
		return fault.Dataf(fault.Unreadable, `not SALICON's JSON: it has "annotations" twice`).At("byte %d", w.position())
	}
	x.places = map[int64]*place{}
	var filled bool
	if err := w.step(func(c *cursor) { c.expect('['); filled = c.more(true, ']') }); err != nil || !filled {
		return err
	}
	first := w.position()
	if _, err := w.annotations(func(a annotation, _ run) bool { return x.probe.look(a) }); err != nil {
		return err
	}
	next := first
	err := ordered.Map(w.ctx, ordered.NewCores(s.cores), func(ctx context.Context, submit func(func() piece) bool) {
		for from, size := first, int64(s.pieceBytes); from <= s.file.Size(); from += size {
			if !submit(func() piece { return s.scanPiece(ctx, from, from+size, true) }) {
				return
			}
		}
	}, func(p piece) error {
		if next >= p.limit {
			return nil
		}
		if p.start != next {
			p = s.scanPiece(w.ctx, next, p.limit, false)
		}
		for _, r := range p.runs {
			if err := x.add(r); err != nil {
				return err
			}
		}
		if next = p.next; p.err == nil && p.last {
			return errListEnded
		}
		return p.err
	})
	if err != errListEnded {
		return err
	}
	return w.moveTo(next)
}

func (s scanner) scanPiece(ctx context.Context, from, limit int64, guess bool) piece {
	buffer := pool.Bytes.Get(s.windowBytes)
	defer pool.Bytes.Put(buffer)
	w, p := &window{ctx: ctx, file: s.file, cursor: cursor{data: slices.Clip(buffer)}}, piece{start: from, limit: limit}
	if p.err = w.moveTo(from); p.err != nil {
		return p
	}
	if guess {
		w.cursor.at = max(bytes.IndexByte(w.cursor.data, '{'), 0)
		p.start = w.position()
	}
	p.last, p.err = w.annotations(func(_ annotation, r run) bool {
		if count := len(p.runs); count > 0 && p.runs[count-1].imageID == r.imageID {
			p.runs[count-1].end = r.end
		} else {
			p.runs = append(p.runs, r)
		}
		return w.position() < limit
	})
	p.next = w.position()
	return p
}

// annotations visits those from the window's position on, until visit returns false, and reports whether their list has ended.
func (w *window) annotations(visit func(annotation, run) bool) (ended bool, err error) {
	for {
		var a annotation
		var r run
		err = w.step(func(c *cursor) {
			r.start = w.position()
			a = c.annotation()
			r.imageID, r.end = a.imageID, w.position()
			ended = !c.more(false, ']')
			c.peek()
		})
		if err != nil || !visit(a, r) || ended {
			return ended, err
		}
	}
}
