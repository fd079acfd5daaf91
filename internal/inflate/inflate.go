// Package inflate unpacks zlib streams whose size is known, as MAT files and PNG photographs hold them.
package inflate

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"

	"github.com/salpack/salpack/internal/fault"
)

// MaxRatio is the most that deflate can expand.
const MaxRatio = 1032

var readers sync.Pool

// Sized unpacks the first head bytes, learns from size how long the whole is,
// and returns the whole. It allocates no more than packed could hold.
func Sized(packed []byte, head int, size func(head []byte) (int, error)) ([]byte, error) {
	stream, err := open(packed)
	if err != nil {
		return nil, damaged(err)
	}
	defer readers.Put(stream)
	start := make([]byte, head)
	if _, err := io.ReadFull(stream, start); err != nil {
		return nil, damaged(err)
	}
	n, err := size(start)
	if err != nil {
		return nil, err
	}
	if n/MaxRatio > len(packed) {
		return nil, damaged(io.ErrUnexpectedEOF)
	}
	whole := make([]byte, n)
	if _, err := io.ReadFull(stream, whole[copy(whole, start):]); err != nil {
		return nil, damaged(err)
	}
	return whole, Finish(stream)
}

// Into fills whole with all that a stream holds.
func Into(whole, packed []byte) error {
	stream, err := open(packed)
	if err != nil {
		return damaged(err)
	}
	defer readers.Put(stream)
	if _, err := io.ReadFull(stream, whole); err != nil {
		return damaged(err)
	}
	return finish(stream, 0)
}

// Finish reads past any padding to the end of a zlib stream, where its checksum is compared.
func Finish(stream io.Reader) error { return finish(stream, 7) }

func finish(stream io.Reader, padding int64) error {
	if _, err := io.CopyN(io.Discard, stream, padding+1); !errors.Is(err, io.EOF) {
		return damaged(cmp.Or(err, errors.New("it is longer than stated")))
	}
	return nil
}

func open(packed []byte) (io.Reader, error) {
	if used, ok := readers.Get().(io.Reader); ok {
		return used, used.(zlib.Resetter).Reset(bytes.NewReader(packed), nil)
	}
	return zlib.NewReader(bytes.NewReader(packed))
}

func damaged(cause error) error {
	return fault.Dataf(fault.Unreadable, "damaged compressed data: %v", cause)
}
