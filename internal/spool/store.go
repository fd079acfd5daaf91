// Package spool has a list and a sorted index whose memory does not grow with their length,
// because all but their start lies in scratch space.
//
// They stand in for slices and maps, and so have no errors and nothing to close. The
// garbage collector frees their files. What cannot be written stays in memory, and a
// scratch file that cannot be read back is a panic, as a lost page of swap would be a crash.
package spool

import (
	"fmt"
	"os"
	"sync"
	"unsafe"

	"github.com/golang/snappy"

	"github.com/salpack/salpack/internal/download/scratch"
	"github.com/salpack/salpack/internal/pool"
)

// memoryBytes is what a Store keeps in memory, and what a Sorter sorts at once. Tests lower it.
var memoryBytes = 512 << 10

// Store holds the blocks of lists. Its zero value is ready, and it is safe for concurrent use.
type Store struct {
	mutex sync.Mutex
	held  int
	// file is nil until it is needed, and full is true if it cannot be made or take more.
	file *os.File
	full bool
	end  int64
}

// block is either its text, or the place of that in a file, compressed.
type block struct {
	text   string
	file   *os.File
	offset int64
	size   int
}

func (s *Store) put(text []byte) block {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.held+len(text) > memoryBytes && !s.full {
		packed := buffers.Get(snappy.MaxEncodedLen(len(text)))
		defer buffers.Put(packed)
		written, err := s.write(snappy.Encode(packed, text))
		if s.full = err != nil; !s.full {
			return written
		}
	}
	s.held += len(text)
	return block{text: string(text)}
}

func (s *Store) write(packed []byte) (written block, err error) {
	if s.file == nil {
		if s.file, err = scratch.Unnamed(); err != nil {
			return block{}, err
		}
	}
	written = block{file: s.file, offset: s.end, size: len(packed)}
	_, err = s.file.WriteAt(packed, s.end)
	s.end += int64(len(packed))
	return written, err
}

var buffers pool.Pool[byte]

func (b block) read() string {
	if b.file == nil {
		return b.text
	}
	packed := buffers.Get(b.size)
	defer buffers.Put(packed)
	var text []byte
	_, err := b.file.ReadAt(packed, b.offset)
	if err == nil {
		text, err = snappy.Decode(nil, packed)
	}
	if err != nil {
		panic(fmt.Errorf("a scratch file cannot be read back: %w", err))
	}
	return unsafe.String(unsafe.SliceData(text), len(text)) // nothing else refers to it
}
