package ingest

import (
	"cmp"
	"context"
	"iter"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/training"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/spool"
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
	hasVideo := dataset.Any(func(kind formats.Kind) bool { return kind.Video })
	if hasVideo {
		go video.Version(ctx) // ffmpeg starts slowly, so it does while the files are surveyed
	}
	description, err := dataset.Describe(options.Maps)
	if err != nil {
		return nil, err
	}
	surveys := spool.NewWriter(codeSurvey)
	fingerprint, err := p.executor.survey(ctx, dataset, surveys.Add)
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
		Description: description, Options: options.record(), Versions: versions, Fingerprint: fingerprint, Origins: selection.Origins,
		Warnings: append(schema.Condense(dataset.Warnings(dataset.Relative), warningsOfAKind), ofOptions...),
	}
	listed := surveyed{dataset, surveys.Finish()}
	for _, split := range dataset.Splits() {
		p.cutSplit(d, listed, split)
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

// surveyed is a dataset, with a survey of each of its items.
type surveyed struct {
	*source.Dataset
	surveys spool.List[source.Survey]
}

// bundle is items that go to one task together, with the forecast length of each.
type bundle struct {
	items   []formats.Item
	surveys []source.Survey
	frames  []int64
}

// pick fills a bundle with the items at some positions.
func (s surveyed) pick(b *bundle, positions []int) {
	*b = bundle{b.items[:0], b.surveys[:0], b.frames[:0]}
	for _, position := range positions {
		item, survey := s.Items.At(position), s.surveys.At(position)
		b.items, b.surveys, b.frames = append(b.items, item), append(b.surveys, survey), append(b.frames, forecastFrames(item, survey))
	}
}

// dealt is the positions of a bundle's items, and the number of their task.
type dealt struct {
	task      int
	positions []int
}

func codeDealt(c *spool.Coder, d *dealt) {
	spool.Number(c, &d.task)
	spool.Slice(c, &d.positions, spool.Number[int])
}

// cutSplit fills each task before it begins the next, so that mending a file moves no earlier cut.
func (p *Plan) cutSplit(d *DatasetPlan, dataset surveyed, split string) {
	options, conversion := p.job.Options, p.executor.conversion
	shuffled, capacity := options.Training != nil && options.Training.Shuffle, options.ShardSize
	if shuffled { // the rows of a task are mixed across all its shards
		capacity = max(capacity, DefaultShardSize)
	}
	forecast, bundles := Forecast{Split: split}, spool.NewSorter(codeDealt)
	var tasks []Task
	var next bundle
	for positions := range conversion.Bundles(dataset.Items, split) {
		dataset.pick(&next, positions)
		rows, bytes := conversion.forecast(dataset.Dataset, next)
		if len(tasks) == 0 || tasks[len(tasks)-1].Bytes+bytes > capacity {
			tasks = append(tasks, Task{Dataset: d.Name, Split: split, Number: len(tasks)})
		}
		task, place := len(tasks)-1, 0
		if tasks[task].Bytes += bytes; shuffled {
			place = positions[0] // sources are read fastest in their own order
		}
		bundles.Add(spool.NumberKey(task, place), dealt{task, positions})
		forecast.Items, forecast.Rows, forecast.Bytes = forecast.Items+int64(len(positions)), forecast.Rows+rows, forecast.Bytes+bytes
	}
	options.spread(tasks, forecast.Bytes)
	dataset.fill(tasks, bundles.Finish().Values())
	shared := asJSON([]any{d.entry.Description, d.entry.Options, d.entry.Versions, conversion.Columns(), split})
	for _, task := range tasks {
		task.Hash = shortHash(shared, asJSON(task.Inputs), asJSON(task.Files))
		d.tasks = append(d.tasks, task)
		forecast.Shards += max(1, int64(task.Files), (task.Bytes-1)/largestShard(options.ShardSize)+1)
	}
	forecast.Shards = min(forecast.Shards, forecast.Rows)
	d.Splits = append(d.Splits, forecast)
}

// fill gives tasks their items, which are parts of one list, from bundles in the order of the tasks.
func (s surveyed) fill(tasks []Task, bundles iter.Seq[dealt]) {
	var items formats.ItemWriter
	var next bundle
	ends, inputs := make([]int, len(tasks)+1), make([]fingerprinter, len(tasks))
	for task := range inputs {
		inputs[task] = newFingerprinter()
	}
	for b := range bundles {
		s.pick(&next, b.positions)
		for index, item := range next.items {
			items.Add(item)
			inputs[b.task].add(next.surveys[index])
			tasks[b.task].Frames += next.frames[index]
		}
		ends[b.task+1] = items.Len()
	}
	all := items.Finish()
	for task := range tasks {
		tasks[task].Items, tasks[task].Inputs = all.Slice(ends[task], ends[task+1]), inputs[task].sum()
	}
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
