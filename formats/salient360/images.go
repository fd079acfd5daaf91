package salient360

import (
	"context"
	"regexp"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/table"
	"github.com/salpack/salpack/schema"
)

type images struct{}

func (images) Info() formats.Info {
	return formats.Info{
		Description: release2018("salient360-images", "Salient360! images",
			"J. Gutiérrez, E. David, A. Coutrot, M. Perreira Da Silva and P. Le Callet. Introducing UN Salient360! Benchmark: A Platform for Evaluating Visual Attention Models for 360° Contents. QoMEX 2018.",
			schema.Count{Split: schema.Unsplit, Items: 85, Rows: 85}),
		Version: 1,
		Layout: `Images/Stimuli/P<n>_<W>x<H>.jpg
Images/H/Scanpaths/Hscanpath_<n>.txt
Images/HE/Scanpaths/{L,R}/HEscanpath_<n>.txt
Images/H/SalMaps/Hsalmap_<n>_2048x1024_32b.bin
Images/HE/SalMaps/HEsalmap_<n>_2048x1024_32b.bin`,
		Notes: []string{
			"Built from the authors' README and tools. No file of the download was at hand.",
			observersNote,
			"Times are read as milliseconds, as the authors' toolbox has them; the README says seconds.",
		},
	}
}

var imageFile = regexp.MustCompile(`(?i)^(?:(P)0*(\d+)_\d+x\d+\.(?:jpe?g|png)$|(HE?scanpath)_0*(\d+)\.txt$|(HE?salmap)_0*(\d+)` + shapePattern + `)`)

// imageOf returns the lower-case word that a file's name begins with, and its picture; or nothing for other files.
func imageOf(file string) (kind, name string) {
	match := imageFile.FindStringSubmatch(file)
	if match == nil {
		return "", ""
	}
	return strings.ToLower(match[1] + match[3] + match[5]), "P" + match[2] + match[4] + match[6]
}

func (images) Detect(tree *formats.Tree) (parts []formats.Part) {
	for _, dir := range tree.Named("Stimuli", "Images", "Scanpaths", "SalMaps", "L", "R") {
		roles := map[string]string{"p": stimulus, "hscanpath": head, "hescanpath": eyeOf(dir), "hsalmap": headMap, "hesalmap": eyeMap}
		for name := range dir.Files() {
			if !strings.ContainsAny(name[:1], "PpHh") {
				continue
			}
			if kind, _ := imageOf(name); kind != "" {
				parts = append(parts, filePart(dir, name, roles[kind], "HE/Scanpaths/L and HE/Scanpaths/R"))
			}
		}
	}
	return parts
}

func (images) List(_ context.Context, _ *formats.Tree, parts []formats.Part, _ formats.ListOptions) (*formats.Listing, error) {
	set := gather(parts, func(file string) string { _, name := imageOf(file); return name })
	return set.Finish(func(*formats.Item) error { return nil })
}

func (images) Open(_ context.Context, tree *formats.Tree, item formats.Item, want schema.Layers) (*formats.Content, error) {
	return &formats.Content{Sample: func(int) (sample *schema.Sample, err error) {
		sample = &schema.Sample{}
		if want.Has(schema.ImageLayer) {
			if sample.Image, err = formats.ReadPicture(tree, item.File(stimulus)); err != nil {
				return nil, err
			}
		}
		if err := addMaps(sample, tree, item, want, shapeNamed); err != nil {
			return nil, err
		}
		return sample, addImagePoints(sample, tree, item)
	}}, nil
}

// addMaps reads the published maps of a still.
func addMaps(sample *schema.Sample, tree *formats.Tree, item formats.Item, want schema.Layers, shapeOf func(path string) mapShape) (err error) {
	for _, role := range mapRoles {
		if path := item.File(role); path != "" && want.Has(layerOf[role]) {
			if *sample.Picture(layerOf[role]), err = readFirstMap(tree, path, shapeOf(path)); err != nil {
				return err
			}
		}
	}
	return nil
}

func addImagePoints(sample *schema.Sample, tree *formats.Tree, item formats.Item) error {
	for _, file := range scanpathFiles {
		path, points := item.File(file.role), sample.Points(layerOf[file.role])
		if path == "" {
			continue
		}
		err := readScanpaths(tree, path, file.letter, imageTable, func(row *table.Row, observer string) error {
			*points = append(*points, point2018(row, observer))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
