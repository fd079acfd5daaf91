package source

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"sync"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/pool"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/internal/video"
	"github.com/salpack/salpack/schema"
)

// FrameCount is the code of a video whose length differs from its annotations'.
const FrameCount = "frame-count"

// clip is an opened item with frames.
type clip struct {
	item    *formats.Item
	content *formats.Content
	frames  []formats.Frame
	rate    float64
	size    image.Point   // of the video
	video   *video.Stream // nil without a video, or if its frames are not needed
	dealer  *dealer       // nil without a timeline
	dropped schema.Tally
	// header is read only on demand, since that takes a process. It is nil without a video.
	header  func() (video.Info, error)
	closers []func() error
}

func (c *clip) close() (err error) {
	for _, release := range c.closers {
		err = cmp.Or(err, release())
	}
	return err
}

func (c *clip) nameOf(frame formats.Frame) string {
	if frame.Name == "" && c.content.FrameName != nil {
		return c.content.FrameName(frame.Position)
	}
	return cmp.Or(frame.Name, formats.FrameName(frame.Position))
}

func (c *clip) overrun(count int) int {
	if c.video == nil || len(c.frames) == 0 {
		return 0
	}
	if after := count - 1 - c.frames[len(c.frames)-1].Position; after > c.content.Slack {
		return after
	}
	return 0
}

// Warnings returns what only decoding an item's video shows. Display says how to write the video's path.
func (o Outcome) Warnings(display func(path string) string) []schema.Finding {
	if o.Overrun == 0 {
		return nil
	}
	return []schema.Finding{schema.Warning(FrameCount, display(o.Item.Video),
		"unless only its start was annotated, this is another cut or frame rate, and does not line up; take the dataset's own video",
		"the video goes on for %s after its annotations, which end at frame %d", units.Count(o.Overrun, "frame"), o.Frames-o.Overrun)}
}

// opening is a clip that opens in the background.
type opening struct {
	clip *clip
	wait func() error
}

func (r *reader) startOpening(ctx context.Context, item *formats.Item) *opening {
	c := &clip{item: item, rate: item.Rate}
	wait := sync.OnceValue(func() error { return fault.Guard(func() error { return r.open(ctx, c) }) })
	go wait()
	return &opening{c, wait}
}

func (o *opening) discard() {
	if o != nil {
		o.wait()
		o.clip.close()
	}
}

func (r *reader) open(ctx context.Context, c *clip) (err error) {
	layers := r.layersToRead(c.item)
	if c.content, err = r.adapter.Open(ctx, r.source.tree, *c.item, layers); err != nil {
		return err
	}
	if c.frames = c.content.Frames; c.content.Close != nil {
		c.closers = append(c.closers, c.content.Close)
	}
	if c.item.Video != "" {
		decode := layers.Has(schema.ImageLayer) || len(c.frames) == 0 || c.content.Timeline != nil
		if err := r.openVideo(ctx, c, decode); err != nil {
			return fault.InFile(c.item.Video, err)
		}
	}
	if c.content.Timeline == nil {
		return nil
	}
	if c.rate <= 0 {
		return fault.Dataf(fault.Unreadable, "the points have times, but the frame rate is unknown").WithHint("add the video")
	}
	c.dealer = r.newDealer(r.prepare(*c.content.Timeline, &c.dropped), c.rate)
	if c.video == nil && len(c.frames) == 0 {
		if c.dealer.frames() > formats.MaxFrames {
			return tooManyFrames()
		}
		c.frames = formats.NumberedFrames(c.dealer.frames())
	}
	return nil
}

// On a large machine one decoding thread cannot keep the other cores busy; more than this gain little.
const maxDecodingThreads = 4

