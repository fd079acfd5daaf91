package salient360

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/table"
	"github.com/salpack/salpack/schema"
)

// challenge reads the 2017 release, whose maps and scanpaths have the size of their picture and do not state it.
type challenge struct{}

func (challenge) Info() formats.Info {
	return formats.Info{
		Description: schema.Description{
			Name: "salient360-2017", Title: "Salient360! 2017", Family: schema.Omnidirectional, Evidence: schema.Documented,
			Release: "ICME 2017 challenge, training set", Creator: creator, Year: 2017,
			Citation: "Y. Rai, J. Gutiérrez and P. Le Callet. A Dataset of Head and Eye Movements for 360 Degree Images. MMSys 2017.",
			Licence:  "Pictures under Creative Commons; keep the Images_Copyright spreadsheet with them",
			URL:      downloadPage, Projection: schema.Equirectangular, Protocol: "salient360",
			Expected: []schema.Count{{Split: schema.Unsplit, Items: 60, Rows: 60}},
		},
		Version: 1,
		Layout: `Images/P<n>.jpg
HeadSalMaps/SH<n>.bin
HeadEyeSalMaps/SHE<n>.bin
Scanpaths/SP<n>.txt`,
		Notes: []string{
			"Built from the challenge's scripts and README. No file of the download was at hand.",
			"Twenty pictures have head maps only, and the other forty eye maps and scanpaths only.",
			"Without its picture, a map is taken to be twice as wide as high. Scanpaths need the picture or a map.",
			"Each observer's times count from their first fixation.",
		},
	}
}

var (
	challengeFile  = regexp.MustCompile(`(?i)^(P|SP|SHE?)_?0*(\d+)(\.[a-z]+)$`)
	challengeRoles = map[string]string{
		"p.jpg": stimulus, "p.jpeg": stimulus, "p.png": stimulus, "sp.txt": scanpaths, "sh.bin": headMap, "she.bin": eyeMap,
	}
)

// challengeRole returns a file's role and picture. The coloured previews have no role.
func challengeRole(file string) (role, name string) {
	match := challengeFile.FindStringSubmatch(file)
	if match == nil {
		return "", ""
	}
	return challengeRoles[strings.ToLower(match[1]+match[3])], "P" + match[2]
}

func (challenge) Detect(tree *formats.Tree) (parts []formats.Part) {
	claim := func(dir *formats.Dir, certainty formats.Certainty, extensions ...string) {
		for name := range dir.Files(extensions...) {
			if !strings.ContainsAny(name[:1], "PpSs") {
				continue
			}
			if role, _ := challengeRole(name); role != "" {
				parts = append(parts, formats.Part{Role: role, Path: dir.Join(name), Root: dir.Parent().Path, Certainty: certainty})
			}
		}
	}
	for _, dir := range tree.Named("HeadSalMaps", "HeadEyeSalMaps", "Scanpaths") {
		claim(dir, formats.ByKnownNames, ".bin", ".txt")
	}
	annotated := map[string]bool{}
	for _, part := range parts {
		annotated[part.Root] = true
	}
	for _, dir := range tree.Named("Images") {
		certainty := formats.IfNamed // P1.jpg could be anybody's
		if annotated[dir.Parent().Path] {
			certainty = formats.ByKnownNames
		} else if dir.Under("salient360") {
			certainty = formats.ByFolderName
		}
		claim(dir, certainty, formats.PictureExtensions...)
	}
	return parts
}

func (challenge) List(_ context.Context, _ *formats.Tree, parts []formats.Part, _ formats.ListOptions) (*formats.Listing, error) {
	set := gather(parts, func(file string) string { _, name := challengeRole(file); return name })
	return set.Finish(func(item *formats.Item) error {
		hint := "add Images/" + item.Name + ".jpg"
		switch published := anyMap(*item); {
		case item.Has.Has(schema.ImageLayer):
		case published != "":
			set.Warn(formats.Assumed, published, hint, "the map is taken to be twice as wide as high, as only its picture gives its size")
		default:
			set.Warn(formats.UnpairedFile, item.File(scanpaths), hint, "left out: it is in pixels of a picture whose size is unknown")
			item.Has = 0
		}
		return nil
	})
}

func anyMap(item formats.Item) string { return cmp.Or(item.File(eyeMap), item.File(headMap)) }

func (challenge) Open(_ context.Context, tree *formats.Tree, item formats.Item, want schema.Layers) (*formats.Content, error) {
	return &formats.Content{Sample: func(int) (*schema.Sample, error) {
		image, err := formats.ReadPicture(tree, item.File(stimulus))
		if err != nil {
			return nil, err
		}
		shape, err := challengeShape(tree, item, image)
		if err != nil {
			return nil, err
		}
		sample := &schema.Sample{Image: image}
		if err := addMaps(sample, tree, item, want, func(string) mapShape { return shape }); err != nil {
			return nil, err
		}
		if path := item.File(scanpaths); path != "" {
			sample.Fixations, err = readChallengeScanpaths(tree, path, shape)
		}
		return sample, err
	}}, nil
}

func challengeShape(tree *formats.Tree, item formats.Item, image *schema.Picture) (mapShape, error) {
	shape := mapShape{frames: 1, bits: 32}
	if image != nil {
		header, err := picture.Inspect(image.Bytes)
		shape.width, shape.height = header.Width, header.Height
		return shape, fault.InFile(image.Path, err)
	}
	info, err := tree.Stat(anyMap(item))
	if err != nil {
		return shape, err
	}
	shape.height = int(math.Sqrt(float64(info.Size() / 8)))
	if shape.width = 2 * shape.height; shape.frameBytes() != info.Size() {
		return shape, fault.Dataf(fault.SizeMismatch, "%d bytes are not a map twice as wide as high", info.Size()).
			In(anyMap(item)).WithHint("add Images/%s.jpg, which gives the size, or download the map again", item.Name)
	}
	return shape, nil
}

func readChallengeScanpaths(tree *formats.Tree, path string, size mapShape) (points []schema.Point, err error) {
	const timeColumn, xColumn, yColumn = 1, 2, 3
	format := table.Format{Columns: []table.Column{table.Number("index"), table.Number("time"), table.Number("x"), table.Number("y")}}
	var began float64
	err = readScanpaths(tree, path, "E", format, func(row *table.Row, observer string) error {
		clock := row.Float(timeColumn)
		if len(points) == 0 || points[len(points)-1].Observer != observer {
			began = clock
		}
		if clock < began {
			clock += 60 // the clock is a second hand
		}
		points = append(points, schema.Point{
			Observer: observer, Start: schema.Some(float32(clock - began)),
			X: schema.PixelCentre(row.Float(xColumn)-1, size.width), Y: schema.PixelCentre(row.Float(yColumn)-1, size.height),
		})
		return nil
	})
	return points, err
}
