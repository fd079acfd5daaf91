package archive

import (
	"bufio"
	"io"
	"sync"

	"github.com/salpack/salpack/internal/download/scratch"
	"github.com/salpack/salpack/internal/fault"
)

// unpacker writes the members of a solid archive, end to end, into one scratch
// file. It starts on first need, and a reader waits only for its own member.
type unpacker struct {
	stream func(visit func(index int, r io.Reader) error) error
	space  *scratch.Space
	slots  []slot // by index
	total  int64

	mu       sync.Mutex
	progress sync.Cond
	file     *scratch.File
	ready    int64 // bytes in the file that have been checked
	running  bool
	err      error
}

// slot is a member's place in the scratch file, and what it is checked against.
type slot struct {
	offset, size int64
	crc          uint32
	hasCRC       bool
}

func newUnpacker(c contents, top *Folder, space *scratch.Space) *unpacker {
	u := &unpacker{stream: c.stream, space: space}
	u.progress.L = &u.mu
	for _, folder := range top.Walk() {
		for m := range folder.Files() {
			u.slots = append(u.slots, make([]slot, max(0, m.index+1-len(u.slots)))...)
			u.slots[m.index] = slot{size: m.Size, crc: uint32(m.Mark), hasCRC: m.HasCRC}
		}
	}
	for index := range u.slots {
		u.slots[index].offset = u.total
		u.total += u.slots[index].size
	}
	return u
}

func (u *unpacker) await(m Member) (*io.SectionReader, error) {
	offset := u.slots[m.index].offset
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.file == nil {
		file, err := u.space.Create("", u.total)
		if err != nil {
			return nil, err
		}
		u.file = file
	}
	// After a failure of the machine or the network, a later call goes on from where it stopped.
	if u.ready < offset+m.Size && !u.running && (u.err == nil || fault.KindOf(u.err) != fault.Data) {
		u.running, u.err = true, nil
		go u.run()
	}
	for u.ready < offset+m.Size {
		if !u.running {
			return nil, u.err
		}
		u.progress.Wait()
	}
	return io.NewSectionReader(u.file, offset, m.Size), nil
}

func (u *unpacker) run() {
	start := u.ready // only this goroutine changes it
	out := bufio.NewWriterSize(io.NewOffsetWriter(u.file, start), readBuffer)
	end := start
	err := guard(func() error {
		return u.stream(func(index int, r io.Reader) error {
			// A solid decoder must go through the members that nobody wants, too.
			if index >= len(u.slots) || u.slots[index].size == 0 || u.slots[index].offset < start {
				_, err := io.Copy(io.Discard, r)
				return err
			}
			s := u.slots[index]
			if _, err := out.ReadFrom(newChecked(io.NopCloser(r), Member{Size: s.size, Mark: int64(s.crc), HasCRC: s.hasCRC})); err != nil {
				return err
			}
			if err := out.Flush(); err != nil {
				return err
			}
			end = s.offset + s.size
			u.report(func() { u.ready = end })
			return nil
		})
	})
	if err == nil && end < u.total {
		err = errTruncated
	}
	u.report(func() { u.running, u.err = false, err })
}

func (u *unpacker) report(change func()) {
	u.mu.Lock()
	defer u.mu.Unlock()
	change()
	u.progress.Broadcast()
}

func (u *unpacker) close() {
	u.mu.Lock()
	defer u.mu.Unlock()
	for u.running {
		u.progress.Wait()
	}
	if u.file != nil {
		u.file.Close()
	}
}
