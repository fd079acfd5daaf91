package ingest

import (
	"slices"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/training"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/manifests"
	"github.com/salpack/salpack/schema"
)

// prepare settles the options of training shards that depend on the datasets, and chooses their items.
func (p *Plan) prepare(datasets []*source.Dataset) ([]training.Selection, error) {
	shards, ok := p.executor.conversion.(trainingConversion)
	if !ok {
		return make([]training.Selection, len(datasets)), nil
	}
	settled, selections, err := shards.Prepare(datasets)
	p.job.Options.Training, p.executor.job.Options.Training = &settled, &settled
	return selections, err
}

// checkUnrelated refuses to write a dataset beside one that is not among the sources and
// may have the same videos or pictures, as only their listings could show the leaks.
func (p *Plan) checkUnrelated(current *manifests.Manifest) error {
	if options := p.job.Options.Training; options == nil || options.KeepLeaks || current == nil {
		return nil
	}
	for _, held := range current.Datasets {
		if _, listed := p.job.Datasets[held.Name]; listed {
			continue
		}
		shared := func(name string) bool { return name == held.Name || slices.Contains(held.Origins, name) }
		for _, d := range p.Datasets {
			if d.Action != Keep && (shared(d.Name) || slices.ContainsFunc(d.entry.Origins, shared)) {
				return fault.Usagef("it holds %s, which shares videos or pictures with %s, so one may test on what the other trains on", held.Name, d.Name).
					In(p.job.Dest).WithHint("give both in one command, with --replace, so that leaks are left out; or add --keep-leaks")
			}
		}
	}
	return nil
}

// checkPromise refuses, before any work, a dataset whose listing shows that it has nothing to train on.
func (p *Plan) checkPromise(d *DatasetPlan, dataset *source.Dataset) error {
	options, entry := p.job.Options.Training, d.entry
	mayBeLong := func(item formats.Item) bool {
		return item.Video != "" || item.Frames == 0 || options.PadClips || item.Frames > (options.Clip-1)*options.Step
	}
	if options == nil || dataset.Items.Any(mayBeLong) {
		return nil
	}
	if entry.Dropped.Add(d.selection.Dropped); dataset.Items.Len() > 0 {
		entry.Dropped = schema.Tally{training.TooShort: int64(dataset.Items.Len())}
	}
	return p.noRows(entry)
}
