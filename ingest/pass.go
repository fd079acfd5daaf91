package ingest

import (
	"context"

	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/manifests"
	"github.com/salpack/salpack/schema"
)

// pass is one attempt at the items of a task.
type pass struct {
	*Executor
	dataset  *source.Dataset
	advance  func(int64)
	windDown func()
	skipped  []manifests.Skip
	bad      map[string]bool // by item key
	spoiled  bool
}

func (p *pass) run(ctx context.Context, task Task) (*record, error) {
	shaper, err := p.conversion.newShaper(p.dataset)
	if err != nil {
		return nil, err
	}
	shards := p.newShardWriter(ctx, task)
	defer shards.abort()
	done, out := &shards.record, rowSink(shards)
	if options := p.job.Options; options.Training != nil && (options.Training.Shuffle || task.Files > 1) {
		held, err := newSpill(p.scratch, shards, options)
		if err != nil {
			return nil, err
		}
		defer held.file.Close()
		out = held
	}
	if err := source.Stream(ctx, p.dataset, task.Items, p.job.Options.reading(), p.consumer(shaper, out, done)); err != nil || p.spoiled {
		return done, err
	}
	rows, dropped := shaper.End()
	if err := out.write(rows...); err != nil {
		return nil, err
	}
	done.Dropped.Add(dropped)
	done.Skipped = p.skipped
	if out == shards {
		p.windDown()
	}
	return done, out.finish()
}

func (p *pass) consumer(shaper shaper, out rowSink, done *record) source.Consumer[func() []schema.Row] {
	taken := 0 // samples of the current item
	write := func(rows []schema.Row) error {
		if p.spoiled {
			return nil
		}
		return out.write(rows...)
	}
	consumer := source.Consumer[func() []schema.Row]{
		Work: shaper.Work,
		Take: func(turn func() []schema.Row) error {
			p.advance(1)
			taken++
			return write(turn())
		},
		Done: func(outcome source.Outcome) error {
			rows, used := shaper.EndItem()
			if used {
				done.Items++
			}
			if p.bad[outcome.Item.Key] {
				p.spoiled = p.spoiled || taken > 0
			} else {
				done.Dropped.Add(outcome.Dropped)
			}
			done.Warnings = append(done.Warnings, outcome.Warnings(p.dataset.Relative)...)
			if unread := outcome.Frames - taken; unread > 0 && p.job.Options.Training != nil {
				p.advance(int64(unread)) // frames that no row shows
			}
			taken = 0
			return write(rows)
		},
	}
	if p.job.Options.Source.SkipBad {
		p.bad, consumer.Bad = map[string]bool{}, p.skip
	}
	return consumer
}

func (p *pass) skip(problem source.Problem) error {
	if !p.bad[problem.Item.Key] {
		reason := *problem.Err
		reason.Path = problem.File
		p.bad[problem.Item.Key] = true
		p.skipped = append(p.skipped, manifests.Skip{Item: p.dataset.ID(problem.Item), Code: reason.Code, Reason: reason.Error()})
	}
	return nil
}
