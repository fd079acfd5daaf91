// Package actions reads UCF Sports and Hollywood-2 with the gaze of Actions in
// the Eye, as the authors of DHF1K packaged them.
package actions

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/framefiles"
	"github.com/salpack/salpack/schema"
)

// adapter is one of the two datasets, which differ only in how they name and number things.
type adapter struct {
	info formats.Info
	// clipName matches a clip's folder. It may have the groups "split", "video" and "action".
	clipName *regexp.Regexp
	// rawGaze is the folder of the original gaze download, which has another format.
	rawGaze   string
	numbering framefiles.Numbering
}

func (a adapter) Info() formats.Info { return a.info }

func (a adapter) Detect(tree *formats.Tree) (parts []formats.Part) {
	for _, dir := range tree.Dirs() {
		if !a.clipName.MatchString(dir.Name()) || framefiles.Below(dir).Empty() {
			continue
		}
		root := dir.Parent()
		if formats.SplitNamed(root.Name()) != "" {
			root = root.Parent()
		}
		parts = append(parts, formats.Part{Path: dir.Path, Root: root.Path, Certainty: formats.ByKnownNames})
	}
	for _, dir := range tree.Named(a.rawGaze) {
		parts = append(parts, formats.Part{Path: dir.Path, Root: dir.Path, Lacks: "the frames and maps that DHF1K's authors made from this raw gaze"})
	}
	return parts
}

func (a adapter) List(_ context.Context, tree *formats.Tree, parts []formats.Part, _ formats.ListOptions) (*formats.Listing, error) {
	listing := &formats.Listing{}
	var items formats.ItemWriter
	for _, part := range parts {
		dir, err := tree.Dir(part.Path)
		if err != nil {
			return nil, err
		}
		item := formats.Item{Key: dir.Name(), Name: dir.Name(), Clip: true, Split: a.splitOf(dir)}
		if item.Split == schema.Unsplit {
			listing.Warn(formats.MissingPart, dir.Path, "keep the folders training and testing", "is in no folder that names its split")
		}
		if video := a.named("video", dir.Name()); video != "" {
			item.Origin = a.info.Name + "/" + strings.ToLower(video)
		}
		if action := a.named("action", dir.Name()); action != "" {
			item.Attributes = map[string]any{"category": action}
		}
		if err := framefiles.Below(dir).Describe(&item, a.numbering, listing); err != nil {
			return nil, err
		}
		if item.Frames > 0 {
			items.Add(item)
		}
	}
	listing.Items = items.Finish()
	return listing, nil
}

// named returns a group of the pattern in a clip's name, or "" if the pattern has no such group.
func (a adapter) named(group, clip string) string {
	if index := a.clipName.SubexpIndex(group); index >= 0 {
		return a.clipName.FindStringSubmatch(clip)[index]
	}
	return ""
}

func (a adapter) splitOf(clip *formats.Dir) string {
	for _, name := range slices.Concat([]string{a.named("split", clip.Name())}, clip.Names(), clip.Parent().Names()) {
		if split := formats.SplitNamed(formats.Stem(name)); split != "" {
			return split
		}
	}
	return schema.Unsplit
}

func (a adapter) Open(_ context.Context, tree *formats.Tree, item formats.Item, want schema.Layers) (*formats.Content, error) {
	return framefiles.Open(tree, item, a.numbering, want)
}
