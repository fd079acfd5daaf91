package ingest

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/salpack/salpack/internal/fault"
)

// Runner runs tasks, each through an Executor of the job, and returns once all have left their record.
type Runner interface {
	// Run calls advance, from any goroutine, with the number of further pictures and frames that were read.
	Run(ctx context.Context, job Job, tasks []Task, advance func(frames int64)) error
}

// localRunner runs tasks in this process.
type localRunner struct{ executor *Executor }

// Run keeps a task reading for each core, so that one that waits for ffmpeg or the disk idles none, and
// starts the next while one makes its last shard durable. Bad data starts no further task, but lets
// those under way finish, for the next run to keep.
func (r localRunner) Run(ctx context.Context, _ Job, tasks []Task, advance func(int64)) error {
	jobs := r.executor.source.Jobs()
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(2 * jobs)
	reading := semaphore.NewWeighted(int64(jobs))
	var metBadData atomic.Bool
	badData := make([]error, len(tasks)) // of which the first is reported, whatever the timing
	for index, task := range tasks {
		if reading.Acquire(inner, 1) != nil || metBadData.Load() {
			break
		}
		group.Go(func() error {
			handOver := sync.OnceFunc(func() { reading.Release(1) })
			err := fault.Guard(func() error { return r.executor.run(inner, task, advance, handOver) })
			if fault.UnlessData(err) != nil {
				return err // which ends the wait for its place
			}
			if badData[index] = err; err != nil {
				metBadData.Store(true)
			}
			handOver()
			return nil
		})
	}
	return cmp.Or(group.Wait(), ctx.Err(), cmp.Or(badData...))
}
