package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/training"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/version"
	"github.com/salpack/salpack/internal/video"
	"github.com/salpack/salpack/manifests"
	"github.com/salpack/salpack/schema"
)

// The manifest and the terminal show this many warnings of one kind, and count the rest.
const warningsOfAKind = 3

// planDataset cuts a dataset into tasks. It never looks at the destination, so every run cuts alike.
func (p *Plan) planDataset(ctx context.Context, dataset *source.Dataset, selection training.Selection) (*DatasetPlan, error) {
	options := p.job.Options
	hasVideo := slices.ContainsFunc(dataset.Items, func(item formats.Item) bool { return item.Video != "" })
	if hasVideo {
		go video.Version(ctx) // ffmpeg starts slowly, so it does while the files are surveyed
	}
	description, err := dataset.Describe(options.Maps)
	if err != nil {
		return nil, err
	}
	surveys, err := p.executor.survey(ctx, dataset)
	if err != nil {
		return nil, err
	}
	versions, err := LocalVersions(ctx, hasVideo)
	if err != nil {
		return nil, err
	}
	p.job.Datasets[dataset.Info.Name] = dataset.Reference()
	p.job.Versions.Salpack, p.job.Versions.JPEG = versions.Salpack, versions.JPEG
	p.job.Versions.FFmpeg = cmp.Or(versions.FFmpeg, p.job.Versions.FFmpeg)
	versions.Adapter = dataset.Info.Version

	d := &DatasetPlan{Name: dataset.Info.Name, selection: selection}
	ofOptions := append(dataset.Unheeded(options.Maps), selection.Warnings...)
	d.Warnings = append(schema.Condense(dataset.Warnings(dataset.Display), warningsOfAKind), ofOptions...)
	d.entry = manifests.Dataset{
		Description: description, Options: options.record(), Versions: versions, Fingerprint: fingerprint(surveys), Origins: selection.Origins,
		Warnings: append(schema.Condense(dataset.Warnings(dataset.Relative), warningsOfAKind), ofOptions...),
	}
	for _, split := range dataset.Splits() {
		p.cutSplit(d, dataset, split, surveys)
	}
	d.Tasks, d.records = len(d.tasks), make([]*record, len(d.tasks))
	return d, p.checkPromise(d, dataset)
}

// LocalVersions names the code in this process on which the bytes of a shard depend.
func LocalVersions(ctx context.Context, withVideo bool) (versions manifests.Versions, err error) {
	versions = manifests.Versions{Salpack: version.Salpack, JPEG: picture.Codec()}
	if withVideo {
		versions.FFmpeg, err = video.Version(ctx)
	}
	return versions, err
}

// bundle is items that go to one task together.
type bundle struct {
	items   []formats.Item
	surveys []source.Survey
}

func newBundle(dataset *source.Dataset, surveys []source.Survey, positions []int) bundle {
	return bundle{pick(dataset.Items, positions), pick(surveys, positions)}
}

// pick returns the elements at some positions. A plan holds every item, so it shares them where it can.
func pick[T any](all []T, positions []int) []T {
	first, count := positions[0], len(positions)
	if positions[count-1] == first+count-1 && slices.IsSorted(positions) {
		return slices.Clip(all[first : first+count])
	}
	picked := make([]T, count)
	for index, position := range positions {
		picked[index] = all[position]
	}
	return picked
}

// frames forecasts the length of each item.
func (b bundle) frames() []int64 {
	frames := make([]int64, len(b.items))
	for index, item := range b.items {
		frames[index] = forecastFrames(item, b.surveys[index])
	}
	return frames
}

// cutSplit fills each task before it begins the next, so that mending a file moves no earlier cut.
func (p *Plan) cutSplit(d *DatasetPlan, dataset *source.Dataset, split string, surveys []source.Survey) {
	options, conversion := p.job.Options, p.executor.conversion
	shuffled, capacity := options.Training != nil && options.Training.Shuffle, options.ShardSize
	if shuffled { // the rows of a task are mixed across all its shards
		capacity = max(capacity, DefaultShardSize)
	}
	forecast, tasks, bundles := Forecast{Split: split}, []Task{{}}, [][][]int{nil} // of each task, as positions
	for _, positions := range conversion.Bundles(dataset.Items, split) {
		rows, bytes := conversion.forecast(dataset, newBundle(dataset, surveys, positions))
		if last := len(tasks) - 1; len(bundles[last]) > 0 && tasks[last].Bytes+bytes > capacity {
			tasks, bundles = append(tasks, Task{}), append(bundles, nil)
		}
		last := len(tasks) - 1
		tasks[last].Bytes, bundles[last] = tasks[last].Bytes+bytes, append(bundles[last], positions)
		forecast.Items, forecast.Rows, forecast.Bytes = forecast.Items+int64(len(positions)), forecast.Rows+rows, forecast.Bytes+bytes
	}
	options.spread(tasks, forecast.Bytes)
	shared := asJSON([]any{d.entry.Description, d.entry.Options, d.entry.Versions, conversion.Columns(), split})
	for number, task := range tasks {
		if shuffled { // sources are read fastest in their own order
			slices.SortFunc(bundles[number], func(a, b []int) int { return a[0] - b[0] })
		}
		task.Dataset, task.Split, task.Number = d.Name, split, number
		task.take(newBundle(dataset, surveys, slices.Concat(bundles[number]...)), shared)
		d.tasks = append(d.tasks, task)
		forecast.Shards += max(1, int64(task.Files), (task.Bytes-1)/largestShard(options.ShardSize)+1)
	}
	forecast.Shards = min(forecast.Shards, forecast.Rows)
	d.Splits = append(d.Splits, forecast)
}

// take gives a task its items, and the hash of those and of what it shares with other tasks.
func (t *Task) take(all bundle, shared string) {
	for _, frames := range all.frames() {
		t.Frames += frames
	}
	t.Items, t.Inputs = all.items, fingerprint(all.surveys)
	t.Hash = shortHash(shared, asJSON(t.Inputs), asJSON(t.Files))
}

// forecastFrames guesses the length of a clip that its listing does not give. Asking ffmpeg would take a tenth of a second for each.
func forecastFrames(item formats.Item, files source.Survey) int64 {
	const videoFrameBytes, usualClip = 8_000, 600
	switch {
	case !item.Clip:
		return 1
	case item.Frames > 0:
		return int64(item.Frames)
	case item.Video != "":
		return files.VideoBytes/videoFrameBytes + 1
	}
	return usualClip
}
