package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/salpack/salpack/audit"
	"github.com/salpack/salpack/ingest"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/manifests"
	"github.com/salpack/salpack/schema"
	"github.com/urfave/cli/v2"
)

func ingestCommand(console *console) *cli.Command {
	run := &conversionRun{console: console}
	return &cli.Command{
		Name: "ingest", ArgsUsage: "SRC... --out DEST",
		Usage: "convert downloads into a store: every annotation, at its own resolution",
		Description: "SRC needs no unpacking or renaming: give an archive, a folder (which may hold archives) or an s3:// prefix.\n" +
			"Running the same command again finishes what is missing. An existing store gains the new datasets.",
		Flags:  run.flags("95", "parquet", "arrow"),
		Action: run.action,
	}
}

// conversionRun is one call of ingest or shard.
type conversionRun struct {
	console *console
	options ingest.Options
	dest    string
	dryRun  bool
	workers onWorkers
}

func (r *conversionRun) flags(quality string, formats ...string) []cli.Flag {
	options := &r.options
	return slices.Concat([]cli.Flag{textFlag("out", "write to `DEST`, a folder or s3://bucket/prefix", &r.dest)},
		sourceFlags(&options.Source), mapFlags(&options.Maps), []cli.Flag{
			choiceFlag("image", "encoding of pictures that have to be encoded", []string{"jpeg", "png"},
				func(choice string) { options.Encoding.PNG = choice == "png" }),
			countFlag("quality", "JPEG quality `N`, up to 100", quality, &options.Encoding.Quality),
			choiceFlag("format", "file format of the shards", formats, func(choice string) { options.Format = schema.Format(choice) }),
			valueFlag("shard-size", "aim for shards of this `SIZE`, in bytes or with a unit", "256MB", func(text string) (err error) {
				options.ShardSize, err = units.ParseBytes(text)
				return err
			}),
			switchFlag("skip-bad", "go on past unreadable items, which the manifest then names", &options.Source.SkipBad),
			switchFlag("replace", "replace a dataset that DEST holds with other sources or options", &options.Replace),
			switchFlag("dry-run", "print the plan, and write nothing", &r.dryRun),
			jsonFlag(r.console),
		}, r.workers.flags())
}

func (r *conversionRun) action(c *cli.Context) error {
	sources, err := arguments(c, 1, many, "out")
	if err != nil {
		return err
	}
	remote, err := r.workers.runner(c)
	if err != nil {
		return err
	} else if remote != nil {
		defer remote.Close()
		r.options.Runner = remote
	}
	plan, err := ingest.NewPlan(c.Context, sources, r.dest, r.options)
	if err != nil {
		return err
	}
	defer plan.Close()
	for _, dataset := range plan.Datasets {
		r.console.warn(dataset.Warnings...)
	}
	if r.dryRun {
		return r.console.result(plan, func() { r.showPlan(plan) })
	}
	r.console.adviseOnCodec()
	progress := r.console.progress("frame")
	if remote != nil {
		remote.Notify = progress.note
	}
	manifest, err := plan.Run(c.Context, func(p ingest.Progress) { progress.report(p.Done, p.Total) })
	if progress.end(); err != nil {
		return err
	}
	summary := r.summarise(plan, manifest)
	return r.console.result(summary, func() { r.showSummary(summary) })
}

func (c *console) adviseOnCodec() {
	if picture.Codec() == "image/jpeg" {
		c.note("note: libjpeg-turbo is not in use, so JPEG files are coded several times more slowly; " +
			"install it with `apt install libturbojpeg0` or `brew install jpeg-turbo`")
	}
}

func (r *conversionRun) showPlan(plan *ingest.Plan) {
	rows := [][]string{{"DATASET", "SPLIT", "ITEMS", "ROWS", "SHARDS", "SIZE", "ACTION"}}
	for _, dataset := range plan.Datasets {
		action := string(dataset.Action)
		if dataset.Action != ingest.Keep && dataset.TasksDone > 0 {
			action += " (" + units.Number(dataset.TasksDone) + " of " + units.Count(dataset.Tasks, "task") + " done)"
		}
		for _, split := range dataset.Splits {
			rows = append(rows, []string{
				dataset.Name, split.Split, units.Number(split.Items), units.Number(split.Rows), units.Number(split.Shards), "~" + units.Bytes(split.Bytes), action,
			})
		}
	}
	r.console.table(rows)
	r.console.line("Nothing was written. Shards and sizes are estimates, and so are the rows of a video without annotations.")
}

// summary is the result of a conversion. Its totals are of this run's datasets.
type summary struct {
	Dest     string           `json:"dest"`
	Rows     int64            `json:"rows"`
	Shards   int              `json:"shards"`
	Bytes    int64            `json:"bytes"`
	Datasets []datasetSummary `json:"datasets"`
}

type datasetSummary struct {
	Name     string           `json:"name"`
	Action   ingest.Action    `json:"action"`
	Found    []schema.Count   `json:"found"`
	Dropped  schema.Tally     `json:"dropped,omitempty"`
	Skipped  []manifests.Skip `json:"skipped,omitempty"`
	Warnings []schema.Finding `json:"warnings,omitempty"`
}

func (r *conversionRun) summarise(plan *ingest.Plan, manifest *manifests.Manifest) summary {
	result := summary{Dest: r.dest}
	for _, planned := range plan.Datasets {
		held := manifest.Dataset(planned.Name)
		// Only decoding shows a video's length, so the plan has not warned of it.
		late := slices.DeleteFunc(slices.Clone(held.Warnings), func(warning schema.Finding) bool { return warning.Code != source.FrameCount })
		r.console.warn(late...)
		result.Datasets = append(result.Datasets, datasetSummary{held.Name, planned.Action, held.Found, held.Dropped, held.Skipped, slices.Concat(planned.Warnings, late)})
		for _, shard := range manifest.ShardsOf(held.Name) {
			result.Rows, result.Shards, result.Bytes = result.Rows+shard.Rows, result.Shards+1, result.Bytes+shard.Bytes
		}
		var skips []schema.Finding
		for _, skip := range held.Skipped {
			skips = append(skips, schema.Warning(audit.SkippedItem, "", "the manifest lists all that were skipped", "skipped %s: %s", skip.Item, skip.Reason))
		}
		r.console.warn(schema.Condense(skips, 3)...)
	}
	return result
}

func (r *conversionRun) showSummary(result summary) {
	outcomes := map[ingest.Action]string{ingest.Replace: "replaced", ingest.Repair: "repaired", ingest.Keep: "already there"}
	var rows [][]string
	for _, dataset := range result.Datasets {
		for _, count := range dataset.Found {
			rows = append(rows, []string{
				dataset.Name, count.Split, units.Count(count.Items, "item"), units.Count(count.Rows, "row"), cmp.Or(outcomes[dataset.Action], "written"),
			})
		}
	}
	r.console.table(rows)
	for _, dataset := range result.Datasets {
		for _, reason := range slices.Sorted(maps.Keys(dataset.Dropped)) {
			r.console.line("%s: left out %s %s", dataset.Name, units.Number(dataset.Dropped[reason]), reason)
		}
	}
	r.console.line("%s: %s in %s, %s", result.Dest, units.Count(result.Rows, "row"), units.Count(result.Shards, "shard"), units.Bytes(result.Bytes))
}
