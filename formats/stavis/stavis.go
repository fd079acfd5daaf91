// Package stavis reads the six audiovisual datasets as the authors of STAViS
// packaged them: frames, maps, fixation maps and lists of folds.
package stavis

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fvbommel/sortorder"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/framefiles"
	"github.com/salpack/salpack/schema"
)

// The roles of parts.
const (
	framesRole      = "video_frames"
	annotationsRole = "annotations"
	listRole        = "fold_lists"
)

// adapter is one dataset in the packaging.
type adapter struct {
	info formats.Info
	// folder is the packaging's name for the dataset.
	folder string
}

// frameName names a frame after its picture, whether or not that is there.
func frameName(position int, _ string) string { return fmt.Sprintf("img_%05d", position+1) }

func (a adapter) Info() formats.Info { return a.info }

func (a adapter) Detect(tree *formats.Tree) (parts []formats.Part) {
	for _, dir := range tree.Named(a.folder) {
		root := dir.Parent()
		if name := strings.ToLower(root.Name()); name == framesRole || name == annotationsRole {
			root = root.Parent()
		}
		for _, clip := range dir.Subs() {
			if holds(clip, "img_") {
				parts = append(parts, formats.Part{Role: framesRole, Path: clip.Path, Root: root.Path, Certainty: formats.ByKnownNames})
			}
			if holds(clip, "fixMap_") || holds(clip.Sub("maps"), "eyeMap_") {
				parts = append(parts, formats.Part{Role: annotationsRole, Path: clip.Path, Root: root.Path, Certainty: formats.ByKnownNames})
			}
		}
	}
	// Lists come for all six datasets at once, so they alone do not show that one is here.
	certainty := formats.NearMiss
	if parts != nil {
		certainty = formats.ByKnownNames
	}
	return append(parts, a.detectLists(tree, certainty)...)
}

func holds(dir *formats.Dir, prefix string) bool {
	for name := range dir.Files() {
		if len(name) > len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) {
			return true
		}
	}
	return false
}

func (a adapter) List(_ context.Context, tree *formats.Tree, parts []formats.Part, options formats.ListOptions) (*formats.Listing, error) {
	listing := &formats.Listing{Release: release}
	clips, err := gatherClips(tree, parts, listing)
	if err != nil {
		return nil, err
	}
	fold, err := a.readFold(tree, parts, options, listing)
	if err != nil {
		return nil, err
	}
	var items formats.ItemWriter
	for _, name := range slices.SortedFunc(maps.Keys(clips), sortorder.NaturalCompare) {
		item := formats.Item{Key: name, Name: name, Clip: true}
		if err := clips[name].Describe(&item, framefiles.Numbering{}, listing); err != nil {
			return nil, err
		}
		if item.Frames > 0 {
			fold.apply(&item, listing)
			items.Add(item)
		}
	}
	listing.Items = items.Finish()
	return listing, nil
}

func gatherClips(tree *formats.Tree, parts []formats.Part, listing *formats.Listing) (map[string]framefiles.Folders, error) {
	clips := map[string]framefiles.Folders{}
	for _, part := range parts {
		if part.Role != framesRole && part.Role != annotationsRole {
			continue
		}
		dir, err := tree.Dir(part.Path)
		if err != nil {
			return nil, err
		}
		found := framefiles.Folders{Images: dir}
		if part.Role == annotationsRole {
			found = framefiles.Folders{Maps: dir.Sub("maps")}
			if holds(dir, "fixMap_") {
				found.Fixations = dir
			}
		}
		clip := clips[dir.Name()]
		clip.Merge(found, listing)
		clips[dir.Name()] = clip
	}
	return clips, nil
}

func (adapter) Open(_ context.Context, tree *formats.Tree, item formats.Item, want schema.Layers) (*formats.Content, error) {
	// The authors' own frames may be a few off. The usual rates differ by 4% or more.
	extraction := framefiles.Extraction{Slack: item.Frames / 50}
	if item.Facts != nil {
		if err := json.Unmarshal(item.Facts, &extraction.Length); err != nil {
			return nil, err
		}
	}
	return framefiles.Open(tree, item, framefiles.Numbering{Name: frameName, Extraction: &extraction}, want)
}
