package ingest

import (
	"context"
	"errors"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/download/scratch"
	"github.com/salpack/salpack/internal/storage"
	"github.com/salpack/salpack/manifests"
)

// Job is what all the tasks of a run share. Like a Task, it travels as JSON.
type Job struct {
	Sources  []string                    `json:"sources"`
	Dest     string                      `json:"dest"`
	Options  Options                     `json:"options"`
	Datasets map[string]source.Reference `json:"datasets"`
	// Versions are those of the planner, which whoever runs a task must have too.
	Versions manifests.Versions `json:"versions"`
	// Planned holds the datasets that the run writes, by name.
	Planned map[string]Planned `json:"planned"`
}

// Planned names the plan of a dataset, and the version of the adapter that listed it.
type Planned struct {
	Plan    string `json:"plan"`
	Adapter int    `json:"adapter"`
}

// Task is whole items of one dataset and split. Running it twice gives the same shards twice.
type Task struct {
	Dataset string `json:"dataset"`
	Split   string `json:"split"`
	// Plan and Number, which counts the split's tasks from 0, name its shards.
	Plan   string `json:"plan"`
	Number int    `json:"number"`
	// Hash covers everything on which the bytes of its shards depend.
	Hash  string        `json:"hash"`
	Items formats.Items `json:"items"`
	// Frames forecasts the pictures and frames that it reads, and Bytes what it writes.
	Frames int64 `json:"frames"`
	Bytes  int64 `json:"bytes"`
	// Files, if above 1, is the least number of shards to write, given as many rows.
	Files int `json:"files,omitempty"`
	// First is the number in the name of its first shard. Work that is done again in another way takes
	// new names, so that a name has only one content, and a late twin of a task can spoil nothing.
	First int `json:"first,omitempty"`
	// Inputs is the fingerprint of Items, by which a worker knows that it sees the planner's files.
	Inputs manifests.Fingerprint `json:"inputs"`
	// Earlier is the same work done under another plan, whose shards need only be copied.
	Earlier *record `json:"earlier,omitempty"`
}

// Executor runs the tasks of one job. They may run at once, and then share its cores.
type Executor struct {
	job        Job
	source     *source.Source
	dest       destination
	conversion conversion
	scratch    *scratch.Space // nil for a store
}

// NewExecutor opens a job's sources and destination.
func NewExecutor(ctx context.Context, job Job) (*Executor, error) {
	files, err := openStorage(ctx, job.Dest)
	if err != nil {
		return nil, err
	}
	opened, err := source.Open(ctx, job.Sources, job.Options.Source)
	if err != nil {
		return nil, err
	}
	job.Options.Source.Layout = opened.Layout()
	e := &Executor{job: job, source: opened, dest: destination{files}}
	if e.conversion, err = job.Options.conversion(ctx); err != nil {
		opened.Close()
		return nil, err
	}
	if job.Options.Training != nil {
		e.scratch = scratch.New()
	}
	return e, nil
}

// openStorage is a variable so that tests can inject faults.
var openStorage = storage.Open

// Close releases the sources.
func (e *Executor) Close() error {
	err := errors.Join(e.source.Close(), e.conversion.Close())
	if e.scratch != nil {
		err = errors.Join(err, e.scratch.Close())
	}
	return err
}

// Run writes a task's shards and then its record. It calls advance with the
// number of further pictures and frames that it has read.
func (e *Executor) Run(ctx context.Context, task Task, advance func(frames int64)) error {
	return e.run(ctx, task, advance, func() {})
}

// run calls windDown if it comes to where it only waits for storage, and holds no scratch space.
func (e *Executor) run(ctx context.Context, task Task, advance func(int64), windDown func()) (err error) {
	var done *record
	if task.Earlier != nil {
		done, err = e.copyEarlier(ctx, task, advance)
	} else {
		done, err = e.convert(ctx, task, advance, windDown)
	}
	if err != nil {
		return err
	}
	return storage.Put(ctx, e.dest.files, task.recordKey(), []byte(asJSON(done)))
}

func (e *Executor) convert(ctx context.Context, task Task, advance func(int64), windDown func()) (*record, error) {
	dataset, err := e.source.Resolve(e.job.Datasets[task.Dataset])
	if err != nil {
		return nil, err
	}
	var skipped []manifests.Skip
	for {
		pass := &pass{Executor: e, dataset: dataset, advance: advance, windDown: windDown, skipped: skipped}
		done, err := pass.run(ctx, task)
		if err != nil || !pass.spoiled {
			return done, err
		}
		// Rows of a clip that then proved bad are in the shards. The pass found all bad items, so one more is enough.
		skipped, advance = pass.skipped, func(int64) {}
		task.First += len(done.Shards)
		task.Items = task.Items.Where(func(item formats.Item) bool { return !pass.bad[item.Key] })
	}
}
