package archive

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// archive/zip and klauspost's copy of it hold some 280 bytes for each of a dataset's million files, and load them all before
// a limit can be checked. So the directory is read here, one entry at a time.
// The records are those of section 4.3 of PKWARE's APPNOTE.
const (
	zipLocalMagic, zipLocalSize     = "PK\x03\x04", 30
	zipEntryMagic, zipEntrySize     = "PK\x01\x02", 46
	zipEndMagic, zipEndSize         = "PK\x05\x06", 22
	zipLocatorMagic, zipLocatorSize = "PK\x06\x07", 20
	zipEnd64Magic, zipEnd64Size     = "PK\x06\x06", 56
)

var (
	errZipDirectory = errors.New("its directory is not valid")
	littleEndian    = binary.LittleEndian
)

// zipDirectory returns the directory of a zip, and the number of its entries, of which some programs write only the low 16 bits.
func zipDirectory(volume *io.SectionReader) (_ *io.SectionReader, entries uint64, err error) {
	tail := make([]byte, min(volume.Size(), zipLocatorSize+zipEndSize+math.MaxUint16))
	if _, err := volume.ReadAt(tail, volume.Size()-int64(len(tail))); err != nil && err != io.EOF {
		return nil, 0, err
	}
	at := bytes.LastIndex(tail[:max(0, len(tail)-zipEndSize+len(zipEndMagic))], []byte(zipEndMagic))
	if at < 0 {
		return nil, 0, errTruncated // it starts as a zip, and the directory is at the end
	}
	end := tail[at:]
	entries = uint64(littleEndian.Uint16(end[10:]))
	size, offset := uint64(littleEndian.Uint32(end[12:])), uint64(littleEndian.Uint32(end[16:]))
	if at >= zipLocatorSize && bytes.HasPrefix(tail[at-zipLocatorSize:], []byte(zipLocatorMagic)) {
		if end, err = zipRecord(volume, littleEndian.Uint64(tail[at-zipLocatorSize+8:]), zipEnd64Magic, zipEnd64Size); err != nil {
			return nil, 0, err
		}
		entries, size, offset = littleEndian.Uint64(end[32:]), littleEndian.Uint64(end[40:]), littleEndian.Uint64(end[48:])
	}
	if entries > MaxMembers {
		return nil, 0, errTooManyMembers
	}
	if whole := uint64(volume.Size()); offset > whole || size > whole-offset {
		return nil, 0, errTruncated
	}
	return io.NewSectionReader(volume, int64(offset), int64(size)), entries, nil
}

func zipRecord(volume *io.SectionReader, offset uint64, magic string, size int) ([]byte, error) {
	record := make([]byte, size)
	if _, err := volume.ReadAt(record, int64(offset)); err != nil && err != io.EOF {
		return nil, err
	} else if err != nil || !bytes.HasPrefix(record, []byte(magic)) {
		return nil, errZipDirectory
	}
	return record, nil
}

// eachZipEntry visits the header of each entry, which it reuses, and the offset of its local header.
func eachZipEntry(directory io.Reader, left uint64, visit func(header *zip.FileHeader, offset uint64) error) error {
	r := bufio.NewReaderSize(directory, zipEntrySize+3*math.MaxUint16)
	var header zip.FileHeader
	for ; ; left-- {
		entry, err := r.Peek(zipEntrySize)
		if err != nil && err != io.EOF {
			return err
		} else if err != nil || !bytes.HasPrefix(entry, []byte(zipEntryMagic)) {
			break
		}
		nameEnd := zipEntrySize + int(littleEndian.Uint16(entry[28:]))
		extraEnd := nameEnd + int(littleEndian.Uint16(entry[30:]))
		if entry, err = r.Peek(extraEnd + int(littleEndian.Uint16(entry[32:]))); err == io.EOF {
			return errZipDirectory
		} else if err != nil {
			return err
		}
		header = zip.FileHeader{
			Name:           string(entry[zipEntrySize:nameEnd]),
			CreatorVersion: littleEndian.Uint16(entry[4:]), ExternalAttrs: littleEndian.Uint32(entry[38:]),
			Flags: littleEndian.Uint16(entry[8:]), Method: littleEndian.Uint16(entry[10:]), CRC32: littleEndian.Uint32(entry[16:]),
			CompressedSize64: uint64(littleEndian.Uint32(entry[20:])), UncompressedSize64: uint64(littleEndian.Uint32(entry[24:])),
		}
		offset := uint64(littleEndian.Uint32(entry[42:]))
		widen(entry[nameEnd:extraEnd], &header.UncompressedSize64, &header.CompressedSize64, &offset)
		if err := visit(&header, offset); err != nil {
			return err
		}
		_, _ = r.Discard(len(entry)) // it is in the buffer
	}
	if uint16(left) != 0 {
		return errZipDirectory
	}
	return nil
}

// widen replaces each number that did not fit in 32 bits by the next in the ZIP64 field among the extra ones.
func widen(extra []byte, numbers ...*uint64) {
	const zip64Tag = 1
	for len(extra) >= 4 {
		tag, end := littleEndian.Uint16(extra), min(4+int(littleEndian.Uint16(extra[2:])), len(extra))
		field := extra[4:end]
		for _, number := range numbers {
			if tag == zip64Tag && *number == math.MaxUint32 && len(field) >= 8 {
				*number, field = littleEndian.Uint64(field), field[8:]
			}
		}
		extra = extra[end:]
	}
}
