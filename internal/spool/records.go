package spool

import (
	"encoding/binary"
	"sort"
	"sync"
	"sync/atomic"
)

// The least size of a block. That of an index is small, because a lookup reads a whole one.
const (
	listBlockBytes  = 8 << 10
	indexBlockBytes = 3 << 10
)

// records is a sequence of strings in blocks. It is safe for concurrent use.
type records struct {
	blocks []block
	// ends holds the number of records up to the end of each block.
	ends []int
	// recent holds blocks that were read from a file, by the remainder of their number.
	recent   *[recentPages]atomic.Pointer[page]
	allocate sync.Once
}

const recentPages = 31

// page is the text of a block: its records, and then the offset at which each of them ends.
type page struct {
	text       string
	first, end int
}

const offsetBytes = 4

func (r *records) count() int {
	if len(r.ends) == 0 {
		return 0
	}
	return r.ends[len(r.ends)-1]
}

func (r *records) firstOf(block int) int {
	if block == 0 {
		return 0
	}
	return r.ends[block-1]
}

// next returns a record to one who reads in order. The page is the caller's own, and is turned if need be.
func (r *records) next(p *page, position int) string {
	if !p.holds(position) {
		*p = r.read(r.blockOf(position))
	}
	return p.record(position)
}

// at returns a record to one who may come back for its neighbours.
func (r *records) at(position int) string {
	found := r.recall(r.blockOf(position))
	return found.record(position)
}

func (r *records) blockOf(position int) int { return sort.SearchInts(r.ends, position+1) }

func (r *records) read(block int) page {
	return page{r.blocks[block].read(), r.firstOf(block), r.ends[block]}
}

func (p *page) record(position int) string {
	start, offsets := 0, p.text[len(p.text)-offsetBytes*(p.end-position):]
	if position > p.first {
		start = offsetIn(p.text[len(p.text)-len(offsets)-offsetBytes:])
	}
	return p.text[start:offsetIn(offsets)]
}

func offsetIn(text string) int { return int(binary.LittleEndian.Uint32([]byte(text[:offsetBytes]))) }

func (p *page) holds(position int) bool { return p.first <= position && position < p.end }

// recall is read for a block that may be needed again soon.
func (r *records) recall(block int) page {
	if r.blocks[block].file == nil {
		return r.read(block)
	}
	r.allocate.Do(func() { r.recent = new([recentPages]atomic.Pointer[page]) })
	slot := &r.recent[block%recentPages]
	found := slot.Load()
	if found == nil || found.end != r.ends[block] {
		found = new(r.read(block))
		slot.Store(found)
	}
	return *found
}

// recorder writes records. Each is appended to text, and then ended.
type recorder struct {
	store         *Store
	blockBytes    int
	written       *records
	text, offsets []byte
}

func newRecorder(store *Store, blockBytes int) recorder {
	return recorder{store: store, blockBytes: blockBytes, written: &records{}}
}

func (r *recorder) count() int { return r.written.count() + len(r.offsets)/offsetBytes }

func (r *recorder) endRecord() {
	r.offsets = binary.LittleEndian.AppendUint32(r.offsets, uint32(len(r.text)))
	if len(r.text)+len(r.offsets) >= r.blockBytes {
		r.endBlock()
	}
}

func (r *recorder) endBlock() {
	if len(r.offsets) == 0 {
		return
	}
	r.text, r.written.ends = append(r.text, r.offsets...), append(r.written.ends, r.count())
	r.written.blocks = append(r.written.blocks, r.store.put(r.text))
	r.text, r.offsets = r.text[:0], r.offsets[:0]
}

func (r *recorder) finish() *records {
	r.endBlock()
	return r.written
}
