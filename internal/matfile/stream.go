package matfile

import (
	"bytes"
	"cmp"
	"io"
	"strconv"

	"github.com/klauspost/compress/zlib"

	"github.com/salpack/salpack/internal/inflate"
)

// The most that EachCell unpacks from one file, and from one cell.
const (
	MaxStreamedBytes = 8 << 30
	MaxCellBytes     = 64 << 20
)

// EachCell visits the cells of each variable that is a cell array. Of a level 5
// file it holds one cell at a time, so the file may unpack to more than Read
// allows. A cell is valid until visit returns.
func EachCell(data []byte, visit func(variable string, cell Value) error) error {
	order, version, err := readHeader(data)
	if err != nil {
		return err
	}
	if version != level5 {
		return eachCellOfWhole(data, visit)
	}
	s := cellStream{level5Reader: level5Reader{newBudget(len(data)), order}, visit: visit}
	for top := (elements{order: order, rest: data[headerSize:]}); len(top.rest) > 0 && s.err == nil; {
		whole := top.rest
		kind, content := top.next()
		s.from, s.err = bytes.NewReader(whole), top.err
		if kind == miCompressed {
			if s.from, err = zlib.NewReader(bytes.NewReader(content)); err != nil {
				return damaged("%v", err)
			}
		}
		s.variable(kind == miCompressed)
	}
	return s.err
}

func eachCellOfWhole(data []byte, visit func(variable string, cell Value) error) error {
	file, err := Read(data)
	if err != nil {
		return err
	}
	for _, name := range file.names {
		for i, v := 0, file.Var(name); v.Kind() == Cell && i < v.Len(); i++ {
			if err := visit(name, v.At(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

type cellStream struct {
	level5Reader
	visit  func(variable string, cell Value) error
	from   io.Reader
	buffer bytes.Buffer
	total  int64
	err    error
}

func (s *cellStream) take(n int64) {
	if s.total += n; s.err == nil && (n > MaxCellBytes || s.total > MaxStreamedBytes) {
		s.err = overLimit("the MAT file unpacks to more than %d GiB, or one cell to more than %d MiB", MaxStreamedBytes>>30, MaxCellBytes>>20)
	}
	if s.err == nil {
		if _, err := io.CopyN(&s.buffer, s.from, n); err != nil {
			s.err = damaged("%v", err)
		}
	}
}

// next reads one element, replacing the one before.
func (s *cellStream) next() *elements {
	s.buffer.Reset()
	if s.take(tagSize); s.err == nil && s.order.Uint32(s.buffer.Bytes())>>16 == 0 {
		s.take((int64(s.order.Uint32(s.buffer.Bytes()[4:])) + 7) &^ 7)
	}
	return &elements{order: s.order, rest: s.buffer.Bytes(), err: s.err}
}

func (s *cellStream) variable(compressed bool) {
	s.take(tagSize)
	if flags := s.next().bytes(); len(flags) < 4 || s.order.Uint32(flags)&0xff != classCell {
		return
	}
	cells, err := shaped(Cell, s.next().numbers().dims()...)
	name := string(s.next().bytes())
	if s.err = cmp.Or(s.err, err); s.err != nil {
		return
	}
	s.err = s.spendArrays(cells.count, 0)
	for i := 0; i < cells.count && s.err == nil; i++ {
		var cell *array
		s.bytes = s.arrays * arrayBytes // the last cell's data is gone, but its arrays still count, for the time that they took
		if _, cell, s.err = s.nextArray(s.next(), 1); s.err == nil {
			s.err = s.visit(name, Value{file: &File{}, array: cell, path: name + "{" + strconv.Itoa(i+1) + "}"})
		}
	}
	if compressed && s.err == nil {
		s.err = inflate.Finish(s.from)
	}
}
