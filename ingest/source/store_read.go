package source

import (
	"context"
	"sync"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/schema"
)

// piece is a span of one item.
type piece struct {
	span
	item *formats.Item
	last bool // of its item
}

// Rows closer than this are read in one go, with those between: a row group is read whole anyway.
const nearbyRows = 100

// longestRun bounds the items that are held while their rows are read.
const longestRun = 50 * nearbyRows

func (r *reader) readStore(ctx context.Context, items formats.Items) {
	shards := &shardReader{store: r.store, ahead: r.source.ahead}
	defer shards.close()
	verify, wait := r.verifier(ctx, items)
	defer wait()
	var run []piece
	for listed := range items.Values() {
		item := &listed
		spans, err := spansOf(*item)
		if err != nil {
			r.fail(item, err)
			return
		}
		for number, next := range spans {
			if len(run) == longestRun || len(run) > 0 && !run[len(run)-1].leadsTo(next) {
				if !r.readRun(ctx, shards, run, verify(run[0].Shard)) {
					return
				}
				run = run[:0]
			}
			run = append(run, piece{next, item, number == len(spans)-1})
		}
	}
	if len(run) > 0 {
		r.readRun(ctx, shards, run, verify(run[0].Shard))
	}
}

// verifier returns a function that checks the hash of a shard, and meanwhile starts on that of the next, and one that waits for those.
func (r *reader) verifier(ctx context.Context, items formats.Items) (verify func(shard int) error, wait func()) {
	var background sync.WaitGroup
	if r.source.options.TrustShards || items.Len() == 0 {
		return func(int) error { return nil }, background.Wait
	}
	shards, begun := r.store.manifest.Shards, 0
	last, _ := spansOf(items.At(items.Len() - 1))
	return func(shard int) error {
		if next := shard + 1; next > begun && len(last) > 0 && next <= last[len(last)-1].Shard {
			begun = next
			// The outcome is kept, and is reported in the shard's turn.
			background.Go(func() { _ = fault.Guard(func() error { return r.store.verify(ctx, shards[next]) }) })
		}
		return r.store.verify(ctx, shards[shard])
	}, background.Wait
}

func (s span) end() int { return s.First + s.Count }

func (s span) leadsTo(next span) bool {
	return next.Shard == s.Shard && next.First >= s.end() && next.First < s.end()+nearbyRows
}

// fail ends an item with an error, and reports whether the stream goes on.
func (r *reader) fail(item *formats.Item, err error) bool {
	return r.emit(step{item: item, end: func(*Outcome) error { return err }})
}

// readRun emits the rows of neighbouring pieces of one shard, unless that has an error, and reports whether the stream goes on.
func (r *reader) readRun(ctx context.Context, shards *shardReader, run []piece, err error) bool {
	shard := r.store.manifest.Shards[run[0].Shard]
	names := append([]string{
		"id", "dataset", "group", "item", "frame", "time_s", "projection", "width", "height", "saliency_source", "attributes",
	}, r.storedLayers(run[0].item).Names()...)
	row, going := run[0].First-1, true
	if err == nil {
		err = shards.rows(ctx, shard, run[0].First, run[len(run)-1].end()-run[0].First, names, func(sample *schema.Sample) bool {
			if row++; row < run[0].First {
				return true
			}
			current := run[0]
			next := step{item: current.item}
			if !sample.Frame.Known || r.wantsNextFrame(current.item) {
				next.load = func(*schema.Tally) (*schema.Sample, error) {
					sample.Split = current.item.Split
					if err := restoreHints(sample); err != nil {
						return sample, fault.InFile(shard.Path, err)
					}
					return sample, r.completeMaps(sample)
				}
			}
			if row == current.end()-1 {
				if run = run[1:]; current.last {
					next.end = func(outcome *Outcome) error {
						outcome.Frames = current.item.Frames
						return nil
					}
				}
			}
			going = r.emit(next)
			return going
		})
	}
	for _, unread := range run {
		going = going && r.fail(unread.item, err)
	}
	return going
}

// storedLayers returns the wanted layers, and the points of maps that are to be rendered again.
func (r *reader) storedLayers(item *formats.Item) schema.Layers {
	if !r.Maps.rerenders() {
		return r.Want
	}
	return r.Want | r.layersToRead(item)&^schema.ImageLayer
}

// Verify checks the hashes of the shards that hold some items. A reader that can discard its results
// may set TrustShards and call this beside its stream, so that no core waits for a hash.
func (d *Dataset) Verify(ctx context.Context, items formats.Items) error {
	if d.store == nil {
		return nil
	}
	for item := range items.Values() {
		spans, err := spansOf(item)
		if err != nil {
			return err
		}
		for _, span := range spans {
			if err := d.store.verify(ctx, d.store.manifest.Shards[span.Shard]); err != nil {
				return err
			}
		}
	}
	return nil
}
