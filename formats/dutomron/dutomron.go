// Package dutomron reads DUT-OMRON: pictures with fixations, boxes and masks of salient objects.
package dutomron

import (
	"context"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/still"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/matfile"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/schema"
)

// Adapters returns the adapter of dut-omron.
func Adapters() []formats.Adapter {
	return []formats.Adapter{still.Adapter{Find: find, Gather: gather, Annotate: annotate, About: formats.Info{
		Description: schema.Description{
			Name: "dut-omron", Title: "DUT-OMRON", Evidence: schema.Documented, Release: "2013",
			Creator: "Chuan Yang, Lihe Zhang, Huchuan Lu, Xiang Ruan and Ming-Hsuan Yang", Year: 2013,
			Citation: "C. Yang, L. Zhang, H. Lu, X. Ruan and M.-H. Yang. Saliency Detection via Graph-Based Manifold Ranking. CVPR 2013.",
			Licence:  formats.UnknownLicence,
			URL:      "http://saliencydetection.net/dut-omron/",
			Expected: []schema.Count{{Split: schema.Unsplit, Items: 5168}},
		},
		Version: 2,
		Layout: `DUT-OMRON-image/<name>.jpg
DUT-OMRON-eye-fixations/mat/<name>.mat
DUT-OMRON-bounding-box/mat/<name>.mat
pixelwiseGT-new-PNG/<name>.png
DUT-OMRON/{images,masks}/<name>.{jpg,png}   (repacks)`,
		Notes: []string{
			"Built from public loaders. No file of the download was at hand.",
			"Positions are taken to count from 0, since zeros occur; one public loader counts from 1. An observer's number may not mean the same person on two pictures.",
			"Positions are in pixels of the size that the first row of the fixations gives, so pictures may be resized. The picture shows which side is the width; without it the positions do, and failing that it is the first.",
			"Boxes are in the attributes as [left, top, right, bottom] in pixels from 0, right and bottom excluded. Their source order rests on one third-party script.",
		},
	}}}
}

var (
	fixationFiles = still.MATs("fixations", schema.FixationsLayer)
	boxFiles      = still.MATs("boxes", 0)
	folders       = []struct {
		name    string
		repacks []string
		files   still.Files
	}{
		{"DUT-OMRON-image", []string{"images", "image", "img", "imgs"}, still.Images},
		{"pixelwiseGT-new-PNG", []string{"masks", "mask", "gt"}, still.Masks},
		{"DUT-OMRON-eye-fixations", nil, fixationFiles},
		{"DUT-OMRON-bounding-box", nil, boxFiles},
	}
)

func find(tree *formats.Tree) []formats.Part {
	var claims still.Claims
	for _, folder := range folders {
		for _, top := range tree.Named(folder.name) {
			root := still.Above(top, folder.name, "DUT-OMRON-gt-pixelwise", "DUT-OMRON-gt-pixelwise.zip")
			for _, dir := range []*formats.Dir{top, top.Sub("mat")} {
				if dir.First(folder.files.Extensions...) != "" {
					claims.Add(folder.files.Role, dir.Path, root)
				}
			}
		}
		for _, dir := range tree.Named(folder.repacks...) {
			if isNamedAfterDataset(dir.Parent()) && dir.First(folder.files.Extensions...) != "" {
				claims.AddAs(formats.ByFolderName, folder.files.Role, dir.Path, dir.Parent())
			}
		}
	}
	return claims
}

func isNamedAfterDataset(dir *formats.Dir) bool {
	return slices.ContainsFunc(dir.Names(), func(name string) bool {
		name = formats.Squash(name)
		return name == "duto" || strings.HasPrefix(name, "dutomron")
	})
}

func gather(_ context.Context, catalog *still.Catalog, parts []formats.Part) error {
	return catalog.AttachFolders(parts, catalog.SUNItem, still.Images, still.Masks, fixationFiles, boxFiles)
}

