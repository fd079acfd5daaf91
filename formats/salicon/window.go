package salicon

import (
	"context"
	"errors"
	"io"

	"github.com/salpack/salpack/internal/fault"
)

// window moves through a file that is too large to hold.
type window struct {
	ctx    context.Context
	file   io.ReaderAt
	cursor cursor
	offset int64 // of the cursor's bytes in the file
	ended  bool
}

// moveTo drops the bytes at hand, and reads those from an offset on.
func (w *window) moveTo(offset int64) error {
	w.cursor.data, w.offset = w.cursor.data[:0], offset
	return w.refill(0)
}

func (w *window) position() int64 { return w.offset + int64(w.cursor.at) }

// step runs parse, from the same place again if it runs out of bytes. What parse read is valid until the next step.
func (w *window) step(parse func(*cursor)) error {
	for {
		start := w.cursor.at
		if parse(&w.cursor); w.cursor.err != errShort || w.ended {
			return w.cursor.problem(w.offset)
		}
		if err := w.refill(start); err != nil {
			return err
		}
	}
}

func (w *window) refill(from int) error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	buffer, kept := w.cursor.data[:cap(w.cursor.data)], w.cursor.data[from:]
	w.offset += int64(from)
	if len(kept) >= maxRecordBytes {
		return fault.Dataf(fault.OverLimit, "a value of the JSON is longer than %d MiB", maxRecordBytes>>20).At("byte %d", w.offset)
	}
	if len(kept) == len(buffer) {
		buffer = make([]byte, 2*len(kept))
	}
	n := copy(buffer, kept)
	read, err := w.file.ReadAt(buffer[n:], w.offset+int64(n))
	w.cursor, w.ended = cursor{data: buffer[:n+read]}, errors.Is(err, io.EOF)
	if w.ended {
		return nil
	}
	return err
}

// members calls member for each one of an array or object.
func (w *window) members(opening, closing byte, member func() error) error {
	err := w.step(func(c *cursor) { c.expect(opening) })
	for first := true; err == nil; first = false {
		var more bool
		if err = w.step(func(c *cursor) { more = c.more(first, closing) }); !more {
			break
		}
		err = member()
	}
	return err
}

// finish refuses anything but white space in the rest of the file.
func (w *window) finish() error {
	for {
		if w.cursor.peek(); w.cursor.err == nil {
			w.cursor.expected("the end of the file")
			return w.cursor.problem(w.offset)
		}
		if w.ended {
			return nil
		}
		if err := w.refill(w.cursor.at); err != nil {
			return err
		}
	}
}
