package ingest

import (
	"context"
	"crypto/rand"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/internal/storage"
	"github.com/salpack/salpack/manifests"
)

// Ticket is all that another process needs to find a shared job. It holds no secret.
type Ticket struct {
	Dest string `json:"dest"`
	// Key has a random part, so that only the planner's own destination holds it.
	Key      string             `json:"key"`
	Versions manifests.Versions `json:"versions"`
}

// JobGone is the code of a ticket whose files are not in the destination.
const JobGone = "job-gone"

// sharedJob is the object that a ticket names. Its tasks lie beside it in pages, one to a line.
type sharedJob struct {
	Job Job `json:"job"`
	// Pages holds the number of each page's first task.
	Pages []int `json:"pages"`
}

// A worker loads a page for each task, so a page ends with the task that takes it past this size.
const pageBytes = 128 << 10

func (t Ticket) pageKey(page int) string { return fmt.Sprintf("%s-%d", t.Key, page) }

// ID is the same for runs of one command, however many of their tasks are done.
func (j Job) ID() (string, error) {
	j, err := j.absolute()
	return shortHash(storage.Canonical(j.Dest), asJSON(j.Sources), asJSON(j.Planned), asJSON(j.Options.Source.SkipBad)), err
}

// absolute returns the job with paths that mean the same from any working folder.
func (j Job) absolute() (_ Job, err error) {
	j.Sources = slices.Clone(j.Sources)
	locations := []*string{&j.Dest, &j.Options.Source.Layout.File}
	for index := range j.Sources {
		locations = append(locations, &j.Sources[index])
	}
	if j.Options.Training != nil {
		own := *j.Options.Training
		own.Extras, j.Options.Training = slices.Clone(own.Extras), &own
		for index := range own.Extras {
			locations = append(locations, &own.Extras[index].Location)
		}
	}
	for _, location := range locations {
		if *location != "" && !storage.IsRemote(*location) {
			if *location, err = filepath.Abs(*location); err != nil {
				break
			}
		}
	}
	return j, err
}

// Share stores the job and some of its tasks in the destination, until the
// clean-up after a commit. Workers know each task by its index.
func (j Job) Share(ctx context.Context, tasks []Task) (Ticket, error) {
	j, err := j.absolute()
	if err != nil {
		return Ticket{}, err
	}
	files, err := openStorage(ctx, j.Dest)
	if err != nil {
		return Ticket{}, err
	}
	ticket := Ticket{j.Dest, path.Join(stateFolder(tasks[0].Dataset), tasks[0].Plan, "job-"+rand.Text()), j.Versions}
	shared := sharedJob{Job: j}
	for _, task := range tasks {
		if err := checkPortable(task.Items); err != nil {
			return Ticket{}, err
		}
	}
	if err := ordered.Map(ctx, ordered.NewCores(concurrentRequests), func(ctx context.Context, submit func(func() error) bool) {
		for next := 0; next < len(tasks); {
			var page []byte
			key := ticket.pageKey(len(shared.Pages))
			for shared.Pages = append(shared.Pages, next); next < len(tasks) && len(page) < pageBytes; next++ {
				page = fmt.Appendln(page, asJSON(tasks[next]))
			}
			if !submit(func() error { return storage.Put(ctx, files, key, page) }) {
				return
			}
		}
	}, func(err error) error { return err }); err != nil {
		return Ticket{}, err
	}
	return ticket, storage.Put(ctx, files, ticket.Key, []byte(asJSON(shared)))
}

// checkPortable refuses names that JSON would change.
func checkPortable(items formats.Items) error {
	for item := range items.Values() {
		for _, file := range append(slices.Clip(item.Files), formats.File{Path: item.Video}) {
			if !utf8.ValidString(file.Path) {
				return fault.New(fault.Setup, "the name %q is not UTF-8, so it cannot be sent to a worker", file.Path).
					WithHint("rename the file, or run without --temporal")
			}
		}
	}
	return nil
}

// Unfinished returns those of a run's tasks that have left no record yet.
func (j Job) Unfinished(ctx context.Context, tasks []Task) ([]Task, error) {
	files, err := openStorage(ctx, j.Dest)
	if err != nil {
		return nil, err
	}
	recorded := map[string]bool{}
	for name, planned := range j.Planned {
		objects, err := files.List(ctx, path.Join(stateFolder(name), planned.Plan))
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			recorded[object.Key] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(tasks), func(task Task) bool { return recorded[task.recordKey()] }), nil
}
