package ingest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/storage"
	"github.com/salpack/salpack/manifests"
)

// Shared is a job that another process planned, opened by a worker. It is safe for concurrent use.
type Shared struct {
	*Executor
	ticket Ticket
	pages  []int
}

// Open returns the ticket's job, to run on so many cores (0 is all). It refuses
// if this process would write other bytes than the planner.
func (t Ticket) Open(ctx context.Context, cores int) (*Shared, error) {
	if err := checkVersions(ctx, t.Versions); err != nil {
		return nil, err
	}
	files, err := openStorage(ctx, t.Dest)
	if err != nil {
		return nil, err
	}
	data, err := loadShared(ctx, files, t.Key)
	if err != nil {
		return nil, err
	}
	var shared sharedJob
	if err := json.Unmarshal(data, &shared); err != nil {
		return nil, fault.InFile(t.Key, err)
	}
	shared.Job.Options.Source.Jobs = cores
	executor, err := NewExecutor(ctx, shared.Job)
	if err != nil {
		return nil, otherSources(err)
	}
	return &Shared{executor, t, shared.Pages}, nil
}

func checkVersions(ctx context.Context, planner manifests.Versions) error {
	own, err := LocalVersions(ctx, planner.FFmpeg != "")
	if err != nil {
		return err
	}
	for _, part := range [][3]string{
		{"salpack", own.Salpack, planner.Salpack}, {"the JPEG codec", own.JPEG, planner.JPEG}, {"ffmpeg", own.FFmpeg, planner.FFmpeg},
	} {
		if part[1] != part[2] {
			return otherVersion(part[0], part[1], part[2])
		}
	}
	return nil
}

func otherVersion(what string, own, planner any) error {
	return fault.New(fault.Setup, "it has %s %v, and the run was planned with %v", what, own, planner).
		WithHint("install the same salpack, libjpeg-turbo and ffmpeg for the workers and for the command that starts the run")
}

func otherSources(cause error) error {
	return fault.New(fault.Setup, "it does not see the sources as they were when the run was planned: %v", cause).
		WithHint("give every worker the same files, with the same times, at the same path or in S3; if they have changed, run the command again")
}

func loadShared(ctx context.Context, files storage.Store, key string) ([]byte, error) {
	data, _, err := files.Load(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		gone := fault.New(fault.Setup, "it does not find the run's tasks in %s: it sees another destination there, or another run has finished", files).
			WithHint("mount the destination at the same path for every worker, or give each the same S3 settings; then run the command again")
		gone.Code = JobGone
		return nil, gone
	}
	return data, err
}

// Task returns a task by its index, and whether it has been done since it was
// planned. It refuses one whose files are not here as the planner saw them.
func (s *Shared) Task(ctx context.Context, index int) (task Task, done bool, err error) {
	page, _ := slices.BinarySearch(s.pages, index+1)
	key := s.ticket.pageKey(page - 1)
	data, err := loadShared(ctx, s.dest.files, key)
	if err != nil {
		return task, false, err
	}
	lines, line := bytes.Split(data, []byte("\n")), index-s.pages[page-1]
	if err := json.Unmarshal(lines[min(line, len(lines)-1)], &task); err != nil {
		return task, false, fault.InFile(key, err)
	}
	// The planner deleted each record that it found wanting.
	earlier, err := s.dest.loadRecord(ctx, task.recordKey())
	if err != nil || earlier != nil && (earlier.Skipped == nil || s.job.Options.Source.SkipBad) {
		return task, err == nil, err
	}
	return task, false, s.checkInputs(ctx, task)
}

func (s *Shared) checkInputs(ctx context.Context, task Task) error {
	dataset, err := s.source.Resolve(s.job.Datasets[task.Dataset])
	if err != nil {
		return otherSources(err)
	}
	if planned := s.job.Planned[task.Dataset].Adapter; dataset.Info.Version != planned {
		return otherVersion("the reader of "+task.Dataset+" in version", dataset.Info.Version, planned)
	}
	dataset.Items = task.Items
	inputs, err := s.survey(ctx, dataset, func(source.Survey) {})
	if err == nil && inputs != task.Inputs {
		err = fmt.Errorf("the files of %s, or of the items after it, have other sizes or times", dataset.ID(task.Items.At(0)))
	}
	if err != nil {
		return otherSources(err)
	}
	return nil
}
