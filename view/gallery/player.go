package gallery

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/salpack/salpack/internal/cache"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/schema"
)

const (
	// A reel keeps the frames this near to the last one that was asked for, and waits beyond them.
	// Those behind make it cheap to step back in a video, which can be decoded only from its start.
	framesAhead, framesBehind = 24, 24
	// maxReels is how many clips stay open while nobody waits for them.
	maxReels = 2
	// maxForecasts is how many clips' claimed lengths are kept.
	maxForecasts = 1024
)

// player gives the frames of a download's clips in any order.
type player struct {
	ctx       context.Context
	frames    *cache.Recent[frameKey, decoded]
	forecasts *cache.Recent[item, int]
	running   sync.WaitGroup

	mutex   sync.Mutex
	changed *sync.Cond
	reels   []*reel // the one used last is last
	lengths map[item]length
	started int // counts reels
}

// frameKey counts the frames that a clip has, which are fewer than its positions if it has gaps.
type frameKey struct {
	item
	frame int
}

// decoded is a frame, or why it cannot be read.
type decoded struct {
	row schema.Row
	err error
}

// length is how many frames of a clip have been seen.
type length struct {
	frames int
	final  bool
}

// reel is one pass over a clip. The player's mutex guards it.
type reel struct {
	item
	stop     context.CancelFunc
	goal     int
	next     int   // the frame that the stream will offer next
	pending  []int // frames that are being read, in order
	requests []*request
}

// request is a caller who waits for a frame.
type request struct {
	frame int
	// reply is closed if the clip ends before the frame.
	reply chan decoded
}

func newPlayer(ctx context.Context) *player {
	p := &player{ctx: ctx, lengths: map[item]length{}}
	p.frames = cache.Weighed[frameKey](cacheBytes, func(d decoded) int { return 1 + sizeOfRows([]schema.Row{d.row}) })
	p.forecasts = cache.New[item, int](maxForecasts)
	p.changed = sync.NewCond(&p.mutex)
	return p
}

// wait returns when every reel has ended, as they do with the player's context.
func (p *player) wait() { p.running.Wait() }

// frame returns a frame, or the last if the clip is shorter, with its number and the clip's length as far as known.
func (p *player) frame(ctx context.Context, it item, wanted int) (row schema.Row, frame, frames int, err error) {
	for {
		asked, on := p.ask(it, wanted)
		select {
		case <-ctx.Done():
			p.withdraw(asked, on)
			return nil, 0, 0, ctx.Err()
		case got, found := <-asked.reply:
			if found {
				return got.row, asked.frame, max(p.lengthOf(it), asked.frame+1), got.err
			}
		}
	}
}

func (p *player) lengthOf(it item) int {
	forecast, _ := p.forecasts.Load(it, func() (int, error) {
		return cmp.Or(it.section.dataset.ClaimedFrames(p.ctx, it.listed()), it.listed().Frames), nil
	})
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if seen := p.lengths[it]; seen.final {
		return seen.frames
	}
	return max(p.lengths[it].frames, forecast)
}

// ask returns a request, and the reel that will answer it unless it is answered already.
func (p *player) ask(it item, frame int) (*request, *reel) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	defer p.changed.Broadcast()
	if seen := p.lengths[it]; seen.final {
		frame = min(frame, seen.frames-1)
	}
	asked := &request{frame, make(chan decoded, 1)}
	if kept, found := p.frames.Get(frameKey{it, frame}); found {
		for _, r := range p.reels {
			if r.item == it && frame < r.next {
				r.goal = max(r.goal, frame)
			}
		}
		asked.reply <- kept
		return asked, nil
	}
	r := p.reelFor(it, frame)
	r.goal, r.requests = frame, append(r.requests, asked)
	return asked, r
}

func (p *player) withdraw(asked *request, on *reel) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if on != nil {
		on.requests = slices.DeleteFunc(on.requests, func(other *request) bool { return other == asked })
	}
}

// reelFor returns the reel that is nearest before a frame, or a new one, and stops those that have long been idle.
func (p *player) reelFor(it item, frame int) *reel {
	var best *reel
	for _, r := range p.reels {
		if r.item == it && (r.next <= frame || slices.Contains(r.pending, frame)) && (best == nil || r.next > best.next) {
			best = r
		}
	}
	if best == nil {
		best = p.start(it)
	}
	spare := len(p.reels) - maxReels
	p.reels = append(slices.DeleteFunc(p.reels, func(r *reel) bool {
		if r == best || spare <= 0 || len(r.requests) > 0 {
			return r == best
		}
		spare--
		r.stop()
		return true
	}), best)
	return best
}

func (p *player) start(it item) *reel {
	ctx, stop := context.WithCancel(p.ctx)
	r := &reel{item: it, stop: stop}
	p.reels = append(p.reels, r)
	p.started++
	context.AfterFunc(ctx, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.changed.Broadcast()
	})
	p.running.Go(func() {
		defer stop()
		p.finish(ctx, r, fault.Guard(func() error {
			return it.stream(ctx,
				func() bool { return p.offer(ctx, r) },
				func(row schema.Row) error { return p.deliver(r, decoded{row: row}) },
				func(err error) error { return p.deliver(r, decoded{err: err}) })
		}))
	})
	return r
}

// offer holds the stream while it is far ahead, and reports whether its next frame is to be read.
func (p *player) offer(ctx context.Context, r *reel) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for r.next > r.goal+framesAhead && !slices.ContainsFunc(r.requests, func(q *request) bool { return q.frame >= r.next }) {
		if ctx.Err() != nil {
			break
		}
		p.changed.Wait()
	}
	frame := r.next
	r.next++
	if seen := p.lengths[r.item]; !seen.final {
		p.lengths[r.item] = length{frames: max(seen.frames, r.next)}
	}
	earliest := r.goal
	if r.listed().Video != "" {
		earliest -= framesBehind
	}
	_, kept := p.frames.Get(frameKey{r.item, frame})
	wanted := frame >= earliest && !kept || slices.ContainsFunc(r.requests, func(q *request) bool { return q.frame == frame })
	if wanted {
		r.pending = append(r.pending, frame)
	}
	return wanted
}

// deliver takes the outcome of the oldest pending frame. With none pending, an error is the whole clip's and ends the stream.
func (p *player) deliver(r *reel, outcome decoded) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(r.pending) == 0 {
		return outcome.err
	}
	frame := r.pending[0]
	r.pending = r.pending[1:]
	p.frames.Put(frameKey{r.item, frame}, outcome)
	r.requests = slices.DeleteFunc(r.requests, func(q *request) bool {
		if q.frame == frame {
			q.reply <- outcome
		}
		return q.frame == frame
	})
	return nil
}

// finish answers those who still wait. Damage at the end of a clip stands as one more frame, which tells of it.
func (p *player) finish(ctx context.Context, r *reel, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.reels = slices.DeleteFunc(p.reels, func(other *reel) bool { return other == r })
	if err = cmp.Or(ctx.Err(), err); r.next == 0 {
		err = cmp.Or(err, r.empty())
	}
	if err == nil {
		p.lengths[r.item] = length{r.next, true}
	} else if fault.KindOf(err) == fault.Data {
		p.lengths[r.item] = length{r.next + 1, true}
		p.frames.Put(frameKey{r.item, r.next}, decoded{err: err})
	}
	for _, asked := range r.requests {
		if err != nil {
			asked.reply <- decoded{err: err}
		}
		close(asked.reply)
	}
	r.requests = nil
}
