package archive

import (
	"archive/zip"
	"bufio"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"
)

const readBuffer = 128 << 10

func readZip(volume *io.SectionReader, list *listing) (contents, error) {
	directory, entries, err := zipDirectory(volume)
	if err != nil {
		return contents{}, err
	}
	index := 0
	err = eachZipEntry(directory, entries, func(file *zip.FileHeader, offset uint64) error {
		if index++; index > MaxMembers {
			return errTooManyMembers
		}
		return listZipFile(list, file, index, int64(offset))
	})
	return contents{
		open: func(m Member) (io.ReadCloser, error) {
			section, err := zipData(volume, m)
			if err != nil {
				return nil, err
			}
			return inflate(section), nil
		},
		section: func(m Member) (*io.SectionReader, error) { return zipData(volume, m) },
	}, err
}

// zipData returns the bytes that follow a member's local header.
func zipData(volume *io.SectionReader, m Member) (*io.SectionReader, error) {
	header, err := zipRecord(volume, uint64(m.offset), zipLocalMagic, zipLocalSize)
	if err != nil {
		return nil, err
	} else if uint64(m.length) > uint64(volume.Size()) {
		return nil, errZipDirectory
	}
	name, extra := int64(littleEndian.Uint16(header[26:])), int64(littleEndian.Uint16(header[28:]))
	return io.NewSectionReader(volume, m.offset+zipLocalSize+name+extra, m.length), nil
}

func listZipFile(list *listing, file *zip.FileHeader, index int, offset int64) error {
	const encryptedFlag, deflate64 = 1, 9
	switch mode := file.Mode(); {
	case mode.IsDir() || strings.HasSuffix(file.Name, `\`):
		return nil
	case file.Flags&encryptedFlag != 0:
		return errEncrypted
	case mode&fs.ModeSymlink != 0:
		return list.add(Member{Name: file.Name, index: index, link: true})
	case file.Method == deflate64:
		return unsupported("the archive uses Deflate64 compression, which is not supported")
	case file.Method != zip.Store && file.Method != zip.Deflate:
		return unsupported("the archive uses compression method %d, which is not supported", file.Method)
	}
	return list.add(Member{
		Name: file.Name, Size: int64(file.UncompressedSize64), Mark: int64(file.CRC32), HasCRC: true,
		stored: file.Method == zip.Store, index: index, offset: offset, length: int64(file.CompressedSize64),
	})
}

type inflater struct {
	input   *bufio.Reader
	decoder io.ReadCloser
}

var inflaters = sync.Pool{New: func() any {
	input := bufio.NewReaderSize(nil, readBuffer)
	return &inflater{input, flate.NewReader(input)}
}}

// inflating is one use of a pooled inflater.
type inflating struct{ *inflater }

func inflate(packed io.Reader) io.ReadCloser {
	i := inflaters.Get().(*inflater)
	i.input.Reset(packed)
	_ = i.decoder.(flate.Resetter).Reset(i.input, nil) // it cannot fail
	return &inflating{i}
}

func (i *inflating) Read(p []byte) (int, error) { return i.decoder.Read(p) }

func (i *inflating) Close() error {
	if i.inflater != nil {
		inflaters.Put(i.inflater)
		i.inflater = nil
	}
	return nil
}
