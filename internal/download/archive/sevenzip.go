package archive

import (
	"encoding/binary"
	"io"
	"io/fs"
	"strings"

	"github.com/bodgit/sevenzip"
)

func readSevenZip(volume *io.SectionReader, list *listing) (contents, error) {
	if err := checkSevenZipLength(volume); err != nil {
		return contents{}, err
	}
	reader, err := sevenzip.NewReader(volume, volume.Size())
	if err != nil {
		return contents{}, sevenZipError(err)
	}
	files, solid := reader.File, false
	var last *sevenzip.File // that has content
	for index, file := range files {
		if file.Mode().IsDir() {
			continue
		}
		err := list.add(Member{
			Name: file.Name, Size: int64(file.UncompressedSize), link: file.Mode()&fs.ModeSymlink != 0,
			Mark: int64(file.CRC32), HasCRC: file.CRC32 != 0, index: index,
		})
		if err == nil && last == nil && file.UncompressedSize > 0 {
			// Only an attempt shows that the contents are encrypted.
			err = visitSevenZip(file, func(io.Reader) error { return nil })
		}
		if err != nil {
			return contents{}, err
		}
		if file.UncompressedSize > 0 {
			solid, last = solid || last != nil && last.Stream == file.Stream, file
		}
	}
	if !solid {
		return contents{open: func(m Member) (io.ReadCloser, error) { return files[m.index].Open() }}, nil
	}
	return contents{stream: func(visit func(int, io.Reader) error) error {
		// A reader keeps its decoders for reuse, even one that has failed.
		fresh, err := sevenzip.NewReader(volume, volume.Size())
		if err != nil {
			return err
		}
		for index, file := range fresh.File {
			if err := visitSevenZip(file, func(r io.Reader) error { return visit(index, r) }); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// sevenZipError tells the library's own limits, whose errors it does not export, from damage.
func sevenZipError(err error) error {
	const maxFiles = 1 << 20
	switch text := err.Error(); {
	case strings.Contains(text, "sevenzip: too many") && !strings.Contains(text, "coder"):
		return overLimit("the archive has more than the limit of %d files in one 7z", maxFiles)
	case strings.Contains(text, "sevenzip: header too large"):
		return overLimit("the archive's list of files is longer than the limit for a 7z")
	}
	return err
}

func visitSevenZip(file *sevenzip.File, visit func(io.Reader) error) error {
	r, err := file.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	return visit(r)
}

// checkSevenZipLength tells truncation from damage, by where the first header says that the last one ends.
func checkSevenZipLength(volume *io.SectionReader) error {
	var start struct {
		_            [12]byte
		Offset, Size uint64
		_            uint32
	}
	if err := binary.Read(io.NewSectionReader(volume, 0, volume.Size()), binary.LittleEndian, &start); err != nil {
		return err
	}
	if rest := uint64(volume.Size()) - uint64(binary.Size(start)); start.Offset > rest || start.Size > rest-start.Offset {
		return errTruncated
	}
	return nil
}
