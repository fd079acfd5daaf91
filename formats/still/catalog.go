package still

import (
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

// Catalog gathers a listing from parts that name the same items.
type Catalog struct {
	formats.ItemSet
	formats.ListOptions
	Tree *formats.Tree
}

// Files says which files of a folder play a role, and which layers they give.
type Files struct {
	Role       string
	Gives      schema.Layers
	Extensions []string
}

// The files that Adapter reads by itself.
var (
	Images  = Files{Image, schema.ImageLayer, formats.PictureExtensions}
	Maps    = Files{Map, schema.SaliencyLayer, formats.PictureExtensions}
	Masks   = Files{Mask, schema.MaskLayer, formats.PictureExtensions}
	HitMaps = Files{Hits, schema.FixationsLayer, formats.PictureExtensions}
)

// MATs returns the MAT files of a role.
func MATs(role string, gives schema.Layers) Files { return Files{role, gives, []string{".mat"}} }

// AttachFolder attaches each file of a folder to the item that itemOf gives for its stem, unless that is nil.
func (c *Catalog) AttachFolder(folder string, files Files, itemOf func(stem string) *formats.Item) error {
	dir, err := c.Tree.Dir(folder)
	if err != nil {
		return err
	}
	for name := range dir.Files(files.Extensions...) {
		if item := itemOf(formats.Stem(name)); item != nil {
			c.Attach(item.Key, files.Role, dir.Join(name), files.Gives)
		}
	}
	return nil
}

// AttachFolders calls AttachFolder for each part that has the role of one of the kinds of files.
func (c *Catalog) AttachFolders(parts []formats.Part, itemOf func(stem string) *formats.Item, kinds ...Files) error {
	for _, files := range kinds {
		for _, part := range WithRole(parts, files.Role) {
			if err := c.AttachFolder(part.Path, files, itemOf); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Catalog) finish() (*formats.Listing, error) {
	listing, err := c.Finish(func(item *formats.Item) error {
		item.Name = path.Base(item.Key)
		return nil
	})
	if len(c.Items.Kinds()) > 1 {
		c.Items = formats.ItemsOf(slices.SortedStableFunc(c.Items.Values(), func(a, b formats.Item) int { return CompareSplits(a.Split, b.Split) })...)
	}
	return listing, err
}

// CompareSplits puts training first, and what has no split last.
func CompareSplits(a, b string) int {
	order := []string{schema.Train, schema.Validation, schema.Test, schema.Unsplit}
	return slices.Index(order, a) - slices.Index(order, b)
}

// WithRole returns the parts that have a role.
func WithRole(parts []formats.Part, role string) []formats.Part {
	return slices.DeleteFunc(slices.Clone(parts), func(part formats.Part) bool { return part.Role != role })
}

// SUNItem is Item for a dataset that has pictures of the SUN database under their own names.
func (c *Catalog) SUNItem(key string) *formats.Item {
	item := c.Item(key)
	if name, ok := strings.CutPrefix(strings.ToLower(key), "sun_"); ok {
		item.Origin = "sun/" + name
	}
	return item
}
