package main

import (
	"bytes"
	"errors"
	"image"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/salpack/salpack/eval"
	"github.com/salpack/salpack/ingest/training"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/storage"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/schema"
	"github.com/urfave/cli/v2"
)

// defaultBootstrap is the number of resamplings where several sets of predictions are compared.
const defaultBootstrap = 1000

func evalCommand(console *console) *cli.Command {
	run := &evalRun{console: console}
	options := &run.options
	return &cli.Command{
		Name: "eval", ArgsUsage: "PATH PREDICTIONS...",
		Usage: "score predicted maps or scanpaths, as the benchmarks do",
		Description: "PATH is a download or a store. PREDICTIONS is a folder, archive or s3:// prefix that holds\n" +
			"<id without the dataset>.png, .jpg or .npy for each row, or a CSV file of scanpaths.\n" +
			"Without --split, each labelled split that has any prediction is scored, and must have all.",
		Flags: slices.Concat(ruleFlags(options), run.reportFlags(), mergeFlags(&options.Sphere),
			sourceFlags(&options.Source), mapFlags(&options.Maps), []cli.Flag{jsonFlag(console)}),
		Action: run.action,
	}
}

// evalRun is one call of eval.
type evalRun struct {
	console *console
	options eval.Options
	humans  []string
	// The files to write, where they are asked for.
	items, attributes, plot string
}

func protocolFlag(rules *eval.Rules) cli.Flag {
	return optionalChoice("protocol", "whose conventions apply", "the dataset's own", &rules.Protocol, eval.Protocols()...)
}

func targetFlag(rules *eval.Rules) cli.Flag {
	return optionalChoice("target", "the truth to score against", "what the dataset has", &rules.Target, "eye", "head", "mask", "instances")
}

func ruleFlags(options *eval.Options) []cli.Flag {
	return []cli.Flag{
		listFlag("metrics", "the measures, by `KEYS` such as cc,nss,auc_judd or mae,max_f,s_measure; or all", "the protocol's", &options.Metrics),
		protocolFlag(&options.Rules),
		targetFlag(&options.Rules),
		optionalChoice("average", "what counts equally", "the protocol's", &options.Average, "frame", "item", "group"),
		switchFlag("unsupervised", "match predicted objects to true ones by their scores, not by their ids", &options.Unsupervised),
		textFlag("ig-baseline", "measure information gain from the maps in `DIR`", &options.Baselines),
	}
}

func (r *evalRun) reportFlags() []cli.Flag {
	return []cli.Flag{
		listFlag("humans", "add `ROWS` in which observers predict each other: one-human, leave-one-out, infinite-humans", "", &r.humans),
		&cli.IntFlag{Name: "bootstrap", Usage: "give 95% intervals from `N` resamplings, or none for 0", Destination: &r.options.Bootstrap,
			DefaultText: strconv.Itoa(defaultBootstrap) + " for several PREDICTIONS"},
		&cli.Uint64Flag{Name: "seed", Usage: "seed `N` of the bootstrap", Destination: &r.options.Seed},
		textFlag("csv", "write the scores of each item to `FILE`", &r.items),
		textFlag("attribute-csv", "write the scores of each split, group and attribute to `FILE`", &r.attributes),
		textFlag("plot", "draw the precision-recall and ROC curves in `FILE`.svg", &r.plot),
	}
}

func mergeFlags(sphere *eval.Sphere) []cli.Flag {
	return append(sphereFlags(&sphere.Layout),
		valueFlag("size", "the views were cut at `WxH`", "that of their predictions", func(text string) error {
			var size training.Size
			err := size.UnmarshalText([]byte(text))
			sphere.Face = image.Point(size)
			return err
		}),
		positiveFlag("equator-bias", "multiply each 360° map by a Gaussian of the latitude, whose sigma is `DEG`", "", &sphere.EquatorBias),
		textFlag("save-merged", "write each merged 360° map to `DIR`", &sphere.Save))
}

