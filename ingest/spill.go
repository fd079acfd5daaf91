package ingest

import (
	"bytes"
	"encoding/gob"
	"io"
	"sync"

	"github.com/salpack/salpack/internal/download/scratch"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/schema"
)

// rowSink takes the rows of a task.
type rowSink interface {
	write(rows ...schema.Row) error
	finish() error
}

// spill holds a task's rows in scratch space until all are known, so
// that they can be shuffled and dealt evenly to files without filling memory.
type spill struct {
	out   *shardWriter
	files int // at least
	size  int64
	place func(id string) string

	file    *scratch.File
	cursor  *io.OffsetWriter
	encoder *gob.Encoder
	// types is a first copy of the first row, which also defines the types, and rows has the rows in their order.
	types extent
	rows  *spool.Sorter[extent]
	end   int64
}

// extent is a part of the file.
type extent struct{ start, end int64 }

func codeExtent(c *spool.Coder, e *extent) {
	spool.Number(c, &e.start)
	spool.Number(c, &e.end)
}

var registerCells = sync.OnceFunc(func() {
	gob.Register(schema.File{})
	gob.Register([]schema.File{})
})

func newSpill(space *scratch.Space, out *shardWriter, options Options) (*spill, error) {
	registerCells()
	file, err := space.Create("rows", out.task.Bytes)
	if err != nil {
		return nil, err
	}
	cursor := io.NewOffsetWriter(file, 0)
	return &spill{out: out, files: out.task.Files, size: options.ShardSize, place: options.Training.Place,
		file: file, cursor: cursor, encoder: gob.NewEncoder(cursor), rows: spool.NewSorter(codeExtent)}, nil
}

func (s *spill) write(rows ...schema.Row) (err error) {
	if s.end == 0 && len(rows) > 0 {
		if s.types, err = s.put(rows[0]); err != nil {
			return err
		}
	}
	for _, row := range rows {
		written, err := s.put(row)
		if err != nil {
			return err
		}
		s.rows.Add(s.place(row[0].(string)), written)
	}
	return nil
}

func (s *spill) put(row schema.Row) (written extent, err error) {
	if err := s.encoder.Encode(row); err != nil {
		return written, err
	}
	start := s.end
	s.end, err = s.cursor.Seek(0, io.SeekCurrent)
	return extent{start, s.end}, err
}

func (s *spill) finish() error {
	rows := s.rows.Finish()
	count := rows.Len()
	if count == 0 {
		return nil
	}
	files := max(s.files, 1)
	if total := s.end - s.types.end; total > int64(files)*largestShard(s.size) {
		files = int((total + s.size - 1) / s.size)
	}
	var message bytes.Buffer
	decoder := gob.NewDecoder(&message)
	read := func(at extent) (row schema.Row, err error) {
		if _, err = message.ReadFrom(io.NewSectionReader(s.file, at.start, at.end-at.start)); err == nil {
			err = decoder.Decode(&row)
		}
		return row, err
	}
	if _, err := read(s.types); err != nil {
		return err
	}
	done := 0
	for at := range rows.Values() {
		row, err := read(at)
		if err == nil {
			err = s.out.write(row)
		}
		if done++; err == nil && done*files/count > (done-1)*files/count {
			err = s.out.finish()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