func (r *reader) openVideo(ctx context.Context, c *clip, decode bool) error {
	path, release, err := r.source.tree.Local(c.item.Video)
	if err != nil {
		return err
	}
	c.header = sync.OnceValues(func() (video.Info, error) { return video.Probe(ctx, path) })
	var info video.Info
	if !decode {
		info, err = c.header()
	} else if c.video, err = video.Open(ctx, path, min(maxDecodingThreads, (r.source.Jobs()+1)/2)); err == nil {
		info, c.closers = c.video.Info, append(c.closers, c.video.Close)
	}
	c.closers = append(c.closers, func() error { release(); return nil })
	c.rate, c.size = cmp.Or(info.Rate, c.rate), image.Pt(info.Width, info.Height)
	return err
}

// ClaimedFrames returns the number of frames that the header of an item's video claims, or 0 if there is none to read.
func (d *Dataset) ClaimedFrames(ctx context.Context, item formats.Item) int {
	if item.Video == "" {
		return 0
	}
	path, release, err := d.source.tree.Local(item.Video)
	if err != nil {
		return 0
	}
	defer release()
	info, _ := video.Probe(ctx, path)
	return min(info.Frames, formats.MaxFrames)
}

func (r *reader) closeClips() {
	for _, closeClip := range r.clips {
		closeClip()
	}
}

// readClip emits the steps of a clip, and reports whether the stream goes on.
func (r *reader) readClip(o *opening) bool {
	c, err := o.clip, o.wait()
	closeClip := sync.OnceValue(c.close)
	r.clips = append(r.clips, closeClip)
	count := len(c.frames)
	if err == nil && c.video != nil {
		count, err = r.emitVideo(c)
	} else if err == nil {
		for _, frame := range c.frames {
			if !r.emitFrame(c, frame, nil) {
				return false
			}
		}
	}
	return err != errStreamOver && r.emit(step{item: c.item, end: func(outcome *Outcome) error {
		if err == nil {
			outcome.Frames, outcome.Overrun = count, c.overrun(count)
			outcome.Dropped.Add(c.dropped)
			if c.content.Dropped != nil {
				outcome.Dropped.Add(c.content.Dropped(count))
			}
		}
		return cmp.Or(err, closeClip())
	}})
}

var errStreamOver = errors.New("the stream is over")

// emitVideo counts the frames as they are decoded, since neither a header's count nor seeking can be trusted.
func (r *reader) emitVideo(c *clip) (count int, err error) {
	required := c.frames
	for ; count <= formats.MaxFrames; count++ {
		pixels, err := c.video.Next()
		if err == io.EOF && len(required) > c.content.Slack {
			return count, fault.Dataf(FrameCount, "the video has %d frames, but the annotations go on to frame %d", count, required[len(required)-1].Position+1).In(c.item.Video)
		} else if err == io.EOF {
			return count, nil
		} else if err != nil {
			return count, fault.InFile(c.item.Video, err)
		}
		frame := formats.Frame{Position: count}
		if len(required) > 0 && required[0].Position == count {
			frame, required = required[0], required[1:]
		}
		if !r.emitFrame(c, frame, pixels) {
			return count, errStreamOver
		}
	}
	return count, tooManyFrames().In(c.item.Video)
}

func (r *reader) emitFrame(c *clip, frame formats.Frame, pixels image.Image) bool {
	if !r.wantsNextFrame(c.item) {
		pool.Release(pixels)
		return true
	}
	return r.emit(step{item: c.item, load: func(dropped *schema.Tally) (*schema.Sample, error) {
		sample, err := c.content.Sample(frame.Position)
		if err != nil {
			return nil, err
		}
		if pixels != nil {
			sample.Image = &schema.Picture{Path: c.item.Video, Pixels: pixels}
		}
		sample.ID = r.ID(*c.item) + "/" + c.nameOf(frame)
		sample.Frame = schema.Some(int32(frame.Position))
		sample.Width, sample.Height = c.size.X, c.size.Y
		if c.rate > 0 && !sample.Time.Known {
			sample.Time = schema.Some(float64(frame.Position) / c.rate)
		}
		if c.dealer != nil {
			c.dealer.deal(sample, frame.Position)
		}
		if err := r.finish(sample, c.item, dropped); err != nil {
			return sample, err
		}
		return sample, c.checkTurn(sample)
	}})
}
