package mit

import (
	"context"
	"errors"
	"image"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/still"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/matfile"
	"github.com/salpack/salpack/schema"
)

func about1003() formats.Info {
	return formats.Info{
		Description: schema.Description{
			Name: "mit1003", Title: "MIT1003", Evidence: schema.RealFiles, Release: "2009",
			Creator: "Tilke Judd, Krista Ehinger, Frédo Durand and Antonio Torralba", Year: 2009,
			Citation: "T. Judd, K. Ehinger, F. Durand and A. Torralba. Learning to Predict Where Humans Look. ICCV 2009.",
			Licence:  formats.UnknownLicence,
			URL:      "https://people.csail.mit.edu/tjudd/WherePeopleLook/",
			Expected: []schema.Count{{Split: schema.Unsplit, Items: 1003}},
			Recipe:   recipe(), PixelsPerDegree: 35, Protocol: "mit",
		},
		Version: 2,
		Layout: `ALLSTIMULI/<name>.jpeg
ALLFIXATIONMAPS/<name>_fixMap.jpg, <name>_fixPts.jpg
DATA/<observer>/<name>.mat`,
		Notes: []string{
			"Tested on real pictures and maps. DATA is read as the authors' scripts describe it; no real file of it was at hand.",
			"With DATA, fixations come from the authors' acceleration detector, without each trial's forced first one, and gaze holds the 240 Hz samples.",
			"Maps rendered from DATA use fixations 2 to 6, as the published ones do.",
			"Without DATA, fixations are the pixels of _fixPts.jpg: fixations 2 to 6, without observers or times.",
			"DATA does not give a picture's size, so it needs that picture or its map as published, 1024 pixels on the longer side.",
			"A degree is taken as 35 pixels, the figure usually quoted; the authors' detector uses 34.",
		},
	}
}

const (
	stimuliFolder = "ALLSTIMULI"
	mapsFolder    = "ALLFIXATIONMAPS"
	dataFolder    = "DATA"
	trialsRole    = "trials"
)

var observers = []string{"CNG", "ajs", "emb", "ems", "ff", "hp", "jcw", "jw", "kae", "krl", "po", "tmj", "tu", "ya", "zb"}

func find1003(tree *formats.Tree) []formats.Part {
	var claims still.Claims
	for _, dir := range tree.Named(stimuliFolder) {
		if dir.First(formats.PictureExtensions...) != "" && !hasBenchmarkNames(dir) {
			claims.Add(still.Image, dir.Path, still.Above(dir, stimuliFolder))
		}
	}
	for _, dir := range tree.Named(mapsFolder) {
		if dir.First(formats.PictureExtensions...) != "" {
			claims.Add(still.Map, dir.Path, still.Above(dir, mapsFolder))
		}
	}
	hasPictures := len(claims) > 0
	for _, dir := range tree.Named(dataFolder) {
		root := still.Above(dir, dataFolder)
		besidePictures := root.Sub(stimuliFolder, mapsFolder) != nil
		if !slices.ContainsFunc(dir.Subs(), func(sub *formats.Dir) bool { return holdsTrials(sub, besidePictures) }) {
			continue
		}
		if hasPictures {
			claims.Add(trialsRole, dir.Path, root)
		} else {
			claims.Miss(dir, "ALLSTIMULI or ALLFIXATIONMAPS, whose sizes say where the gaze falls")
		}
	}
	return claims
}

func holdsTrials(dir *formats.Dir, besidePictures bool) bool {
	if besidePictures {
		return dir.First(".mat") != ""
	}
	if !slices.ContainsFunc(observers, func(name string) bool { return strings.EqualFold(name, dir.Name()) }) {
		return false
	}
	for name := range dir.Files(".mat") {
		if isTrial(name) {
			return true
		}
	}
	return false
}

// isTrial tells a trial from the calibration and the order of presentation: every picture's name starts with i.
func isTrial(name string) bool { return name[0]|0x20 == 'i' }

func gather1003(_ context.Context, catalog *still.Catalog, parts []formats.Part) error {
	if err := catalog.AttachFolders(parts, catalog.Item, still.Images); err != nil {
		return err
	}
	ending := func(suffix string) func(string) *formats.Item {
		return func(stem string) *formats.Item {
			if !formats.HasExtension(stem, suffix) {
				return nil
			}
			return catalog.Item(stem[:len(stem)-len(suffix)])
		}
	}
	for _, part := range still.WithRole(parts, still.Map) {
		err := errors.Join(catalog.AttachFolder(part.Path, still.Maps, ending("_fixMap")), catalog.AttachFolder(part.Path, still.HitMaps, ending("_fixPts")))
		if err != nil {
			return err
		}
	}
	return gatherTrials(catalog, still.WithRole(parts, trialsRole))
}

