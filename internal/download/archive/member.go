package archive

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io"

	"github.com/salpack/salpack/internal/cache"
	"github.com/salpack/salpack/internal/spool"
)

// Member is a file in an archive.
type Member struct {
	// Name is the last element of its path.
	Name string
	Size int64
	// Mark is the CRC-32 if HasCRC, else the time of modification in seconds.
	Mark   int64
	HasCRC bool

	link           bool  // to something that is not a file of the archive
	stored         bool  // without compression
	index          int   // in the order of the archive
	offset, length int64 // where it lies, as its format counts
}

// codeMember leaves out the name, which is in a member's key.
func codeMember(c *spool.Coder, m *Member) {
	for _, number := range [...]*int64{&m.Size, &m.Mark, &m.offset, &m.length} {
		spool.Number(c, number)
	}
	for _, flag := range [...]*bool{&m.HasCRC, &m.link, &m.stored} {
		spool.Flag(c, flag)
	}
	spool.Number(c, &m.index)
}

// Compare orders members as the archive holds them.
func (m Member) Compare(other Member) int { return cmp.Compare(m.index, other.index) }

// Open reads a member. The last bytes come only if the checksum is right. The
// reader is also an io.ReaderAt if the member is stored plainly or was unpacked.
func (a *Archive) Open(m Member) (io.ReadCloser, error) {
	section, err := a.Section(m)
	switch {
	case err != nil:
		return nil, err
	case section != nil && a.unpacked != nil: // checked on its way to scratch space
		return &plainMember{newChecked(io.NopCloser(section), Member{Size: m.Size}), section, nil}, nil
	case section != nil:
		return &plainMember{newChecked(io.NopCloser(section), m), section, &a.checks}, nil
	}
	var r io.ReadCloser
	err = guard(func() (err error) {
		r, err = a.contents.open(m)
		return err
	})
	if err != nil {
		return nil, err
	}
	return newChecked(r, m), nil
}

// Section returns a member's bytes for random access, or nil if it must be
// decompressed. It checks no checksum, and so suits an archive within an archive.
func (a *Archive) Section(m Member) (*io.SectionReader, error) {
	switch {
	case m.link:
		return nil, unsupported("it is a link that cannot be followed within the archive")
	case a.unpacked != nil:
		return a.unpacked.await(m)
	case !m.stored:
		return nil, nil
	}
	section, err := a.contents.section(m)
	return section, explain(err)
}

// checked holds a decoder to the size and checksum of its member.
type checked struct {
	decoder io.ReadCloser
	member  Member
	left    int64
	crc     uint32
	err     error
}

func newChecked(decoder io.ReadCloser, m Member) *checked {
	return &checked{decoder: decoder, member: m, left: m.Size}
}

func (c *checked) Read(p []byte) (n int, err error) {
	if c.err != nil || len(p) == 0 { // rardecode never returns from an empty read
		return 0, c.err
	}
	c.err = guard(func() (err error) {
		if c.left > 0 {
			n, err = c.decoder.Read(p[:min(int64(len(p)), c.left)])
		}
		if c.left -= int64(n); c.member.HasCRC {
			c.crc = crc32.Update(c.crc, crc32.IEEETable, p[:n])
		}
		if c.left == 0 && (err == nil || err == io.EOF) {
			return c.checkEnd()
		}
		return err
	})
	if c.err != nil {
		return 0, c.err
	}
	if c.left == 0 {
		c.err = io.EOF
	}
	return n, c.err
}

func (c *checked) checkEnd() error {
	// Some decoders check their own sum when asked for more.
	switch _, err := io.ReadFull(c.decoder, make([]byte, 1)); {
	case err == nil:
		return errors.New("a file is longer than its header says")
	case err != io.EOF:
		return err
	case c.member.HasCRC && int64(c.crc) != c.member.Mark:
		return errChecksum
	}
	return nil
}

func (c *checked) Close() error {
	c.err = io.ErrClosedPipe
	return guard(c.decoder.Close)
}

// plainMember reads all of itself once before the first random read, to check its sum.
type plainMember struct {
	*checked
	section *io.SectionReader
	checks  *checks
}

func (p *plainMember) ReadAt(buffer []byte, offset int64) (int, error) {
	if p.member.HasCRC {
		if err := p.checks.once(p.member, p.section); err != nil {
			return 0, err
		}
	}
	return p.section.ReadAt(buffer, offset)
}

// checks remembers which members have been checked for random access.
type checks struct{ byIndex cache.Once[int, struct{}] }

func (c *checks) once(m Member, section *io.SectionReader) error {
	return c.byIndex.Check(m.index, func() error {
		_, err := io.Copy(io.Discard, newChecked(io.NopCloser(io.NewSectionReader(section, 0, m.Size)), m))
		return err
	})
}
