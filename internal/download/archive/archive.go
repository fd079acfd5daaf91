// Package archive reads the members of zip, rar, 7z, tar and tar.gz archives in
// any order, from many goroutines. No member's name ever reaches the disk.
package archive

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/salpack/salpack/internal/download/scratch"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/pulse"
	"go4.org/readerutil"
)

// Volume is one file of an archive.
type Volume interface {
	io.ReaderAt
	Size() int64
}

// Archive is an open archive.
type Archive struct {
	// Top holds the files, without litter.
	Top *Folder

	contents contents
	unpacked *unpacker // set if the members can only be read in order
	checks   checks
	quota    *quota
	stop     context.CancelFunc
}

// contents is what a format gives: a way to open one member, or to go through all.
type contents struct {
	open func(Member) (io.ReadCloser, error)
	// section returns the bytes of a stored member.
	section func(Member) (*io.SectionReader, error)
	// stream visits the members in the order of the archive.
	stream func(visit func(index int, r io.Reader) error) error
}

// Open lists an archive, given a volume for each of the set's files, and the
// archive that holds them if there is one. The context covers every later read.
func Open(ctx context.Context, set Set, volumes []Volume, outer *Archive, space *scratch.Space) (*Archive, error) {
	if err := set.check(); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	parts := make([]readerutil.SizeReaderAt, len(volumes))
	for i, volume := range volumes {
		parts[i] = watchedVolume{volume, ctx}
	}
	a := &Archive{quota: newQuota(join(parts...).Size()), stop: stop}
	if outer != nil {
		a.quota = outer.quota
	}
	list := newListing(a.quota)
	err := guard(func() (err error) {
		if a.contents, err = readAnyFormat(set, parts, list); err != nil {
			return err
		}
		return list.finish()
	})
	if err != nil {
		stop()
		a.quota.refund(list)
		if err == error(errTruncated) && set.scheme == cutInBytes {
			err = fault.Dataf(MissingVolume, "the volume after %s is missing, or a volume is truncated", set.Files[len(set.Files)-1])
		}
		return nil, err
	}
	if a.Top = list.top; a.contents.stream != nil {
		a.unpacked = newUnpacker(a.contents, a.Top, space)
	}
	return a, nil
}

// Close stops any unpacking and frees its space. The volumes are the caller's to close.
func (a *Archive) Close() {
	a.stop()
	if a.unpacked != nil {
		a.unpacked.close()
	}
}

// readAnyFormat goes by content, since a download's extension can be wrong.
func readAnyFormat(set Set, parts []readerutil.SizeReaderAt, list *listing) (contents, error) {
	const tarMagicAt = 257
	all := join(parts...)
	head := make([]byte, tarMagicAt+5)
	n, err := all.ReadAt(head, 0)
	if err != nil && err != io.EOF {
		return contents{}, err
	}
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch name := strings.ToLower(set.Files[0]); {
	case string(head[tarMagicAt:]) == "ustar":
		return readTar(all, false, list)
	case starts("Rar!") && set.scheme == cutInBytes:
		return readRar(set.Files[len(set.Files)-1:], []readerutil.SizeReaderAt{all}, list)
	case starts("Rar!"):
		return readRar(set.Files, parts, list)
	case starts("PK"):
		return readZip(all, list)
	case starts("7z\xbc\xaf"):
		return readSevenZip(all, list)
	case starts("\x1f\x8b"):
		return readTar(all, true, list)
	case n < len("Rar!"):
		return contents{}, errTruncated
	case bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")):
		return contents{}, fault.Dataf(fault.Unreadable, "it is a web page, not an archive")
	case strings.HasSuffix(name, ".tar"): // the oldest kind has no magic
		return readTar(all, false, list)
	}
	return contents{}, fault.Dataf(fault.Unreadable, "it is not a zip, rar, 7z, tar or tar.gz archive")
}

func join(parts ...readerutil.SizeReaderAt) *io.SectionReader {
	all := parts[0]
	if len(parts) > 1 {
		all = readerutil.NewMultiReaderAt(parts...)
	}
	return io.NewSectionReader(all, 0, all.Size())
}

// watchedVolume stops at the end of a context, and marks its errors so that they do not pass for damage.
type watchedVolume struct {
	Volume
	ctx context.Context
}

func (v watchedVolume) ReadAt(p []byte, offset int64) (n int, err error) {
	if err = v.ctx.Err(); err == nil {
		n, err = v.Volume.ReadAt(p, offset)
		pulse.Beat(v.ctx)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = fault.Describe(err)
	}
	return n, err
}
