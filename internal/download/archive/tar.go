package archive

import (
	"archive/tar"
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

func readTar(volume *io.SectionReader, gzipped bool, list *listing) (contents, error) {
	inPlace := !gzipped
	input := io.NewSectionReader(volume, 0, volume.Size())
	err := walkTar(input, gzipped, func(index int, header *tar.Header, _ io.Reader) error {
		if header.Typeflag == tar.TypeGNUSparse || header.PAXRecords["GNU.sparse.major"]+header.PAXRecords["GNU.sparse.size"] != "" {
			inPlace = false // its holes are not in the archive
		}
		switch header.Typeflag {
		case tar.TypeReg, tar.TypeGNUSparse:
			offset, _ := input.Seek(0, io.SeekCurrent)
			return list.add(Member{Name: header.Name, Size: header.Size, Mark: header.ModTime.Unix(), stored: inPlace, index: index, offset: offset})
		case tar.TypeLink, tar.TypeSymlink:
			return list.addLink(index, header.Name, header.Linkname, header.Typeflag == tar.TypeSymlink)
		}
		return list.charge(1, header.Size)
	})
	if inPlace {
		return contents{section: func(m Member) (*io.SectionReader, error) {
			return io.NewSectionReader(volume, m.offset, m.Size), nil
		}}, err
	}
	return contents{stream: func(visit func(int, io.Reader) error) error {
		return walkTar(io.NewSectionReader(volume, 0, volume.Size()), gzipped, func(index int, _ *tar.Header, r io.Reader) error {
			return visit(index, r)
		})
	}}, err
}

func walkTar(volume *io.SectionReader, gzipped bool, visit func(int, *tar.Header, io.Reader) error) error {
	if !gzipped {
		return walkEntries(endless{volume}, visit)
	}
	input, err := gzip.NewReader(bufio.NewReaderSize(volume, readBuffer))
	if err != nil {
		return err
	}
	if err := walkEntries(input, visit); err != nil {
		return err
	}
	// The checksum comes after the padding, and a tape's padding after that.
	const maxPadding = 16 << 20
	if _, err := io.CopyN(io.Discard, input, maxPadding); err != io.EOF && err != gzip.ErrHeader {
		return err
	}
	return nil
}

func walkEntries(input io.Reader, visit func(int, *tar.Header, io.Reader) error) error {
	entries := tar.NewReader(input)
	for index := 0; ; index++ {
		header, err := entries.Next()
		if err == io.EOF {
			return nil
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if err := visit(index, header, entries); err != nil {
			return err
		}
	}
}

// endless makes an error of the file's end, which archive/tar would take for the archive's own end mark.
type endless struct{ io.ReadSeeker }

func (e endless) Read(p []byte) (int, error) {
	n, err := e.ReadSeeker.Read(p)
	if n == 0 && err == io.EOF {
		err = errTruncated
	}
	return n, err
}
