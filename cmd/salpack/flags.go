package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/salpack/salpack/convert"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/schema"
)

// parsed is a flag's value, which parse checks and stores.
type parsed func(text string) error

func (p parsed) Set(text string) error { return p(text) }
func (parsed) String() string          { return "" }

// valueFlag returns a flag that hands its text to parse. A word of the usage in backquotes names the value.
func valueFlag(name, usage, byDefault string, parse func(text string) error) *cli.GenericFlag {
	return &cli.GenericFlag{Name: name, Usage: usage, DefaultText: byDefault, Value: parsed(parse)}
}

func switchFlag(name, usage string, into *bool) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, Destination: into, DisableDefaultText: true}
}

func textFlag(name, usage string, into *string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Destination: into}
}

// countFlag takes a whole number from 1 up, so that 0 can stand for a flag that is not given.
func countFlag(name, usage, byDefault string, into *int) *cli.GenericFlag {
	return valueFlag(name, usage, byDefault, func(text string) (err error) {
		if *into, err = strconv.Atoi(text); err != nil || *into < 1 {
			return fault.Usagef("it must be a whole number, at least 1")
		}
		return nil
	})
}

// listFlag may be repeated, or given several values with commas between them.
func listFlag(name, usage, byDefault string, into *[]string) cli.Flag {
	return valueFlag(name, usage, byDefault, func(text string) error {
		for value := range strings.SplitSeq(text, ",") {
			*into = append(*into, strings.TrimSpace(value))
		}
		return nil
	})
}

// choiceFlag takes one of some words, of which the first is the default.
func choiceFlag(name, usage string, choices []string, choose func(choice string)) withChoices {
	flag := valueFlag(name, usage, choices[0], func(text string) error {
		if text = strings.ToLower(text); !slices.Contains(choices, text) {
			return fault.Usagef("it must be %s", strings.Join(choices, " or "))
		}
		choose(text)
		return nil
	})
	return withChoices{flag, choices}
}

// withChoices shows a flag's choices in the help, where the name of its value would be.
type withChoices struct {
	*cli.GenericFlag
	choices []string
}

func (f withChoices) String() string {
	return strings.Replace(f.GenericFlag.String(), " value\t", " "+strings.Join(f.choices, "|")+"\t", 1)
}

func sigmaFlag(name, usage string, into *schema.Sigma) cli.Flag {
	return valueFlag(name, usage, "the dataset's recipe", func(text string) error { return into.UnmarshalText([]byte(text)) })
}

func jsonFlag(console *console) cli.Flag {
	return switchFlag("json", "print the result as one JSON document", &console.asJSON)
}

func jobsFlag(into *int) cli.Flag {
	jobs := countFlag("jobs", "use `N` cores", "all", into)
	jobs.Action = func(*cli.Context, any) error {
		ordered.UseCores(*into)
		return nil
	}
	return jobs
}

// sourceFlags are those of every command that reads a download.
func sourceFlags(options *source.Options) []cli.Flag {
	return []cli.Flag{
		listFlag("dataset", "take the files for dataset `NAME`, and no other (repeatable)", "detect", &options.Datasets),
		textFlag("layout", "read your own data, as the YAML `FILE` describes it", &options.Layout.File),
		listFlag("split", "only the split `NAME` (repeatable)", "all", &options.Splits),
		countFlag("limit", "only the first `N` items of each split", "all", &options.Limit),
		countFlag("fold", "take the splits from published fold `K`", "1", &options.Fold),
		textFlag("split-file", "take the splits from `FILE`, a table of item (or group) and split", &options.SplitFile),
		jobsFlag(&options.Jobs),
	}
}

// mapFlags are those of every command that may render maps.
func mapFlags(maps *source.Maps) []cli.Flag {
	return []cli.Flag{
		choiceFlag("maps", "whether a published map is taken as it is, or every map is drawn from its points", []string{"published", "render"},
			func(choice string) { maps.Render = choice == "render" }),
		sigmaFlag("sigma", "render eye maps with a plain Gaussian of this `WIDTH`, such as 19px or 1.5deg", &maps.Sigma),
		sigmaFlag("head-sigma", "render head maps with a plain Gaussian of this `WIDTH`, such as 3.34deg", &maps.HeadSigma),
		choiceFlag("map-depth", "bits a pixel in the maps that salpack draws or resizes", []string{"8", "16"},
			func(choice string) { maps.Depth, _ = strconv.Atoi(choice) }),
	}
}

// optionalChoice is a choiceFlag whose default is none of its choices.
func optionalChoice[T ~string](name, usage, byDefault string, into *T, choices ...string) cli.Flag {
	flag := choiceFlag(name, usage, choices, func(choice string) { *into = T(choice) })
	flag.DefaultText = byDefault
	return flag
}

func positiveFlag(name, usage, byDefault string, into *float64) cli.Flag {
	return valueFlag(name, usage, byDefault, func(text string) (err error) {
		if *into, err = strconv.ParseFloat(text, 64); err != nil || !(*into > 0) {
			return fault.Usagef("it must be a number above 0")
		}
		return nil
	})
}

// sphereFlags are those of every command that cuts a sphere into views, or merges them.
func sphereFlags(layout *convert.SphereLayout) []cli.Flag {
	return []cli.Flag{
		choiceFlag("projection", "views of a 360° source", []string{"equirectangular", string(convert.Cubemap), string(convert.DoubleCube), string(convert.Viewports)},
			func(choice string) {
				layout.Projection = convert.Unfolding(strings.TrimPrefix(choice, "equirectangular"))
			}),
		valueFlag("cube-pad", "add `P` pixels of the neighbouring faces on each side of a face", "0", func(text string) (err error) {
			if layout.CubePad, err = strconv.Atoi(text); err != nil {
				return fault.Usagef("it must be a whole number of pixels")
			}
			return nil
		}),
		positiveFlag("fov", "a viewport is `DEG` degrees wide", fmt.Sprint(convert.DefaultFOV), &layout.FOV),
		countFlag("yaw-shifts", "repeat each 360° row `N` times, at even turns around the vertical axis", "1", &layout.YawShifts),
	}
}
