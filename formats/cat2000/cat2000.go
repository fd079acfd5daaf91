// Package cat2000 reads CAT2000: gaze on pictures of twenty categories.
package cat2000

import (
	"context"
	"image"
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/still"
	"github.com/salpack/salpack/internal/matfile"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/schema"
)

// Adapters returns the adapter of cat2000.
func Adapters() []formats.Adapter {
	return []formats.Adapter{still.Adapter{Find: find, Gather: gather, Annotate: annotate, About: formats.Info{
		Description: schema.Description{
			Name: "cat2000", Title: "CAT2000", Evidence: schema.Documented, Release: "2015",
			Creator: "Ali Borji and Laurent Itti", Year: 2015,
			Citation:        "A. Borji and L. Itti. CAT2000: A Large Scale Fixation Dataset for Boosting Saliency Research. CVPR 2015 workshop on Future of Datasets.",
			Licence:         formats.UnknownLicence,
			URL:             "https://saliency.tuebingen.ai/datasets.html",
			Expected:        []schema.Count{{Split: schema.Train, Items: 2000}, {Split: schema.Test, Items: 2000}},
			Recipe:          &schema.Recipe{Kernel: schema.FlatGaussian, Sigma: schema.Sigma{Value: 40, Unit: schema.Pixels}, Author: schema.BySalpack},
			PixelsPerDegree: 38, Protocol: "mit",
		},
		Version: 2,
		Layout: `{trainSet,testSet}/Stimuli/<category>/<number>.jpg
trainSet/FIXATIONMAPS/<category>/<number>.jpg
trainSet/FIXATIONLOCS/<category>/<number>.mat
trainSet/allFixData.mat`,
		Notes: []string{
			"Tested on a real picture; the MAT files are read as public loaders describe them.",
			"Fixations come from allFixData.mat, with observers and order, first fixations and repeats included. Without it they are the pixels of FIXATIONLOCS.",
			"Positions include the grey bars around each picture. The gaze of the test split is withheld.",
			"The authors' recipe is unknown. The benchmark's maintainers found that 40 pixels fits the published maps.",
			"Outside trainSet and testSet, a picture is for training if its gaze is there, and otherwise unsplit.",
			"A degree is taken as 38 pixels, a figure that has not been checked against the paper.",
		},
	}}}
}

// folder is one of the download's folders of categories.
type folder struct {
	name  string
	files still.Files
}

var (
	screen = image.Pt(1920, 1080)
	// Satelite is the authors' spelling.
	categories = strings.Fields(`action affective art blackwhite cartoon fractal indoor inverted jumbled linedrawing
		lowresolution noisy object outdoormanmade outdoornatural pattern random satelite sketch social`)
	folders   = []folder{{"Stimuli", still.Images}, {"FIXATIONMAPS", still.Maps}, {"FIXATIONLOCS", still.HitMatrices}}
	scanpaths = still.Records{Role: "scanpaths", Gives: schema.FixationsLayer, Split: byPicture}
)

func isCategory(dir *formats.Dir) bool {
	return slices.Contains(categories, strings.ToLower(dir.Name()))
}

func rootOf(set *formats.Dir) *formats.Dir {
	if formats.SplitNamed(set.Name()) == "" {
		return set
	}
	return still.Above(set, set.Name())
}

func find(tree *formats.Tree) []formats.Part {
	var claims still.Claims
	for _, folder := range folders {
		for _, dir := range tree.Named(folder.name) {
			known := slices.DeleteFunc(slices.Clone(dir.Subs()), func(sub *formats.Dir) bool { return !isCategory(sub) })
			if 2*len(known) < len(dir.Subs()) {
				continue
			}
			for _, category := range known {
				if _, numbered := formats.LastNumber(category.First(folder.files.Extensions...)); numbered {
					claims.Add(folder.files.Role, category.Path, rootOf(dir.Parent()))
				}
			}
		}
	}
	for dir, file := range still.FilesNamed(tree, "allFixData.mat") {
		claims.Add(scanpaths.Role, file, rootOf(dir))
	}
	return claims
}

func gather(_ context.Context, catalog *still.Catalog, parts []formats.Part) error {
	itemIn := func(split, key string) *formats.Item {
		if other := catalog.Known(key); other != nil && other.Split != split {
			key = split + "/" + key // the published sets share no number, but a copy may
		}
		item := catalog.Item(key)
		item.Split, item.Group = split, path.Base(path.Dir(key))
		return item
	}
	if err := catalog.AttachRecords(parts, scanpaths, func(key string) *formats.Item { return itemIn(schema.Train, key) }); err != nil {
		return err
	}
	// Training comes first, so that its ids do not depend on the rest, and pictures of no split last, so that they meet their gaze.
	parts = slices.Clone(parts)
	slices.SortStableFunc(parts, func(a, b formats.Part) int { return still.CompareSplits(splitOf(a), splitOf(b)) })
	for _, part := range parts {
		kind := slices.IndexFunc(folders, func(f folder) bool { return f.files.Role == part.Role })
		if kind < 0 {
			continue
		}
		split, unsplit := splitOf(part), 0
		err := catalog.AttachFolder(part.Path, folders[kind].files, func(stem string) *formats.Item {
			key := path.Base(part.Path) + "/" + stem
			if split == schema.Unsplit {
				if known := catalog.Known(key); known != nil {
					return known
				}
				unsplit++
			}
			return itemIn(split, key)
		})
		if err != nil {
			return err
		}
		if unsplit > 0 {
			catalog.Warn(formats.MissingPart, part.Path, "keep the download's trainSet and testSet folders, or give --split-file",
				"is in neither trainSet nor testSet, so it leaves %s unsplit", units.Count(int64(unsplit), "picture"))
		}
	}
	return nil
}

// splitOf returns the split of a category's folder. Only training pictures have published gaze.
func splitOf(category formats.Part) string {
	if named := formats.SplitNamed(path.Base(path.Dir(path.Dir(category.Path)))); named != "" {
		return named
	}
	if category.Role == still.Image {
		return schema.Unsplit
	}
	return schema.Train
}

func byPicture(file *matfile.File) ([]still.Record, error) {
	entries, err := file.Var("allData").Entries()
	if err != nil {
		return nil, err
	}
	records := make([]still.Record, len(entries))
	for i, entry := range entries {
		name, err := entry.Key.Text()
		if err != nil {
			return nil, err
		}
		category, picture := path.Split(strings.ReplaceAll(name, `\`, "/"))
		if !slices.Contains(categories, strings.ToLower(path.Base(category))) {
			return nil, entry.Key.Errorf("%q is not in one of the categories", name)
		}
		records[i] = still.Record{Key: path.Base(category) + "/" + formats.Stem(picture), Value: entry.Value}
	}
	return records, nil
}

func annotate(row *still.Row) error {
	if row.Source.File(scanpaths.Role) == "" {
		return still.ReadHitMatrix(row)
	}
	return row.UseRecord(scanpaths, func(observers matfile.Value) error {
		trials, err := observers.Elements()
		if err != nil {
			return err
		}
		row.Fixations, row.Hints.Canvas = []schema.Point{}, screen
		grid := still.Grid{Size: screen, Edge: still.FromOne}
		for _, trial := range trials {
			name, err := trial.Field("name").Text()
			if err != nil {
				return err
			}
			pieces := strings.SplitN(formats.Stem(name), "-", 3) // "24-53-ak.eye" is by ak
			if row.Fixations, err = grid.AppendPairs(row.Fixations, pieces[len(pieces)-1], trial.Field("data")); err != nil {
				return err
			}
		}
		return nil
	})
}
