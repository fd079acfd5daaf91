package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/schema"
)

// Codes of what listing a download can find, besides those of package formats.
const (
	DuplicateItem  = "duplicate-item"
	CountDiffers   = "count-differs"
	NoStimuli      = "no-stimuli"
	NoAnnotations  = "no-annotations"
	GenericLayout  = "generic-layout"
	BrokenArchive  = "broken-archive"
	UnlistedInFile = "split-file-mismatch"
)

// listDownloads lists the named datasets, or all that are found if there are no names.
func (s *Source) listDownloads(ctx context.Context, names []string) ([]*Dataset, error) {
	for _, name := range names {
		if _, err := formats.Named(s.options.Adapters, name); err != nil {
			return nil, err
		}
	}
	if err := s.tree.Scan(ctx); err != nil {
		return nil, err
	}
	broken := slices.DeleteFunc(s.files.Problems(), s.tolerate)
	if len(broken) > 0 && !s.options.SkipBad {
		return nil, broken[0]
	}
	matches, err := formats.Detect(s.tree, s.options.Adapters, names...)
	if err != nil && !s.tolerate(err) {
		return nil, cmp.Or(append(broken, err)...)
	}
	var datasets []*Dataset
	for _, match := range matches {
		dataset, err := s.listMatch(ctx, match)
		if err == nil {
			datasets = append(datasets, dataset)
		} else if !s.tolerate(err) {
			return nil, err
		}
	}
	for _, problem := range broken {
		described := fault.Describe(problem)
		datasets[0].warnings = append(datasets[0].warnings, schema.Warning(BrokenArchive, described.Path, described.Hint, "%s", described.Message))
	}
	return datasets, nil
}

// tolerate gives an error of bad data to Options.Bad, and reports whether it could.
func (s *Source) tolerate(err error) bool {
	if s.options.Bad == nil || fault.KindOf(err) != fault.Data {
		return false
	}
	s.options.Bad(fault.Describe(s.displayed(err)))
	return true
}

func (s *Source) listMatch(ctx context.Context, match formats.Match) (*Dataset, error) {
	d := &Dataset{source: s, adapter: match.Adapter, Info: match.Adapter.Info()}
	for _, part := range match.Parts {
		if !slices.Contains(d.roots, part.Root) {
			d.roots = append(d.roots, part.Root)
		}
	}
	options := formats.ListOptions{Cores: s.Jobs()}
	if folds := d.Info.Folds; folds > 0 {
		if options.Fold = s.options.Fold; options.Fold > folds {
			return nil, fault.Usagef("%s has folds 1 to %d, so --fold %d cannot work", d.Info.Name, folds, options.Fold)
		}
	}
	listing, err := match.Adapter.List(ctx, s.tree, match.Parts, options)
	if err != nil {
		return nil, err
	}
	d.Items, d.warnings = listing.Items, listing.Warnings
	d.Info.Release = cmp.Or(listing.Release, d.Info.Release)
	if listing.Expected != nil {
		d.Info.Expected = listing.Expected
	}
	d.Info.Recipe, d.Info.HeadRecipe = cmp.Or(listing.Recipe, d.Info.Recipe), cmp.Or(listing.HeadRecipe, d.Info.HeadRecipe)
	if err := d.checkItems(); err != nil {
		return nil, err
	}
	d.warnOfGaps()
	return d, nil
}

// checkItems refuses a listing whose rows could not be stored or told apart.
func (d *Dataset) checkItems() error {
	byKey := spool.NewSorter(spool.Number[int])
	for position, item := range d.Items.All() {
		byKey.Add(item.Key, position)
		if item.Frames > formats.MaxFrames {
			return tooManyFrames().In(fileOf(item))
		}
		if err := schema.CheckSplitName(item.Split); err != nil {
			return fault.Dataf(fault.Unreadable, "%w", err).In(fileOf(item)).WithHint("rename the split")
		}
	}
	for _, copies := range byKey.Finish().Groups() {
		if len(copies) > 1 {
			first, item := d.Items.At(copies[0]), d.Items.At(copies[1])
			return fault.Dataf(DuplicateItem, "%s is here twice; the other is %s", d.ID(item), d.Display(fileOf(first))).
				In(fileOf(item)).WithHint("give only one copy of the dataset")
		}
	}
	return nil
}

func tooManyFrames() *fault.Error {
	return fault.Dataf(fault.OverLimit, "a clip may have at most %d frames", formats.MaxFrames).WithHint("check the frame numbers and the unit of time")
}

// fileOf returns a file or folder by which a user would know the item.
func fileOf(item formats.Item) string {
	if item.Video == "" && len(item.Files) > 0 {
		return item.Files[0].Path
	}
	return item.Video
}

// warnOfGaps compares a download with a whole one.
func (d *Dataset) warnOfGaps() {
	whereToGet := "add the rest"
	if d.Info.URL != "" {
		whereToGet = "the whole dataset is at " + d.Info.URL
	}
	if d.Info.Evidence == schema.Generic {
		d.warn(GenericLayout, "check the result with `salpack view`", "its layout is not published, so a common one was assumed")
	}
	unseen := d.some(func(item formats.Traits) bool { return !LayersOf(item).Has(schema.ImageLayer) })
	unlabelled := d.some(func(item formats.Traits) bool {
		return !item.Has.Has(schema.AllLayers &^ (schema.ImageLayer | schema.DepthLayer))
	})
	var differences []string
	for _, count := range d.Info.Expected {
		if found := int64(d.CountOf(count.Split)); count.Items > 0 && found != count.Items {
			differences = append(differences, fmt.Sprintf("%s has %s, not %s", count.Split, units.Count(found, "item"), units.Number(count.Items)))
		}
	}
	if differences != nil {
		d.warn(CountDiffers, whereToGet, "the counts are not the published ones: %s", joinFew(slices.Values(differences)))
	}
	if unseen.count > 0 {
		d.warn(NoStimuli, whereToGet, "no picture or video for %s", d.describe(unseen))
	}
	if unlabelled.count > 0 {
		d.warn(NoAnnotations, whereToGet+"; a test split's annotations are often withheld", "no annotations for %s", d.describe(unlabelled))
	}
}

// someItems counts some of a dataset's items, and keeps the first.
type someItems struct {
	count int
	first formats.Item
}

func (s *someItems) add(item formats.Item) {
	if s.count++; s.count == 1 {
		s.first = item
	}
}

func (d *Dataset) some(are func(formats.Traits) bool) (some someItems) {
	if d.Any(func(kind formats.Kind) bool { return are(kind.Traits) }) {
		for item := range d.Items.Values() {
			if are(item.Traits()) {
				some.add(item)
			}
		}
	}
	return some
}

func (d *Dataset) describe(some someItems) string {
	return fmt.Sprintf("%d of %d items, such as %s (%s)", some.count, d.Items.Len(), some.first.Key, some.first.Split)
}