func (r *evalRun) action(c *cli.Context) error {
	args, err := arguments(c, 2-min(len(r.humans), 1), many)
	if err != nil {
		return err
	}
	options := r.options
	options.Items, options.Attributes, options.Curves = r.items != "", r.attributes != "", r.plot != ""
	if len(args) > 2 && !c.IsSet("bootstrap") {
		options.Bootstrap = defaultBootstrap
	}
	for _, human := range r.humans {
		options.Humans = append(options.Humans, eval.Human(human))
	}
	if err := r.checkFiles(append(args, options.Source.SplitFile, options.Source.Layout.File)); err != nil {
		return err
	}
	progress := r.console.progress("row")
	options.Progress = progress.report
	report, err := eval.Evaluate(c.Context, args[0], args[1:], options)
	if progress.end(); err != nil {
		return err
	}
	r.console.warn(report.Warnings...)
	if err := r.console.result(report, func() { r.show(report) }); err != nil {
		return err
	}
	return errors.Join(writeFile(r.items, report.WriteItems), writeFile(r.attributes, report.WriteAttributes), writeFile(r.plot, report.WritePlot))
}

// checkFiles refuses, before the work, files that could not be written or would replace an input or each other.
func (r *evalRun) checkFiles(taken []string) error {
	if r.plot != "" && !strings.EqualFold(filepath.Ext(r.plot), ".svg") {
		return fault.Usagef("--plot draws SVG").In(r.plot).WithHint("give a name that ends in .svg")
	}
	for _, file := range []string{r.items, r.attributes, r.plot} {
		if file == "" {
			continue
		}
		if folder, err := os.Stat(filepath.Dir(file)); err != nil || !folder.IsDir() {
			return fault.Usagef("its folder is not on this disk").In(file).WithHint("make the folder first")
		}
		taken = slices.DeleteFunc(taken, func(location string) bool { return location == "" })
		if storage.CheckApart(taken, file) != nil {
			return fault.Usagef("this is, or lies within, something else that the command names").In(file).WithHint("give another file")
		}
		taken = append(taken, file)
	}
	return nil
}

func writeFile(name string, write func(io.Writer) error) error {
	if name == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return os.WriteFile(name, content.Bytes(), 0o666)
}

func (r *evalRun) show(report *eval.Report) {
	unit := string(report.Average)
	if report.Target == eval.Instances && report.Average == eval.ByItem {
		unit = "object"
	}
	r.console.line("%s (%s): %s of %s; protocol %s, target %s, averaged by %s", report.Dataset, strings.Join(report.Splits, ", "),
		units.Count(report.Rows, "row"), units.Count(report.Items, "item"), report.Protocol, report.Target, unit)
	r.console.table(scoreTable(report))
	if report.Bootstrap > 0 {
		r.console.line("In brackets: the middle 95%% of %s.", units.Count(report.Bootstrap, "resampling"))
	}
	r.showNotes(report.Dataset, report.Notes)
	for _, result := range report.Results {
		r.showNotes(result.Name, result.Notes)
		for _, key := range slices.Sorted(maps.Keys(result.Undefined)) {
			r.console.line("%s: %s with no %s, left out of its average", result.Name, units.Count(result.Undefined[key], "row"), key)
		}
	}
}

// scoreTable has a line for each measure, and a column for each set of predictions.
func scoreTable(report *eval.Report) [][]string {
	rows := [][]string{{"MEASURE", "BETTER"}}
	for _, result := range report.Results {
		rows[0] = append(rows[0], result.Name)
	}
	for _, measure := range report.Measures {
		row := []string{measure.Key, "higher"}
		if measure.LowerIsBetter {
			row[1] = "lower"
		}
		for _, result := range report.Results {
			cell := result.Scores[measure.Key].String()
			if interval, has := result.Intervals[measure.Key]; has && interval[0].Defined() {
				cell += " [" + interval[0].String() + ", " + interval[1].String() + "]"
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return rows
}

func (r *evalRun) showNotes(subject string, notes schema.Tally) {
	for _, note := range slices.Sorted(maps.Keys(notes)) {
		r.console.line("%s: %s: %s", subject, note, units.Number(notes[note]))
	}
}