func gatherTrials(catalog *still.Catalog, parts []formats.Part) error {
	folders := map[string]string{} // by observer
	for _, part := range parts {
		data, err := catalog.Tree.Dir(part.Path)
		if err != nil {
			return err
		}
		unplaced := 0
		for _, observer := range data.Subs() {
			if observer.First(".mat") == "" || !catalog.IsFirst(folders[observer.Name()], observer.Path) {
				continue
			}
			folders[observer.Name()] = observer.Path
			for name := range observer.Files(".mat") {
				if item := catalog.Known(formats.Stem(name)); item != nil {
					item.Add(trialsRole, observer.Join(name))
					item.Has |= schema.FixationsLayer | schema.GazeLayer
				} else if isTrial(name) {
					unplaced++
				}
			}
		}
		if unplaced > 0 {
			catalog.Warn(formats.UnpairedFile, part.Path, "get the whole of ALLSTIMULI.zip", "%d trials are left out: the sizes of their pictures are not known", unplaced)
		}
	}
	if len(parts) > 0 && len(folders) < len(observers) {
		catalog.Warn(formats.MissingPart, parts[0].Path, "get the whole of DATA.zip", "has %d of the %d observers", len(folders), len(observers))
	}
	return nil
}

// lastMapped is the number of each trial's last fixation that counts towards a map.
const lastMapped = 6

func readTrials(row *still.Row) error {
	paths := row.Source.FilesOf(trialsRole)
	if len(paths) == 0 {
		return nil
	}
	size, err := shownSize(row)
	if err != nil {
		return err
	}
	row.Fixations, row.Gaze, row.Hints = []schema.Point{}, []schema.Point{}, schema.RenderHints{Canvas: size, Fixations: []schema.Point{}}
	for _, trial := range paths {
		err := formats.ReadMAT(row.Tree, trial, func(file *matfile.File) error {
			samples, err := still.Pairs(file.Only().Field("DATA").At(0).Field("eyeData"), row.Gaze)
			if err == nil {
				addTrial(row, path.Base(path.Dir(trial)), samples)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// longerSide is that of every published picture.
const longerSide = 1024

// shownSize returns the size in whose pixels the gaze is. A resized picture would move every point.
func shownSize(row *still.Row) (size image.Point, err error) {
	if size, err = row.PictureSize(); err != nil || max(size.X, size.Y) == longerSide {
		return size, err
	}
	if path := row.Source.File(still.Map); path != "" {
		if size, err := still.SizeOf(row.Tree, path); err != nil || max(size.X, size.Y) == longerSide {
			return size, err
		}
	}
	return size, fault.Dataf(fault.SizeMismatch, "is %dx%d, but the gaze is in pixels of a picture whose longer side is %d", size.X, size.Y, longerSide).
		In(row.Source.Files[0].Path).WithHint("use ALLSTIMULI or ALLFIXATIONMAPS as published, and resize with salpack")
}

func addTrial(row *still.Row, observer string, samples matfile.Matrix) {
	grid := still.Grid{Size: row.Hints.Canvas, Edge: still.FromOne}
	xs, ys := make([]float64, samples.Rows), make([]float64, samples.Rows)
	for i := range xs {
		xs[i], ys[i] = samples.At(i, 0), samples.At(i, 1)
		point := grid.Point(observer, xs[i], ys[i])
		point.Start = seconds(i)
		row.Gaze = append(row.Gaze, point)
	}
	for i, f := range detectFixations(xs, ys) {
		if i == 0 {
			continue // on the cross that was shown before the picture
		}
		point := grid.Point(observer, f.x, f.y)
		point.Start, point.Duration = seconds(f.first-1), seconds(f.last-f.first+1)
		row.Fixations = append(row.Fixations, point)
		mapped := grid.Point(observer, math.Floor(f.x), math.Floor(f.y)) // the authors round down
		if i < lastMapped && mapped.Inside() {
			row.Hints.Fixations = append(row.Hints.Fixations, mapped)
		}
	}
}

func seconds(samples int) schema.Optional[float32] { return schema.Some(float32(samples) / sampleRate) }