func annotate(row *still.Row) (err error) {
	if path := row.Source.File(still.Mask); path != "" && row.Want.Has(schema.MaskLayer) {
		if row.Mask, err = readMask(row.Tree, path); err != nil {
			return err
		}
	}
	err = formats.ReadMAT(row.Tree, row.Source.File(boxFiles.Role), func(file *matfile.File) error { return readBoxes(row, file.Var("rec")) })
	if err != nil {
		return err
	}
	return formats.ReadMAT(row.Tree, row.Source.File(fixationFiles.Role), func(file *matfile.File) error { return readFixations(row, file.Var("s")) })
}

// readMask cuts soft edges at half of the range.
func readMask(tree *formats.Tree, path string) (*schema.Picture, error) {
	data, err := tree.ReadFile(path)
	if err != nil {
		return nil, err
	}
	mask, err := picture.DecodeGray(data)
	if err != nil {
		return nil, fault.InFile(path, err)
	}
	half := uint8(127)
	if slices.Max(mask.Pix) == 1 {
		half = 0
	}
	for i, level := range mask.Pix {
		if mask.Pix[i] = 0; level > half {
			mask.Pix[i] = 255
		}
	}
	return &schema.Picture{Path: path, Pixels: mask}, nil
}

func readBoxes(row *still.Row, value matfile.Value) error {
	matrix, err := still.Pairs(value, nil)
	if err != nil {
		return err
	}
	if matrix.Rows > 0 && matrix.Cols < 4 {
		return value.Errorf("expected a row of top, bottom, left and right for each box")
	}
	boxes := [][4]int{}
	for i := range matrix.Rows {
		top, bottom, left, right := matrix.At(i, 0), matrix.At(i, 1), matrix.At(i, 2), matrix.At(i, 3)
		if top >= 0 && top <= bottom && left >= 0 && left <= right && right >= 1 { // a row of sizes or zeros is no box
			boxes = append(boxes, [4]int{max(int(left)-1, 0), max(int(top)-1, 0), int(right), int(bottom)})
		}
	}
	row.Attributes = map[string]any{"boxes": boxes}
	return nil
}

func readFixations(row *still.Row, value matfile.Value) error {
	matrix, err := still.Pairs(value, nil)
	if err != nil {
		return err
	}
	if matrix.Cols != 3 || matrix.At(0, 2) != 0 {
		return value.Errorf("expected rows of x, y and observer, after one that gives the size and observer 0")
	}
	stated, ok := still.Canvas(matrix.At(0, 0), matrix.At(0, 1))
	if !ok {
		return value.Errorf("the first row is not the size of a picture")
	}
	shown, err := row.PictureSize()
	if err != nil {
		return err
	}
	size := upright(stated, shown, matrix)
	row.Fixations, row.Hints.Canvas = []schema.Point{}, size
	grid := still.Grid{Size: size, Edge: still.FromZero}
	for i := 1; i < matrix.Rows; i++ {
		row.Fixations = append(row.Fixations, grid.Point(strconv.Itoa(int(matrix.At(i, 2))), matrix.At(i, 0), matrix.At(i, 1)))
	}
	return nil
}

// upright returns the stated sides as width and height, since their order is not published.
func upright(stated, shown image.Point, fixations matfile.Matrix) image.Point {
	turned := image.Pt(stated.Y, stated.X)
	if shown.X != shown.Y {
		if (shown.X > shown.Y) == (stated.X > stated.Y) {
			return stated
		}
		return turned
	}
	if countInside(fixations, turned) > countInside(fixations, stated) {
		return turned
	}
	return stated
}

func countInside(fixations matfile.Matrix, size image.Point) (count int) {
	for i := 1; i < fixations.Rows; i++ {
		if fixations.At(i, 0) <= float64(size.X) && fixations.At(i, 1) <= float64(size.Y) {
			count++
		}
	}
	return count
}
