package source

import (
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

// Dataset is one dataset of a source.
type Dataset struct {
	// Info has the release and recipes of the packaging that was found.
	Info  formats.Info
	Items formats.Items
	// Unselected holds the items that the choice of splits or the limit left out.
	Unselected formats.Items

	source   *Source
	warnings []schema.Finding // with the tree's paths
	// A download has an adapter and roots; else there is a store.
	adapter formats.Adapter
	roots   []string
	store   *store
}

// Reference returns what Resolve needs.
func (d *Dataset) Reference() Reference { return Reference{d.Info.Description, d.roots} }

// Stored reports whether the dataset comes from a store and not from a download.
func (d *Dataset) Stored() bool { return d.store != nil }

// ID returns the id of an item, which for a clip begins those of its frames.
func (d *Dataset) ID(item formats.Item) string { return d.Info.Name + "/" + item.Key }

// Splits returns the names of the items' splits, in their order of appearance.
func (d *Dataset) Splits() []string {
	var splits []string
	for _, kind := range d.Items.Kinds() {
		if !slices.Contains(splits, kind.Split) {
			splits = append(splits, kind.Split)
		}
	}
	return splits
}

// ItemsOf returns the items of one split.
func (d *Dataset) ItemsOf(split string) formats.Items {
	return d.Items.Where(func(item formats.Item) bool { return item.Split == split })
}

// CountOf counts the items of one split.
func (d *Dataset) CountOf(split string) (count int) {
	for _, kind := range d.Items.Kinds() {
		if kind.Split == split {
			count += kind.Items
		}
	}
	return count
}

// Any reports whether any of the items is of a kind.
func (d *Dataset) Any(is func(formats.Kind) bool) bool {
	return slices.ContainsFunc(d.Items.Kinds(), is)
}

// Layers returns the layers that an item's samples may have, with the maps that can be rendered.
func Layers(item formats.Item) schema.Layers { return LayersOf(item.Traits()) }

// LayersOf is Layers for any item of such traits.
func LayersOf(item formats.Traits) schema.Layers {
	layers := item.Has
	if item.Video {
		layers |= schema.ImageLayer
	}
	if layers.Has(schema.FixationsLayer | schema.GazeLayer) {
		layers |= schema.SaliencyLayer
	}
	if layers.Has(schema.HeadLayer) {
		layers |= schema.HeadSaliencyLayer
	}
	return layers
}

// Layers returns the layers that any of the items may have.
func (d *Dataset) Layers() (layers schema.Layers) {
	for _, kind := range d.Items.Kinds() {
		layers |= LayersOf(kind.Traits)
	}
	return layers
}

// Warnings says what is missing, unpaired or assumed, with paths written by show:
// the dataset's Display or Relative.
func (d *Dataset) Warnings(show func(path string) string) []schema.Finding {
	warnings := slices.Clone(d.warnings)
	for index := range warnings {
		warnings[index].Path = show(warnings[index].Path)
	}
	return warnings
}

func (d *Dataset) warn(code, hint, format string, args ...any) {
	d.warnings = append(d.warnings, schema.Warning(code, "", hint, "%s: "+format, append([]any{d.Info.Name}, args...)...))
}

// Display returns the path of one of an item's files as the user would write it.
// The empty path stands for the whole dataset.
func (d *Dataset) Display(path string) string {
	switch {
	case d.store != nil:
		return d.store.files.String()
	case path == "":
		return d.source.files.Display(d.top())
	}
	return d.source.files.Display(path)
}

// top returns the folder that holds all the roots, or the first root if they lie in different sources.
func (d *Dataset) top() string {
	for folder := d.roots[0]; folder != "."; folder = path.Dir(folder) {
		if !slices.ContainsFunc(d.roots, func(root string) bool { return !strings.HasPrefix(root+"/", folder+"/") }) {
			return folder
		}
	}
	return d.roots[0]
}

// Relative returns the path of one of an item's files from the top of the
// dataset's layout, which is the same wherever the download lies.
func (d *Dataset) Relative(path string) string {
	shortest := path
	for _, root := range d.roots {
		if path == root {
			return "."
		}
		if below, found := strings.CutPrefix(path, root+"/"); found && len(below) < len(shortest) {
			shortest = below
		}
	}
	return shortest
}
