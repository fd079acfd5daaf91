// Package audit tells what is in downloads, stores and training shards, and
// what is wrong with them. It changes nothing.
package audit

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/salpack/salpack/convert"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/manifests"
	"github.com/salpack/salpack/schema"
)

// Kind says what a location holds.
type Kind string

// The kinds.
const (
	Download       Kind = "download"
	Store               = Kind(manifests.Store)
	TrainingShards      = Kind(manifests.TrainingShards)
)

// findingOf gives an error of bad data the code and the remedy that every finding has.
func findingOf(problem *fault.Error) schema.Finding {
	finding := schema.FindingOf(problem)
	finding.Code, finding.Hint = cmp.Or(finding.Code, fault.Unreadable), cmp.Or(finding.Hint, fault.Redownload)
	return finding
}

// storedFiles opens a location if salpack wrote it, even if its manifest is lost. For any other it returns nil.
func storedFiles(ctx context.Context, location string) (manifests.Files, error) {
	stored, err := source.IsStore(ctx, location)
	if err != nil {
		return nil, err
	}
	files, err := manifests.OpenFiles(ctx, location)
	if stored {
		return files, err
	}
	if err == nil {
		// What cannot be listed, such as an archive, is left to be opened as a download.
		objects, _ := files.List(ctx, manifests.DataFolder)
		for _, object := range objects {
			if manifests.PlanOf(object.Key) != "" {
				return files, nil
			}
		}
	}
	return nil, nil
}

// selectsItems reports whether the options choose or move single items, which a manifest does not list.
func selectsItems(options source.Options) bool {
	return options.Limit > 0 || options.Fold > 0 || options.SplitFile != ""
}

// selectShards returns the shards of the datasets and splits that the options name.
func selectShards(shards []manifests.Shard, options source.Options) []manifests.Shard {
	return slices.DeleteFunc(slices.Clone(shards), func(shard manifests.Shard) bool { return !options.Selects(shard) })
}

// checkSelection refuses options that a manifest cannot answer.
func checkSelection(location string, manifest *manifests.Manifest, options source.Options) error {
	if manifest.Kind == manifests.TrainingShards && selectsItems(options) {
		return fault.Usagef("--limit, --fold and --split-file cannot work on training shards").In(location).WithHint("choose with --dataset and --split")
	}
	if len(selectShards(manifest.Shards, options)) == 0 && len(manifest.Shards) > 0 && options.SplitFile == "" {
		return fault.Usagef("no shard is of the datasets and splits that were asked for").In(location).WithHint("`salpack inspect` without flags shows what there is")
	}
	return nil
}

// itemRows returns the number of an item's rows, which for a video is a forecast.
func itemRows(item formats.Item) int64 {
	if item.Clip {
		return int64(item.Frames)
	}
	return 1
}

func rowsOf(items formats.Items) (rows int64) {
	for item := range items.Values() {
		rows += itemRows(item)
	}
	return rows
}

// shrink returns a map or mask in so many cells, with 8-bit or 16-bit levels as its values, or a float map's own.
func shrink(file *schema.Picture, size image.Point) (*schema.Density, error) {
	resizer := convert.Resizer{Size: size}
	if file.Density != nil {
		return resizer.Density(file.Density), nil
	}
	levels, err := source.Levels(file)
	if err != nil {
		return nil, err
	}
	return resizer.Map(levels), nil
}
