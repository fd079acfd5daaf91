// Package toronto reads the eye-tracking data of Bruce and Tsotsos, as published and as David Berga repacked it.
package toronto

import (
	"context"
	"image"
	"regexp"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/still"
	"github.com/salpack/salpack/schema"
)

// Adapters returns the adapter of toronto.
func Adapters() []formats.Adapter {
	return []formats.Adapter{still.Adapter{Find: find, Gather: gather, Annotate: annotate, About: formats.Info{
		Description: schema.Description{
			Name: "toronto", Title: "TORONTO", Evidence: schema.Documented, Release: "2005",
			Creator: "Neil Bruce and John Tsotsos", Year: 2005,
			Citation: "N. Bruce and J. Tsotsos. Saliency Based on Information Maximization. NIPS 2005.",
			Licence:  formats.UnknownLicence,
			URL:      "http://www-sop.inria.fr/members/Neil.Bruce/",
			Expected: []schema.Count{{Split: schema.Unsplit, Items: 120}},
		},
		Version: 1,
		Layout: `fixdens/Original Image Set/<number>.jpg
fixdens/origfixdata.mat
fixdens/Density Maps produced from raw experimental eye tracking data/d<number>.jpg
{images,bmaps,dmaps}/<set>/<number>.{jpg,png}   (Berga's repack)`,
		Notes: []string{
			"Tested on real pictures and on the repack; origfixdata.mat is read as public loaders describe it.",
			"Fixations are pixels, without observers or times. The .fix files in Raw are not read: how their positions relate to the pictures is unknown.",
			"The repack's maps and recipe are the repacker's, not the authors'. It is told from other sets in its layout by the size 681x511.",
		},
	}}}
}

const (
	picturesFolder = "Original Image Set"
	densityRole    = "density"
)

var (
	pictureSize = image.Pt(681, 511)
	densityName = regexp.MustCompile(`(?i)^d\d{1,3}\.jpg$`)
)

func find(tree *formats.Tree) []formats.Part {
	var claims still.Claims
	rootOf := func(fixdens *formats.Dir) *formats.Dir {
		if formats.Squash(fixdens.Name()) != "fixdens" {
			return fixdens
		}
		return still.Above(fixdens, "eyetrackingdata")
	}
	for _, dir := range tree.Named(picturesFolder) {
		if dir.First(formats.PictureExtensions...) != "" {
			claims.Add(still.Image, dir.Path, rootOf(dir.Parent()))
		}
	}
	for dir, file := range still.FilesNamed(tree, "origfixdata.mat") {
		claims.Add(hitsRole, file, rootOf(dir))
	}
	for _, fixdens := range tree.Named("fixdens") {
		for dir := range fixdens.Walk() {
			if densityName.MatchString(dir.First(".jpg")) {
				claims.Add(densityRole, dir.Path, rootOf(fixdens))
			}
		}
	}
	return append(claims, findRepack(tree)...)
}

func findRepack(tree *formats.Tree) (claims still.Claims) {
	seen := map[*formats.Dir]bool{}
	for _, maps := range tree.Named("bmaps", "dmaps") {
		root := maps.Parent()
		if seen[root] {
			continue
		}
		seen[root] = true
		for _, set := range maps.Subs() {
			first := set.First(".png")
			if first == "" {
				continue
			}
			if size, err := still.SizeOf(tree, set.Join(first)); err == nil && size == pictureSize || set.Under("toronto", "tsotsos") {
				claims.Add(still.Image, root.Sub("images").Sub(set.Name()).PathOrEmpty(), root)
				claims.Add(still.Hits, root.Sub("bmaps").Sub(set.Name()).PathOrEmpty(), root)
				claims.Add(still.Map, root.Sub("dmaps").Sub(set.Name()).PathOrEmpty(), root)
			}
		}
	}
	return claims
}

func gather(_ context.Context, catalog *still.Catalog, parts []formats.Part) error {
	for _, part := range still.WithRole(parts, hitsRole) {
		if err := attachHits(catalog, part.Path); err != nil {
			return err
		}
	}
	for _, part := range still.WithRole(parts, densityRole) {
		err := catalog.AttachFolder(part.Path, still.Maps, func(stem string) *formats.Item {
			if !densityName.MatchString(stem + ".jpg") {
				return nil
			}
			return catalog.Item(stem[1:])
		})
		if err != nil {
			return err
		}
	}
	has := func(role string) bool { return len(still.WithRole(parts, role)) > 0 }
	if (has(still.Hits) || has(still.Map)) && !has(hitsRole) && !has(densityRole) {
		catalog.Release = "repack by David Berga"
		// Half of the peak at 16 pixels, in 82 taps, whose even number moves each blob.
		catalog.Recipe = &schema.Recipe{
			Kernel: schema.FlatGaussian, Sigma: schema.Sigma{Value: 13.589149, Unit: schema.Pixels}, Author: schema.ByDataset,
			Distinct: true, Shift: -0.5, Radius: 40.5,
		}
	}
	return catalog.AttachFolders(parts, catalog.Item, still.Images, still.Maps, still.HitMaps)
}
