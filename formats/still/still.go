// Package still holds what the adapters of still-picture gaze datasets share:
// pairing files by name, reading their pictures, and placing points on them.
package still

import (
	"context"
	"image"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/schema"
)

// Roles of the picture files that Adapter reads by itself.
const (
	Image = "image"
	Map   = "map"
	Mask  = "mask"
	// Hits is a picture of the fixated pixels. It is used if nothing else gives fixations.
	Hits = "fixation-map"
)

// Adapter makes a formats.Adapter of what is particular to one dataset.
type Adapter struct {
	About formats.Info
	Find  func(tree *formats.Tree) []formats.Part
	// Gather adds the parts to a catalog.
	Gather func(ctx context.Context, catalog *Catalog, parts []formats.Part) error
	// Annotate adds points and attributes to an item's row.
	Annotate func(row *Row) error
}

// Row is an item's sample in the making.
type Row struct {
	*schema.Sample
	Tree   *formats.Tree
	Source formats.Item
	Want   schema.Layers
}

// Info implements formats.Adapter.
func (a Adapter) Info() formats.Info {
	info := a.About
	info.Family, info.Projection = schema.StillGaze, schema.Flat
	return info
}

// Detect implements formats.Adapter.
func (a Adapter) Detect(tree *formats.Tree) []formats.Part { return a.Find(tree) }

// List implements formats.Adapter.
func (a Adapter) List(ctx context.Context, tree *formats.Tree, parts []formats.Part, options formats.ListOptions) (*formats.Listing, error) {
	catalog := &Catalog{ListOptions: options, Tree: tree}
	if err := a.Gather(ctx, catalog, parts); err != nil {
		return nil, err
	}
	return catalog.finish()
}

// Open implements formats.Adapter.
func (a Adapter) Open(_ context.Context, tree *formats.Tree, item formats.Item, want schema.Layers) (*formats.Content, error) {
	return &formats.Content{Sample: func(int) (*schema.Sample, error) {
		row := &Row{Sample: &schema.Sample{}, Tree: tree, Source: item, Want: want}
		for _, step := range []func(*Row) error{readPictures, a.Annotate, readHits} {
			if err := step(row); err != nil {
				return nil, err
			}
		}
		return row.Sample, nil
	}}, nil
}

func (r *Row) wanted(layer schema.Layers, role string) string {
	if !r.Want.Has(layer) {
		return ""
	}
	return r.Source.File(role)
}

func readPictures(r *Row) (err error) {
	if r.Image, err = formats.ReadPicture(r.Tree, r.wanted(schema.ImageLayer, Image)); err != nil {
		return err
	}
	r.Saliency, err = formats.ReadPicture(r.Tree, r.wanted(schema.SaliencyLayer, Map))
	return err
}

func readHits(r *Row) (err error) {
	if path := r.Source.File(Hits); path != "" && r.Fixations == nil {
		r.Fixations, r.Hints.Canvas, err = formats.FixatedPixels(r.Tree, path)
	}
	return err
}

// PictureSize returns the size of the item's picture, or else of one that annotates it. Without any it is zero.
func (r *Row) PictureSize() (image.Point, error) {
	if r.Image != nil {
		return sizeOf(r.Image)
	}
	for _, role := range []string{Image, Map, Mask, Hits} {
		if path := r.Source.File(role); path != "" {
			return SizeOf(r.Tree, path)
		}
	}
	return image.Point{}, nil
}

// SizeOf returns the size of a picture file.
func SizeOf(tree *formats.Tree, path string) (image.Point, error) {
	file, err := formats.ReadPicture(tree, path)
	if err != nil {
		return image.Point{}, err
	}
	return sizeOf(file)
}

func sizeOf(file *schema.Picture) (image.Point, error) {
	header, err := picture.Inspect(file.Bytes)
	return image.Pt(header.Width, header.Height), fault.InFile(file.Path, err)
}
