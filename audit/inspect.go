package audit

import (
	"context"
	"slices"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/manifests"
	"github.com/salpack/salpack/schema"
)

// Contents says what a download, a store or a set of training shards holds.
type Contents struct {
	Path string `json:"path"`
	Kind Kind   `json:"kind"`
	// Format and Columns are those of the shards.
	Format  schema.Format   `json:"format,omitempty"`
	Columns []schema.Column `json:"columns,omitempty"`
	Size
	Datasets []DatasetContents `json:"datasets"`
	// Warnings say what is missing from a download, and what could not be read.
	Warnings []schema.Finding `json:"warnings,omitempty"`
}

// Size counts a split, a dataset or a whole location. A download has no shards,
// and the rows of its videos are a forecast: 0 where only decoding would tell.
type Size struct {
	Items  int64 `json:"items"`
	Rows   int64 `json:"rows"`
	Shards int   `json:"shards,omitempty"`
	Bytes  int64 `json:"bytes"`
}

func (s *Size) add(other Size) {
	*s = Size{s.Items + other.Items, s.Rows + other.Rows, s.Shards + other.Shards, s.Bytes + other.Bytes}
}

// SplitContents is the size of one split.
type SplitContents struct {
	Name string `json:"name"`
	Size
}

// DatasetContents describes one dataset.
type DatasetContents struct {
	schema.Description
	Size
	Splits []SplitContents `json:"splits"`
	// Layers names the pictures and lists of points that any row has.
	Layers []string `json:"layers"`
	// Options are those that the shards were written with.
	Options map[string]any `json:"options,omitempty"`
	// Dropped counts what was left out of the shards, by reason.
	Dropped    schema.Tally `json:"dropped,omitempty"`
	Statistics Statistics   `json:"statistics"`
}

func (d *DatasetContents) addTo(split string, size Size) {
	at := slices.IndexFunc(d.Splits, func(known SplitContents) bool { return known.Name == split })
	if at < 0 {
		at, d.Splits = len(d.Splits), append(d.Splits, SplitContents{Name: split})
	}
	d.Splits[at].add(size)
	d.add(size)
}

// Inspect describes a download, a store or training shards. It reads only a sample of the rows; see Statistics.
func Inspect(ctx context.Context, location string, options source.Options) (*Contents, error) {
	contents := &Contents{Path: location, Kind: Download, Datasets: []DatasetContents{}}
	files, err := storedFiles(ctx, location)
	if err != nil {
		return nil, err
	}
	var manifest *manifests.Manifest
	if files != nil {
		if manifest, err = manifests.Load(ctx, files); err != nil {
			return nil, err
		}
		if err := checkSelection(location, manifest, options); err != nil {
			return nil, err
		}
		contents.Kind, contents.Format, contents.Columns = Kind(manifest.Kind), manifest.Format, manifest.Columns
	}
	if manifest == nil || selectsItems(options) {
		err = contents.addItems(ctx, options)
	} else {
		err = contents.addShards(ctx, &shardSet{location, files, manifest, ordered.NewCores(options.Jobs)}, options)
	}
	if err != nil {
		return nil, err
	}
	for _, dataset := range contents.Datasets {
		contents.add(dataset.Size)
	}
	contents.Warnings = schema.Condense(contents.Warnings, floodExamples)
	return contents, nil
}

// unreadable notes a part that the statistics must do without.
func (c *Contents) unreadable(problem *schema.Error) {
	finding := findingOf(problem)
	finding.Severity, finding.Hint = schema.SeverityWarning, "`salpack validate` finds all damage, and gives the remedies"
	if !slices.Contains(c.Warnings, finding) {
		c.Warnings = append(c.Warnings, finding)
	}
}

// addShards takes the counts from the manifest.
func (c *Contents) addShards(ctx context.Context, set *shardSet, options source.Options) error {
	for _, stored := range set.manifest.Datasets {
		shards := selectShards(set.manifest.ShardsOf(stored.Name), options)
		if len(shards) == 0 {
			continue
		}
		dataset := DatasetContents{Description: stored.Description, Options: stored.Options, Dropped: stored.Dropped}
		for _, found := range stored.Found {
			if slices.ContainsFunc(shards, func(shard manifests.Shard) bool { return shard.Split == found.Split }) {
				dataset.addTo(found.Split, Size{Items: found.Items})
			}
		}
		var layers schema.Layers
		for _, shard := range shards {
			dataset.addTo(shard.Split, Size{Rows: shard.Rows, Shards: 1, Bytes: shard.Bytes})
			layers |= schema.LayersNamed(shard.Layers...)
		}
		if dataset.Layers = layers.Names(); c.Kind == TrainingShards {
			dataset.Layers = pictureColumns(c.Columns)
		}
		var err error
		if dataset.Statistics, err = set.measure(ctx, stored, shards, c.unreadable); err != nil {
			return err
		}
		c.Datasets = append(c.Datasets, dataset)
	}
	return nil
}

func pictureColumns(columns []schema.Column) (names []string) {
	for _, column := range columns {
		if column.Kind == schema.Image {
			names = append(names, column.Name)
		}
	}
	return names
}

// addItems takes the counts from a listing.
func (c *Contents) addItems(ctx context.Context, options source.Options) error {
	options.SkipBad, options.TrustShards = true, true
	opened, err := source.Open(ctx, []string{c.Path}, options)
	if err != nil {
		return err
	}
	defer opened.Close()
	listed, err := opened.List(ctx)
	if err != nil {
		return err
	}
	for _, found := range listed {
		c.Warnings = append(c.Warnings, found.Warnings(found.Display)...)
		dataset := DatasetContents{Layers: found.Layers().Names()}
		if dataset.Description, err = found.Describe(source.Maps{}); err != nil {
			return err
		}
		if err := found.Survey(ctx, func(item formats.Item, files source.Survey) error {
			dataset.addTo(item.Split, Size{Items: 1, Rows: itemRows(item), Bytes: files.Bytes + files.VideoBytes})
			return nil
		}); err != nil {
			return err
		}
		if dataset.Statistics, err = measureItems(ctx, found, c.unreadable); err != nil {
			return err
		}
		c.Datasets = append(c.Datasets, dataset)
	}
	return nil
}
