package gallery

import (
	"cmp"
	"context"
	"errors"
	"image"

	"github.com/salpack/salpack/convert"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/pool"
	"github.com/salpack/salpack/schema"
)

const (
	// maxFrameWidth is the width to which the frames of a larger video are shrunk, so that more of them can be kept.
	maxFrameWidth = 2048
	frameQuality  = 90
)

var storeColumns = schema.StoreColumns()

// downloadSection is the items of one split of one dataset.
type downloadSection struct {
	player  *player
	dataset *source.Dataset
	items   formats.Items
	// number is its place among the sections.
	number int
}

func (g *Gallery) openDownload(ctx context.Context, location string, options source.Options) error {
	opened, err := source.Open(ctx, []string{location}, options)
	if err != nil {
		return err
	}
	player := newPlayer(ctx)
	g.Kind = "download"
	g.release = func() error {
		player.wait()
		return opened.Close()
	}
	datasets, err := opened.List(ctx)
	for _, dataset := range datasets {
		g.Warnings = append(g.Warnings, dataset.Warnings(dataset.Display)...)
		for _, split := range dataset.Splits() {
			section := &downloadSection{player, dataset, dataset.ItemsOf(split), len(g.Sections)}
			g.Sections = append(g.Sections, &Section{dataset.Info.Name, split, section.items.Len(), section})
		}
	}
	return err
}

func (s *downloadSection) entries(_ context.Context, first, count int) (entries []Entry, _ error) {
	for index := first; index < min(first+count, s.items.Len()); index++ {
		entries = append(entries, s.entry(index))
	}
	return entries, nil
}

func (s *downloadSection) entry(index int) Entry {
	item := s.items.At(index)
	entry := Entry{Key: Key{s.number, index}, ID: s.dataset.ID(item), Group: item.Group}
	if item.Clip {
		entry.Frames = max(item.Frames, 1)
	}
	return entry
}

func (s *downloadSection) scene(ctx context.Context, index, frame int) (Scene, error) {
	if !s.items.At(index).Clip {
		return s.cover(ctx, index)
	}
	row, frame, frames, err := s.player.frame(ctx, item{s, index}, frame)
	if err != nil {
		return Scene{}, err
	}
	return Scene{Frame: frame, Frames: frames, Panels: []Panel{panelOf(storeColumns, row, 0, 0)}}, nil
}

func (s *downloadSection) cover(_ context.Context, index int) (Scene, error) {
	it := item{s, index}
	first, err := s.player.frames.Load(frameKey{it, 0}, func() (decoded, error) { return it.first(s.player.ctx) })
	if err = cmp.Or(err, first.err); err != nil {
		return Scene{}, err
	}
	return Scene{Frames: s.entry(index).Frames, Panels: []Panel{panelOf(storeColumns, first.row, 0, 0)}}, nil
}

// item is one picture or clip of a download.
type item struct {
	section *downloadSection
	index   int
}

func (i item) listed() formats.Item { return i.section.items.At(i.index) }

// stream hands take each wanted frame as the row that a store would hold, and bad each error of bad data.
func (i item) stream(ctx context.Context, wanted func() bool, take func(schema.Row) error, bad func(error) error) error {
	reading := source.Reading{Want: schema.AllLayers, Frames: func(int) bool { return wanted() }}
	return source.Stream(ctx, i.section.dataset, i.section.items.Slice(i.index, i.index+1), reading, source.Consumer[schema.Row]{
		Work: i.pack,
		Take: take,
		Bad:  func(problem source.Problem) error { return bad(problem.Err) },
	})
}

func (i item) pack(sample *schema.Sample) (schema.Row, error) {
	if frame := sample.Image; frame != nil && frame.Bytes == nil && sample.Width > maxFrameWidth {
		size := image.Pt(maxFrameWidth, max(1, sample.Height*maxFrameWidth/sample.Width))
		shrunk := convert.Resizer{Size: size}.Picture(frame.Pixels)
		pool.Release(frame.Pixels)
		frame.Pixels = shrunk
	}
	if err := i.section.dataset.Pack(sample, source.Encoding{Quality: frameQuality}); err != nil {
		return nil, err
	}
	return sample.Row()
}

var errEnough = errors.New("no more frames are wanted")

// first reads a still picture, or the first frame of a clip.
func (i item) first(ctx context.Context) (first decoded, err error) {
	offered := 0
	err = i.stream(ctx,
		func() bool { offered++; return offered == 1 },
		func(row schema.Row) error { first.row = row; return errEnough },
		func(err error) error { return err })
	if first.row != nil {
		return first, nil
	}
	return first, cmp.Or(err, i.empty())
}

func (i item) empty() error {
	return fault.Dataf(fault.Unreadable, "%s has no frames", i.section.entry(i.index).ID)
}
