// Package salient360 reads the three releases of Salient360!: the videos and
// the images of 2018, and the images of the 2017 challenge.
package salient360

import (
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

// Adapters returns an adapter for each release.
func Adapters() []formats.Adapter { return []formats.Adapter{videos{}, images{}, challenge{}} }

// Roles of files.
const (
	stimulus  = "stimulus"
	leftEye   = "left-eye"
	rightEye  = "right-eye"
	scanpaths = "scanpaths" // of the one eye that the 2017 release has
	head      = "head"
	eyeMap    = "eye-map"
	headMap   = "head-map"
)

var layerOf = map[string]schema.Layers{
	stimulus: schema.ImageLayer, head: schema.HeadLayer, eyeMap: schema.SaliencyLayer, headMap: schema.HeadSaliencyLayer,
	leftEye: schema.FixationsLayer, rightEye: schema.FixationsLayer, scanpaths: schema.FixationsLayer,
}

var mapRoles = []string{eyeMap, headMap}

const (
	creator      = "LS2N, University of Nantes"
	downloadPage = "https://salient360.ls2n.fr/datasets/training-dataset/"
)

// release2018 holds what the videos and the images of 2018 have in common.
func release2018(name, title, citation string, expected schema.Count) schema.Description {
	return schema.Description{
		Name: name, Title: title, Family: schema.Omnidirectional, Evidence: schema.Documented, Release: "2018",
		Creator: creator, Year: 2018, Citation: citation,
		Licence: formats.NoLicence, URL: downloadPage,
		Projection: schema.Equirectangular, Expected: []schema.Count{expected}, Protocol: "salient360",
		Recipe: gaussian(2), HeadRecipe: gaussian(3.34),
	}
}

func gaussian(degrees float64) *schema.Recipe {
	return &schema.Recipe{Kernel: schema.ChordGaussian, Sigma: schema.Sigma{Value: degrees, Unit: schema.Degrees}, Author: schema.ByDataset}
}

const observersNote = "Observers are numbered within each file: L01, R01 and H01 (left eye, right eye, head) need not be one person."

// isNamed reports whether a folder, or the archive that it came from, has one of the names.
func isNamed(dir *formats.Dir, names ...string) bool {
	return slices.ContainsFunc(dir.Names(), func(own string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(own, name) })
	})
}

// root2018 returns the folder in which the layout around dir begins.
func root2018(dir *formats.Dir) string {
	for _, level := range [][]string{{"L", "R"}, {"Scanpaths", "SalMaps", "Stimuli"}, {"H", "HE"}, {"Videos", "Images"}} {
		if isNamed(dir, level...) {
			dir = dir.Parent()
		}
	}
	return dir.Path
}

// eyeOf tells by its folder which eye a scanpath file is of. Nothing else does.
func eyeOf(dir *formats.Dir) string {
	switch {
	case isNamed(dir, "L"):
		return leftEye
	case isNamed(dir, "R"):
		return rightEye
	}
	return ""
}

// filePart claims one file. Without a role it is a near miss that lacks its folder.
func filePart(dir *formats.Dir, name, role, folders string) formats.Part {
	part := formats.Part{Role: role, Path: dir.Join(name), Root: root2018(dir), Certainty: formats.ByKnownNames}
	if role == "" {
		part.Certainty, part.Lacks = formats.NearMiss, "the folders "+folders+", which alone say what each file holds"
	}
	return part
}

// gather attaches each part to the picture or video that nameOf finds in its file's name.
func gather(parts []formats.Part, nameOf func(file string) string) *formats.ItemSet {
	set := &formats.ItemSet{}
	for _, part := range parts {
		if name := nameOf(path.Base(part.Path)); formats.HasExtension(part.Path, formats.VideoExtensions...) {
			set.AttachVideo(name, part.Path)
		} else {
			set.Attach(name, part.Role, part.Path, layerOf[part.Role])
		}
	}
	return set
}
