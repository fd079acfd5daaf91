// Package salicon reads both releases of SALICON, mouse tracks on MS COCO
// pictures: the JSON files of 2015, and the MAT files and maps of 2017.
package salicon

import (
	"context"
	"encoding/json"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/still"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/schema"
)

// Adapters returns the adapters of salicon and salicon-2017.
func Adapters() []formats.Adapter {
	return []formats.Adapter{
		still.Adapter{About: about2015(), Find: find2015, Gather: gather2015, Annotate: readTracks},
		still.Adapter{About: about2017(), Find: find2017, Gather: gather2017, Annotate: readGaze},
	}
}

var pictureFiles = still.Files{Role: still.Image, Gives: schema.ImageLayer, Extensions: []string{".jpg", ".jpeg"}}

func about2015() formats.Info {
	return formats.Info{
		Description: schema.Description{
			Name: "salicon", Title: "SALICON (2015)", Evidence: schema.RealFiles, Release: "2015, JSON",
			Creator: "Ming Jiang, Shengsheng Huang, Juanyong Duan and Qi Zhao", Year: 2015,
			Citation: "M. Jiang, S. Huang, J. Duan and Q. Zhao. SALICON: Saliency in Context. CVPR 2015.",
			Licence:  "Not known for the annotations; each picture keeps its Flickr licence",
			URL:      "http://salicon.net/",
			Expected: []schema.Count{{Split: schema.Train, Items: 10_000}, {Split: schema.Validation, Items: 5_000}, {Split: schema.Test, Items: 5_000}},
			Recipe: &schema.Recipe{
				Kernel: schema.FlatGaussian, Sigma: schema.Sigma{Value: 19, Unit: schema.Pixels}, Author: schema.ByDataset,
				Distinct: true, Radius: 76, Border: schema.BorderMirror, ZeroMinimum: true,
			},
		},
		Version: 1,
		Layout: `annotations/fixations_{train,val}2014.json
images/<any folder>/COCO_{train,val,test}2014_<number>.jpg`,
		Notes: []string{
			"The fixations are successive mouse positions without times, as the authors keep them. The observer is the worker's id.",
			"A withdrawn variant of the JSON has [x, y] from 0 in place of [row, column] from 1. It is recognised by its values, with a warning.",
			"The test split has no annotations. Scores are not comparable with those on salicon-2017.",
		},
	}
}

func gather2015(ctx context.Context, catalog *still.Catalog, parts []formats.Part) error {
	listed := map[string]bool{} // the splits whose pictures an annotation file names
	for _, part := range still.WithRole(parts, annotationsRole) {
		x, err := scanFile(ctx, catalog, part.Path)
		if err == nil {
			err = x.addTo(catalog, part.Path, listed)
		}
		if err != nil {
			return fault.InFile(part.Path, err)
		}
	}
	for _, part := range still.WithRole(parts, otherReleaseRole) {
		catalog.Warn(formats.UnpairedFile, part.Path, "read it with --dataset salicon-2017",
			"left out: it is of the 2017 release, whose gaze differs from that in the JSON")
	}
	for _, part := range still.WithRole(parts, still.Image) {
		others := 0
		err := catalog.AttachFolder(part.Path, pictureFiles, func(stem string) *formats.Item {
			if item := catalog.Known(stem); item != nil {
				return item
			}
			if name := cocoName.FindStringSubmatch(stem); name != nil && !listed[formats.SplitNamed(name[1])] {
				return cocoItem(catalog, stem)
			}
			others++
			return nil
		})
		if err != nil {
			return err
		}
		if others > 0 {
			catalog.Warn(formats.UnpairedFile, part.Path, "SALICON uses only some of MS COCO's pictures; if these are among them, get the whole JSON",
				"%d pictures that the JSON does not name are left out", others)
		}
	}
	return nil
}

func scanFile(ctx context.Context, catalog *still.Catalog, path string) (*index, error) {
	file, err := catalog.Tree.KeepOpen(path)
	if err != nil {
		return nil, err
	}
	return newScanner(file, catalog.Cores).scan(ctx)
}

func (x *index) addTo(catalog *still.Catalog, path string, listed map[string]bool) error {
	xy := x.probe.isXY(x.images)
	if xy {
		catalog.Warn(formats.Assumed, path, "if the authors' later files are at hand, use those",
			"the points look like those of SALICON's withdrawn variant, and are read as [x, y] from 0")
	}
	licences := map[float64]string{}
	for _, licence := range x.licences {
		licences[licence.ID] = licence.Name
	}
	for _, record := range x.images {
		id, stem := int64(record.ID), formats.Stem(record.FileName)
		size, ok := still.Canvas(record.Width, record.Height)
		if !ok || stem == "" {
			return fault.Dataf(fault.Unreadable, "picture %d lacks a file name or a possible size: %q, %gx%g", id, record.FileName, record.Width, record.Height)
		}
		item := cocoItem(catalog, stem)
		listed[item.Split] = true
		if p := x.places[id]; p != nil && catalog.IsFirst(item.File(annotationsRole), path) {
			catalog.Attach(item.Key, annotationsRole, path, schema.FixationsLayer)
			item.Attributes = record.attributes(licences[record.Licence])
			item.Facts, _ = json.Marshal(tracks{ImageID: id, Width: size.X, Height: size.Y, XY: xy, Spans: p.spans()})
		}
		delete(x.places, id)
	}
	if len(x.places) > 0 {
		catalog.Warn(formats.UnpairedFile, path, fault.Redownload, `the annotations of %d pictures that are not among its "images" are left out`, len(x.places))
	}
	return nil
}

func (r imageRecord) attributes(licence string) map[string]any {
	attributes := map[string]any{"coco_id": int64(r.ID)}
	if licence != "" {
		attributes["licence"] = licence
	}
	if r.URL != "" {
		attributes["url"] = r.URL
	}
	return attributes
}
