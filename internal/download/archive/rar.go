package archive

import (
	"errors"
	"io"
	"io/fs"
	"sync/atomic"

	"github.com/nwaples/rardecode/v2"
	"go4.org/readerutil"
)

// rarBatch is how many headers rardecode is given at a time. It keeps some 700
// bytes for each, and an archive of frames can have more than a million.
const rarBatch = 4096

func readRar(names []string, parts []readerutil.SizeReaderAt, list *listing) (contents, error) {
	var layout rarLayout
	entries := 0
	for _, part := range parts {
		var err error
		if layout, err = scanRar(part, MaxMembers-entries); err != nil {
			return contents{}, err
		}
		entries += layout.files()
	}
	r := &rar{names: names, list: list, wallClock: layout.old}
	var c contents
	var err error
	if len(parts) == 1 && entries > 0 {
		c, err = r.readInBatches(layout)
	} else {
		c, err = r.readVolumes(parts)
	}
	if r.solid {
		c = contents{stream: func(visit func(int, io.Reader) error) error { return r.stream(parts, visit) }}
	}
	return c, rarError(err)
}

type rar struct {
	names   []string
	list    *listing
	entries int
	solid   bool
	// Before RAR 5, times are those of a wall clock, which rardecode reads in this machine's zone.
	wallClock bool
}

func (r *rar) readVolumes(parts []readerutil.SizeReaderAt) (contents, error) {
	files, err := r.listMore(parts, nil)
	return contents{open: func(m Member) (io.ReadCloser, error) {
		reader, err := files[m.index].Open()
		return reader, rarError(err)
	}}, err
}

func (r *rar) readInBatches(layout rarLayout) (contents, error) {
	excerpt := layout.excerpts()
	for from := 0; from < layout.files(); from += rarBatch {
		to := min(from+rarBatch, layout.files())
		if _, err := r.listMore(excerpt(layout.bounds[from], layout.bounds[to]), layout.bounds[from:to+1]); err != nil {
			return contents{}, err
		}
		if r.entries != to {
			return contents{}, rardecode.ErrInvalidFileBlock
		}
	}
	return contents{open: func(m Member) (io.ReadCloser, error) {
		reader, err := rardecode.OpenReader(firstRarVolume, r.volumes(excerpt(m.offset, m.offset+m.length)).options()...)
		if err == nil {
			_, err = reader.Next()
		}
		return reader, rarError(err)
	}}, nil
}

// listMore adds the files of an archive, or of an excerpt with its bounds, to the listing.
func (r *rar) listMore(parts []readerutil.SizeReaderAt, bounds []int64) ([]*rardecode.File, error) {
	volumes := r.volumes(parts)
	files, err := rardecode.List(firstRarVolume, volumes.options()...)
	if err != nil {
		return nil, err
	}
	if used := int(volumes.reached.Load()) + 1; used < len(parts) {
		return nil, unsupported("%s is named like one of its volumes, but is not", r.names[used])
	}
	for i, file := range files {
		var offset, length int64
		if i+1 < len(bounds) {
			offset, length = bounds[i], bounds[i+1]-bounds[i]
		}
		if err := r.add(&file.FileHeader, offset, length); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (r *rar) add(file *rardecode.FileHeader, offset, length int64) error {
	index := r.entries
	r.entries, r.solid = index+1, r.solid || file.Solid
	switch {
	case file.IsDir:
		return nil
	case file.Encrypted:
		return errEncrypted
	case file.UnKnownSize:
		return unsupported("the archive does not give the size of %q", file.Name)
	case file.LinkType != rardecode.LinkTypeNone || file.Mode()&fs.ModeSymlink != 0:
		return r.list.addLink(index, file.Name, file.LinkTarget, file.LinkType < rardecode.LinkTypeHardLink)
	}
	modified := file.ModificationTime.Unix()
	if _, zone := file.ModificationTime.Zone(); r.wallClock {
		modified += int64(zone)
	}
	return r.list.add(Member{Name: file.Name, Size: file.UnPackedSize, Mark: modified, index: index, offset: offset, length: length})
}

func (r *rar) stream(parts []readerutil.SizeReaderAt, visit func(int, io.Reader) error) error {
	reader, err := rardecode.OpenReader(firstRarVolume, r.volumes(parts).options()...)
	if err != nil {
		return err
	}
	defer reader.Close()
	for index := range r.entries {
		if _, err := reader.Next(); err != nil {
			return rarError(err)
		}
		if err := visit(index, struct{ io.Reader }{reader}); err != nil {
			return err
		}
	}
	return nil
}

func rarError(err error) error {
	switch {
	case errors.Is(err, rardecode.ErrArchiveEncrypted), errors.Is(err, rardecode.ErrArchivedFileEncrypted):
		return errEncrypted
	case errors.Is(err, rardecode.ErrDictionaryTooLarge):
		return errDictionary
	}
	return err
}

// firstRarVolume is the name from which rardecode counts on, whatever the real ones are.
const firstRarVolume = "x.part1.rar"

// rarVolumes is the folder in which rardecode looks for volumes.
type rarVolumes struct {
	names   []string
	parts   []readerutil.SizeReaderAt
	reached atomic.Int32
}

func (r *rar) volumes(parts []readerutil.SizeReaderAt) *rarVolumes {
	return &rarVolumes{names: r.names, parts: parts}
}

func (v *rarVolumes) options() []rardecode.Option {
	return []rardecode.Option{rardecode.FileSystem(v), rardecode.MaxDictionarySize(MaxDictionary), rardecode.BufferSize(16 << 10)}
}

func (v *rarVolumes) Open(name string) (fs.File, error) {
	parsed, ok := parseName(name)
	if !ok || parsed.number < 0 || parsed.number >= len(v.parts) {
		return nil, absentVolume{missingVolume("after", v.names[len(v.names)-1])}
	}
	v.reached.Store(int32(parsed.number))
	return rarVolume{join(v.parts[parsed.number])}, nil
}

// absentVolume is a fault to the user, and fs.ErrNotExist to rardecode, which
// also looks for one more volume after an old archive that has no end mark.
type absentVolume struct{ error }

func (a absentVolume) Unwrap() []error { return []error{a.error, fs.ErrNotExist} }

type rarVolume struct{ *io.SectionReader }

func (rarVolume) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
func (rarVolume) Close() error               { return nil }
