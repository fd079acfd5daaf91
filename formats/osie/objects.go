package osie

import (
	"image"
	"slices"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/still"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/matfile"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/schema"
)

const (
	objectsRole = "objects"
	maxObjects  = 254  // in one picture: what an instance map can number
	maxScenes   = 1000 // the download has 700
)

// scenes is attrs.mat in a few megabytes; its 5,551 masks unpack to gigabytes.
type scenes struct {
	attributeNames []string
	byPicture      map[string]scene
}

type scene struct {
	instances []byte      // a PNG
	features  [][]float64 // of each object, by attribute
}

func loadObjects(tree *formats.Tree, path string) (*scenes, error) {
	return formats.Shared(tree, path, func() (*scenes, error) {
		data, err := tree.ReadFile(path)
		if err != nil {
			return nil, err
		}
		s := &scenes{byPicture: map[string]scene{}}
		return s, matfile.EachCell(data, s.add)
	})
}

func (s *scenes) add(variable string, cell matfile.Value) error {
	switch variable {
	case "attrNames":
		name, err := cell.Text()
		s.attributeNames = append(s.attributeNames, name)
		return err
	case "attrs":
		name, err := cell.Field("img").Text()
		if err != nil {
			return err
		}
		key := formats.Stem(name)
		if _, twice := s.byPicture[key]; twice {
			return cell.Errorf("%s is described twice", key)
		}
		if len(s.byPicture) == maxScenes {
			return fault.Dataf(fault.OverLimit, "it describes more than %d pictures", maxScenes)
		}
		s.byPicture[key], err = readScene(cell.Field("objs"))
		return err
	}
	return nil
}

func readScene(list matfile.Value) (s scene, err error) {
	objects, err := list.Elements()
	if err != nil || len(objects) > maxObjects {
		return s, list.Errorf("expected at most %d objects", maxObjects)
	}
	s.features = make([][]float64, len(objects))
	instances := image.NewGray(image.Rectangle{Max: grid.Size})
	areas := make([]int, len(objects)+1)
	for i, object := range objects {
		if s.features[i], err = object.Field("features").Floats(); err != nil {
			return s, err
		}
		mask := object.Field("map")
		pixels, err := mask.Nonzero()
		if err != nil || !slices.Equal(mask.Dims(), []int{grid.Size.Y, grid.Size.X}) {
			return s, mask.Errorf("expected a mask of %d rows and %d columns", grid.Size.Y, grid.Size.X)
		}
		areas[i+1] = len(pixels)
		for _, at := range pixels {
			if below := &instances.Pix[at.Y*instances.Stride+at.X]; *below == 0 || areas[*below] >= len(pixels) {
				*below = uint8(i + 1)
			}
		}
	}
	s.instances, err = picture.EncodePNG(instances)
	return s, err
}

func readObjects(row *still.Row) error {
	path := row.Source.File(objectsRole)
	if path == "" {
		return nil
	}
	all, err := loadObjects(row.Tree, path)
	if err != nil {
		return err
	}
	s, ok := all.byPicture[row.Source.Key]
	if !ok {
		return still.Changed(path)
	}
	described := make([]map[string]any, len(s.features))
	for i, features := range s.features {
		present := []string{}
		for attribute, name := range all.attributeNames {
			if attribute < len(features) && features[attribute] > 0 {
				present = append(present, name)
			}
		}
		described[i] = map[string]any{"instance": i + 1, "attributes": present}
	}
	row.Attributes = map[string]any{"objects": described}
	if row.Want.Has(schema.InstancesLayer) {
		row.Instances = &schema.Picture{Path: path, Bytes: s.instances}
	}
	return nil
}
