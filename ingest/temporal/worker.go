package temporal

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/salpack/salpack/ingest"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/internal/pulse"
	"github.com/salpack/salpack/internal/units"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

const (
	// maxTries bounds the attempts at a task that fail or whose worker dies.
	maxTries = 5
	// refusalPause keeps a worker that can do nothing from spinning through the queue.
	refusalPause = time.Second
	idleJobLife  = 2 * time.Minute
	// stopTimeout is how long a stopping worker has to hand its tasks back.
	stopTimeout = time.Second
)

// Work runs tasks from the queue on so many cores (0 is all), until the context ends.
func (c *Connection) Work(ctx context.Context, cores int) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cores = cmp.Or(cores, ordered.AllCores())
	tasks := newTaskWorker(ctx, cores, c.notify)
	defer tasks.jobs.close()
	poller := worker.New(c.client, c.queue, worker.Options{
		Identity:                           tasks.name,
		MaxConcurrentActivityExecutionSize: cores, // as in a local run
		BackgroundActivityContext:          ctx,
		WorkerStopTimeout:                  stopTimeout,
		MaxHeartbeatThrottleInterval:       5 * time.Second, // also the time after which a heartbeat counts as lost
		DeadlockDetectionTimeout:           time.Minute,     // tasks keep every core busy
		OnFatalError:                       func(err error) { stop(c.explain(err)) },
	})
	tasks.register(poller)
	if err := poller.Start(); err != nil {
		return c.explain(err)
	}
	defer poller.Stop()
	c.notify("worker %s takes tasks from the queue %q at %s, on %s", tasks.name, c.queue, c.address, units.Count(cores, "core"))
	for server := (outage{Connection: c}); pause(ctx, requestTimeout); {
		if err := c.ping(ctx); ctx.Err() == nil {
			server.observe(err)
		}
	}
	return context.Cause(ctx)
}

// pause reports whether the time passed before the context ended.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// taskWorker is the activity.
type taskWorker struct {
	name   string
	jobs   *openJobs
	notify func(format string, args ...any)
	// refused is the last refusal that was logged.
	refused atomic.Value
}

func newTaskWorker(ctx context.Context, cores int, notify func(string, ...any)) *taskWorker {
	host, _ := os.Hostname()
	return &taskWorker{
		name: fmt.Sprintf("%d@%s", os.Getpid(), host), notify: notify,
		jobs: &openJobs{ctx: ctx, cores: cores, idle: idleJobLife, jobs: map[ingest.Ticket]*openJob{}},
	}
}

// registry is a worker, or the SDK's test environment.
type registry interface {
	RegisterWorkflowWithOptions(any, workflow.RegisterOptions)
	RegisterActivityWithOptions(any, activity.RegisterOptions)
}

func (w *taskWorker) register(with registry) {
	with.RegisterWorkflowWithOptions(runLanes, workflow.RegisterOptions{Name: runWorkflow})
	with.RegisterWorkflowWithOptions(runBatch, workflow.RegisterOptions{Name: laneWorkflow})
	with.RegisterActivityWithOptions(w.run, activity.RegisterOptions{Name: taskActivity})
}

// run returns the frames that were forecast for the task, which add up to the total of the progress bar.
func (w *taskWorker) run(ctx context.Context, given assignment) (frames int64, err error) {
	var earlier heartbeat
	_ = activity.GetHeartbeatDetails(ctx, &earlier) // a first attempt has none
	if earlier.Tries >= maxTries {
		return 0, send(fault.New(fault.Failure, "a task was begun %d times, and its last worker died or stalled", maxTries).
			WithHint("see the workers' logs, and give them more memory or fewer --jobs; then run the command again"), faultType, true)
	}
	job := w.jobs.use(given.Ticket)
	defer func() { w.jobs.release(job, err != nil && ctx.Err() == nil) }()
	watch := newWatchdog(ctx, activity.GetInfo(ctx).HeartbeatTimeout, earlier.Tries, &job.reads, func(beat heartbeat) { activity.RecordHeartbeat(ctx, beat) })
	defer watch.stop()
	working := pulse.With(watch.ctx, &watch.steps)

	var shared *ingest.Shared
	var task ingest.Task
	var done bool
	if err := fault.Guard(func() (err error) {
		if shared, err = job.open(); err == nil {
			task, done, err = shared.Task(working, given.Task)
		}
		return err
	}); err != nil && ctx.Err() == nil {
		watch.stop()
		return 0, w.refuse(ctx, given.Ticket, err)
	} else if err != nil || done {
		return task.Frames, ctx.Err()
	}

	watch.accept(task.Frames)
	what := fmt.Sprintf("task %d of %s %s", task.Number, task.Dataset, task.Split)
	if err := fault.Guard(func() error { return shared.Run(working, task, watch.advance) }); err != nil {
		err = cmp.Or(context.Cause(working), err)
		w.notify("%s did not finish: %v", what, err)
		return 0, w.failure(err, earlier.Tries+1)
	}
	w.notify("%s is done", what)
	return task.Frames, nil
}

func (w *taskWorker) refuse(ctx context.Context, ticket ingest.Ticket, reason error) error {
	described := *fault.Describe(reason)
	refusal := fault.New(fault.Setup, "worker %s refuses the tasks: %v", w.name, &described).WithHint("%s", described.Hint)
	if refusal.Code = described.Code; w.refused.Swap(ticket) != ticket {
		w.notify("%v", refusal)
	}
	pause(ctx, refusalPause)
	return send(refusal, refusalType, false)
}

// failure leaves it to Temporal to try again, unless that cannot help or has been done enough.
func (w *taskWorker) failure(err error, tries int) error {
	described := *fault.Describe(err)
	final := described.Kind == fault.Data || described.Kind == fault.Usage
	if !final {
		described.Message += fmt.Sprintf(" (on worker %s, attempt %d of %d)", w.name, tries, maxTries)
	}
	return send(&described, faultType, final || tries >= maxTries)
}
