package toronto

import (
	"image"
	"slices"
	"strconv"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/still"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/matfile"
	"github.com/salpack/salpack/schema"
)

const (
	hitsRole     = "hits"
	hitsVariable = "white"
	// The published file has 11,199.
	maxHits = 1 << 20
)

// hits are the fixated pixels of one picture. Those of an empty cell have no canvas.
type hits struct {
	fixations []schema.Point
	canvas    image.Point
}

// loadHits returns the cells of origfixdata.mat. They are streamed, since as doubles they unpack to 334 MB.
func loadHits(tree *formats.Tree, path string) ([]hits, error) {
	return formats.Shared(tree, path, func() (pictures []hits, err error) {
		data, err := tree.ReadFile(path)
		if err != nil {
			return nil, err
		}
		total := 0
		err = matfile.EachCell(data, func(variable string, matrix matfile.Value) (err error) {
			if variable != hitsVariable {
				return nil
			}
			var next hits
			if matrix.Len() > 0 {
				next.fixations, next.canvas, err = formats.FixatedCells(matrix)
			}
			if pictures, total = append(pictures, next), total+len(next.fixations); total > maxHits {
				return fault.Dataf(fault.OverLimit, "it has more than %d fixated pixels", maxHits)
			}
			return err
		})
		if err == nil && pictures == nil {
			err = fault.Dataf(fault.Unreadable, "it has no cell array %s", hitsVariable)
		}
		return pictures, err
	})
}

// attachHits gives cell n to the picture of that number.
func attachHits(catalog *still.Catalog, path string) error {
	pictures, err := loadHits(catalog.Tree, path)
	if err != nil {
		return err
	}
	for index, picture := range pictures {
		if picture.canvas != (image.Point{}) {
			catalog.Attach(catalog.Item(strconv.Itoa(index+1)).Key, hitsRole, path, schema.FixationsLayer)
		}
	}
	return nil
}

func annotate(row *still.Row) error {
	path := row.Source.File(hitsRole)
	if path == "" {
		return nil
	}
	pictures, err := loadHits(row.Tree, path)
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(row.Source.Key)
	if number < 1 || number > len(pictures) {
		return still.Changed(path)
	}
	row.Fixations, row.Hints.Canvas = slices.Clone(pictures[number-1].fixations), pictures[number-1].canvas
	return nil
}
