package source

import (
	"context"
	"io/fs"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/schema"
)

// Reading says what a stream's samples should hold.
type Reading struct {
	// Want names the layers that are needed. Samples may have others too.
	Want schema.Layers
	Maps Maps
	// Unrendered leaves out the maps that would have to be rendered.
	Unrendered bool
	// Frames, if set, picks the frames that are wanted of each clip, which it counts from 0 without gaps.
	Frames func(index int) bool
}

// Consumer takes a stream of samples.
type Consumer[T any] struct {
	// Work runs on many goroutines at once. The Pixels and Density of the
	// sample's pictures are recycled when it returns; all else may be kept.
	Work func(*schema.Sample) (T, error)
	// Take, if set, gets the results of Work one at a time, in the order of items and frames.
	Take func(T) error
	// Bad, if set, gets each error of bad data in its turn, and the stream goes on
	// if it returns nil. Without it, the first such error ends the stream.
	Bad func(Problem) error
	// Done, if set, is called after the last result of each item.
	Done func(Outcome) error
}

// Problem is an item or frame that cannot be read.
type Problem struct {
	Item formats.Item
	// Err names the file as the user would write it, and File names it from the top of the dataset's layout.
	Err  *schema.Error
	File string
}

// Outcome is what reading one item showed.
type Outcome struct {
	Item formats.Item
	// Frames counts the frames that a clip has.
	Frames int
	// Overrun counts the frames of a video after its last annotated one, if they are more than is usual for the dataset.
	Overrun int
	// Dropped counts the points and rows that were left out, by reason.
	Dropped schema.Tally
}

// load reads one sample, and counts what it leaves out.
type load func(dropped *schema.Tally) (*schema.Sample, error)

// step is one unit of a stream: a sample to load, the end of an item, or both.
type step struct {
	item *formats.Item
	load load
	// end runs after every load of the item has returned.
	end func(*Outcome) error
}

// Stream reads items of a dataset, and returns when the consumer has had them all.
// One long clip keeps all cores as busy as many pictures do.
func Stream[T any](ctx context.Context, d *Dataset, items formats.Items, reading Reading, consumer Consumer[T]) error {
	recipes, err := d.recipesFor(items, reading.Maps)
	if err != nil {
		return err
	}
	r := &reader{Dataset: d, Reading: reading, recipes: recipes}
	defer r.closeClips()
	if d.store == nil {
		defer d.source.files.Prefetch(r.pathsToRead(items))()
	}

	type result struct {
		step
		value   T
		dropped schema.Tally
		err     error
	}
	run := func(next step) (done result) {
		if done.step = next; next.load == nil {
			return done
		}
		sample, err := next.load(&done.dropped)
		if err == nil {
			done.value, err = consumer.Work(sample)
			ReleaseAll(sample)
		}
		done.err = err
		return done
	}
	var outcome Outcome
	take := func(done result) (err error) {
		outcome.Dropped.Add(done.dropped)
		switch {
		case done.err != nil:
			err = d.report(*done.item, done.err, consumer.Bad)
		case done.load != nil && consumer.Take != nil:
			err = consumer.Take(done.value)
		}
		if err != nil || done.end == nil {
			return err
		}
		outcome.Item = *done.item
		if err = done.end(&outcome); err != nil {
			err = d.report(*done.item, err, consumer.Bad)
		}
		if err == nil && consumer.Done != nil {
			err = consumer.Done(outcome)
		}
		outcome = Outcome{}
		return err
	}
	return ordered.Map(ctx, d.source.cores, func(ctx context.Context, submit func(func() result) bool) {
		r.emit = func(next step) bool { return submit(func() result { return run(next) }) }
		if d.store != nil {
			r.readStore(ctx, items)
		} else {
			r.readDownload(ctx, items)
		}
	}, take)
}

// report hands an error of bad data to the consumer, and returns any other.
func (d *Dataset) report(item formats.Item, err error, bad func(Problem) error) error {
	described := *fault.Describe(err)
	if described.Kind == fault.Data && described.Path == "" {
		described.Path = fileOf(item)
	}
	problem := Problem{Item: item, Err: &described, File: described.Path}
	if described.Path != "" && d.store == nil && fs.ValidPath(described.Path) {
		problem.File, described.Path = d.Relative(described.Path), d.Display(described.Path)
	}
	if described.Kind != fault.Data || bad == nil {
		return problem.Err
	}
	return bad(problem)
}
