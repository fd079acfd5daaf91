package training_test

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/salpack/salpack/convert"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/catalog"
	"github.com/salpack/salpack/ingest"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/training"
)

// farRunner knows of a job only what JSON carries.
type farRunner struct{}

func (farRunner) Run(ctx context.Context, job ingest.Job, tasks []ingest.Task, advance func(int64)) error {
	type message struct {
		Job   ingest.Job
		Tasks []ingest.Task
	}
	var received message
	text, _ := json.Marshal(message{job, tasks})
	if err := json.Unmarshal(text, &received); err != nil {
		return err
	}
	executor, err := ingest.NewExecutor(ctx, received.Job)
	if err != nil {
		return err
	}
	defer executor.Close()
	for _, task := range received.Tasks {
		if err := executor.Run(ctx, task, advance); err != nil {
			return err
		}
	}
	return nil
}

func TestAWorkerWritesTheSameShards(t *testing.T) {
	size := training.Size{X: 16, Y: 16}
	for name, options := range map[string]training.Options{
		"cosal2015":         {Size: size, Fit: convert.Crop, TargetSize: training.SourceSize, Group: training.WholeGroup, Holdout: 0.4, Seed: 3},
		"salient360-videos": {Size: size, Clip: 2, Shuffle: true, MinShards: 3, SphereLayout: convert.SphereLayout{Projection: convert.Cubemap, CubePad: 1, YawShifts: 2}},
	} {
		sources := []string{catalog.Generate(t, name, fixture.Size{})}
		here, err := ingest.Run(t.Context(), sources, t.TempDir(), ingest.Options{Training: &options, Source: source.Options{Jobs: 1}})
		if err != nil {
			t.Fatal(err)
		}
		there, err := ingest.Run(t.Context(), sources, t.TempDir(), ingest.Options{Training: &options, Runner: farRunner{}})
		if err != nil || !reflect.DeepEqual(here, there) {
			t.Errorf("%s: %v\n%+v\n%+v", name, err, here, there)
		}
	}
}

func TestShuffledStillsAreDealtInRunsThatAStoreReadsAtOnce(t *testing.T) {
	items := make([]formats.Item, 1000)
	for index := range items {
		items[index].Key = strconv.Itoa(index)
	}
	conversion, err := training.New(t.Context(), training.Options{Shuffle: true}, source.Maps{}, source.Encoding{})
	if err != nil {
		t.Fatal(err)
	}
	var bundles [][]int
	for bundle := range conversion.Bundles(formats.ItemsOf(items...), "") {
		bundles = append(bundles, slices.Clone(bundle))
	}
	for _, run := range bundles {
		if len(run) != 100 || run[99] != run[0]+99 {
			t.Errorf("a run is %v", run)
		}
	}
	if dealt := slices.Concat(bundles...); slices.IsSorted(dealt) || len(slices.Compact(slices.Sorted(slices.Values(dealt)))) != len(items) {
		t.Errorf("the items are dealt as %v", dealt)
	}
}

func FuzzSize(f *testing.F) {
	for _, seed := range []string{"384x224", "1X8192", "source", "x", "-1x-1"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var size, again training.Size
		if size.UnmarshalText(text) != nil {
			return
		}
		if written, _ := size.MarshalText(); again.UnmarshalText(written) != nil || again != size {
			t.Errorf("%q is read as %v, which comes back as %v", text, size, again)
		}
	})
}
