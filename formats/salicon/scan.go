package salicon

import (
	"bytes"
	"context"
	"io"

	"github.com/salpack/salpack/internal/fault"
)

// What an annotation file may hold. The published ones have 10,000 pictures with 90 kB of points each.
const (
	maxRecordBytes  = 16 << 20 // of one annotation, or any other member of the file's lists
	maxPictureBytes = 32 << 20 // of all the annotations of one picture
	maxRecords      = 1 << 20  // of pictures, and of licences
)

// index is an annotation file without its points.
type index struct {
	images   []imageRecord
	licences []licenceRecord
	places   map[int64]*place
	latest   *place // of the last annotation so far
	probe    axisProbe
}

type imageRecord struct {
	ID       float64 `json:"id"`
	FileName string  `json:"file_name"`
	Width    float64 `json:"width"`
	Height   float64 `json:"height"`
	Licence  float64 `json:"license"`
	URL      string  `json:"url"`
}

type licenceRecord struct {
	ID   float64 `json:"id"`
	Name string  `json:"name"`
}

// place is where the annotations of one picture are. Neighbours share a range.
type place struct {
	closed     spans
	closedEnd  int64
	start, end int64 // of the range that may still grow
	bytes      int64 // in the closed ranges
}

func (p *place) spans() spans { return p.closed.with(p.start-p.closedEnd, p.end-p.start) }

// scanner indexes an annotation file.
type scanner struct {
	file  *io.SectionReader
	cores int
	// A core takes pieceBytes of the annotations, and holds windowBytes of them at a time unless a value is longer.
	pieceBytes, windowBytes int
}

const (
	pieceBytes = 4 << 20
	// windowBytes is small enough to stay in the processor's cache between being read and being scanned.
	windowBytes = 128 << 10
	// With more cores than this, the pieces under way would not fit in the cache of a file in S3.
	maxScanCores = 8
)

func newScanner(file *io.SectionReader, cores int) scanner {
	return scanner{file, min(max(cores, 1), maxScanCores), pieceBytes, windowBytes}
}

func (s scanner) scan(ctx context.Context) (*index, error) {
	w, x := &window{ctx: ctx, file: s.file, cursor: cursor{data: make([]byte, s.windowBytes)}}, &index{}
	if err := w.moveTo(0); err != nil {
		return nil, err
	}
	if mark := "\ufeff"; bytes.HasPrefix(w.cursor.data, []byte(mark)) {
		w.cursor.at = len(mark)
	}
	err := w.members('{', '}', func() error {
		var key string
		if err := w.step(func(c *cursor) { key = string(c.key()) }); err != nil {
			return err
		}
		switch key {
		case "images":
			return scanRecords(w, &x.images)
		case "licenses":
			return scanRecords(w, &x.licences)
		case "annotations":
			return s.scanAnnotations(w, x)
		}
		return w.step(func(c *cursor) { c.value(0) })
	})
	if err == nil && len(x.images) == 0 {
		err = fault.Dataf(fault.Unreadable, `not SALICON's JSON: it lists no "images"`)
	}
	if err != nil {
		return nil, err
	}
	return x, w.finish()
}

func tooManyRecords() error {
	return fault.Dataf(fault.OverLimit, "the JSON describes more than %d pictures or licences", maxRecords)
}

func scanRecords[T any](w *window, records *[]T) error {
	return w.members('[', ']', func() error {
		if len(*records) == maxRecords {
			return tooManyRecords()
		}
		var record T
		err := w.step(func(c *cursor) { c.decode(&record) })
		*records = append(*records, record)
		return err
	})
}

// add notes where some annotations are. They come in the order of the file.
func (x *index) add(r run) error {
	p := x.places[r.imageID]
	switch {
	case p == nil && len(x.places) == maxRecords:
		return tooManyRecords()
	case p == nil:
		p = &place{start: r.start}
		x.places[r.imageID] = p
	case p != x.latest:
		p.closed, p.closedEnd, p.bytes, p.start = p.spans(), p.end, p.bytes+p.end-p.start, r.start
	}
	p.end, x.latest = r.end, p
	if p.bytes+p.end-p.start > maxPictureBytes {
		return fault.Dataf(fault.OverLimit, "picture %d has more than %d MiB of annotations", r.imageID, maxPictureBytes>>20)
	}
	return nil
}
