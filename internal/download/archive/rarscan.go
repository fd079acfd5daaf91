package archive

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"

	"github.com/nwaples/rardecode/v2"
	"go4.org/readerutil"
)

// rarLayout says where the files of one rar volume lie.
type rarLayout struct {
	volume readerutil.SizeReaderAt
	bounds []int64 // the start of each file's header, and last the end of the last file's data
	old    bool    // before RAR 5
}

func (l rarLayout) files() int { return max(0, len(l.bounds)-1) }

// excerpts returns a function that makes an archive of only the files between two bounds.
func (l rarLayout) excerpts() func(from, to int64) []readerutil.SizeReaderAt {
	span := func(from, to int64) readerutil.SizeReaderAt { return io.NewSectionReader(l.volume, from, to-from) }
	head, tail, volume := span(0, l.bounds[0]), span(l.bounds[l.files()], l.volume.Size()), l.volume
	return func(from, to int64) []readerutil.SizeReaderAt {
		return []readerutil.SizeReaderAt{join(head, io.NewSectionReader(volume, from, to-from), tail)}
	}
}

type rarBlock struct {
	size              int64 // of header and data
	isFile, isEnd     bool
	hidesLaterHeaders bool
}

// scanRar steps from block to block. It reads only their lengths and kinds, and leaves the rest to rardecode.
func scanRar(volume readerutil.SizeReaderAt, maxFiles int) (rarLayout, error) {
	const oldMagic, newMagic = "Rar!\x1a\x07\x00", "Rar!\x1a\x07\x01\x00"
	var head [48]byte
	readHead := func(offset int64) error {
		clear(head[:])
		if _, err := volume.ReadAt(head[:min(int64(len(head)), volume.Size()-offset)], offset); err != io.EOF {
			return err
		}
		return nil
	}
	if err := readHead(0); err != nil {
		return rarLayout{}, err
	}
	layout := rarLayout{volume: volume, old: bytes.HasPrefix(head[:], []byte(oldMagic))}
	offset, parse := int64(len(newMagic)), parseRar5Block
	if layout.old {
		offset, parse = int64(len(oldMagic)), parseOldRarBlock
	}
	for offset < volume.Size() {
		if err := readHead(offset); err != nil {
			return layout, err
		}
		block := parse(head[:])
		switch {
		case block.hidesLaterHeaders:
			return layout, errEncrypted
		case volume.Size()-offset < smallestRarBlock || block.size > volume.Size()-offset:
			return layout, errTruncated
		case block.size < smallestRarBlock:
			return layout, rardecode.ErrCorruptBlockHeader
		case block.isEnd:
			return layout, nil
		case block.isFile && layout.files() == maxFiles:
			return layout, errTooManyMembers
		case block.isFile:
			layout.bounds = append(layout.bounds[:layout.files()], offset, offset+block.size)
		}
		offset += block.size
	}
	if !layout.old || layout.files() == 0 { // only old archives may lack an end mark
		return layout, errTruncated
	}
	return layout, nil
}

const smallestRarBlock = 7

func parseOldRarBlock(head []byte) rarBlock {
	const (
		main, file, service, end              = 0x73, 0x74, 0x7a, 0x7b
		encryptedFlag, largeFlag, hasDataFlag = 0x80, 0x100, 0x8000
	)
	le := binary.LittleEndian
	kind, flags := head[2], le.Uint16(head[3:])
	size := int64(le.Uint16(head[5:]))
	if flags&hasDataFlag != 0 {
		size += int64(le.Uint32(head[7:]))
	}
	if (kind == file || kind == service) && flags&largeFlag != 0 {
		size += int64(le.Uint32(head[32:])) << 32
	}
	return rarBlock{size, kind == file, kind == end, kind == main && flags&encryptedFlag != 0}
}

func parseRar5Block(head []byte) rarBlock {
	const (
		file, encryption, end     = 2, 4, 5
		hasExtraFlag, hasDataFlag = 1, 2
	)
	at := crc32.Size
	next := func() int64 {
		value, n := binary.Uvarint(head[at:])
		at += max(n, 0)
		return int64(min(value, math.MaxInt64/4))
	}
	size := next()
	size += int64(at)
	kind, flags := next(), next()
	if flags&hasExtraFlag != 0 {
		next()
	}
	if flags&hasDataFlag != 0 {
		size += next()
	}
	return rarBlock{size, kind == file, kind == end, kind == encryption}
}
