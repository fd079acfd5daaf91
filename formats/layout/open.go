package layout

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

// reader reads the frames of one item.
type reader struct {
	tree *formats.Tree
	item formats.Item
	want schema.Layers
	arrangement

	// objects and colours remember what all the frames of the item must agree on.
	mutex   sync.Mutex
	objects map[*source]map[string]uint8
	colours map[*source]*colourTable
}

// Open matches the item's files again. For a still it lists no folder.
func (l *layout) Open(ctx context.Context, tree *formats.Tree, item formats.Item, want schema.Layers) (*formats.Content, error) {
	var known facts
	if err := json.Unmarshal(item.Facts, &known); err != nil || known.Packaging >= len(l.packagings) || len(known.Depths)+len(known.Tables) != len(item.Files) {
		return nil, fmt.Errorf("item %s was listed with another layout of %s", item.Key, l.info.Name)
	}
	p := l.packagings[known.Packaging]
	files, err := p.filesOf(tree, item, known.Depths)
	if err != nil {
		return nil, err
	}
	r := &reader{tree: tree, item: item, want: want}
	if r.arrangement, err = p.arrange(files); err != nil {
		return nil, err
	}
	content := &formats.Content{Sample: r.sample}
	if item.Clip {
		for _, f := range r.frames {
			listed := formats.Frame{Position: f.position}
			if !p.sources[0].kind.isVideo() { // whose frames are all named by number
				listed.Name = formats.Stem(f.files[0].name)
			}
			content.Frames = append(content.Frames, listed)
		}
	}
	if known.Tables == nil || !p.onlyTables() && !want.Has(schema.FixationsLayer|schema.GazeLayer|schema.HeadLayer) {
		return content, nil
	}
	for index, listed := range item.Files[len(known.Depths):] {
		known.Tables[index].path = listed.Path
	}
	return content, l.addTables(ctx, content, r, p, known.Tables)
}

func (p *packaging) filesOf(tree *formats.Tree, item formats.Item, depths []int) (files []file, err error) {
	var folders []map[string][]file
	for index, listed := range item.Files[:len(depths)] {
		if !item.Clip || kindNamed(listed.Role).wholeItem {
			if f, _, ok := p.folder(path.Dir(listed.Path), depths[index]).match(path.Base(listed.Path)); ok {
				files = append(files, f)
			}
			continue
		}
		byOwner, err := p.folder(listed.Path, depths[index]).byOwner(tree)
		if err != nil {
			return nil, err
		}
		files, folders = append(files, byOwner[formats.Fold(item.Key)]...), append(folders, byOwner)
	}
	if slices.ContainsFunc(p.sources, func(s *source) bool { return s.loose }) {
		for _, f := range files {
			for _, byOwner := range folders {
				if f.source.kind.stimulus {
					files = append(files, byOwner[looseOwner(f)]...)
				}
			}
		}
	}
	return files, nil
}

// byOwner matches the frames in a folder; once only, if many clips share it.
func (f *folder) byOwner(tree *formats.Tree) (map[string][]file, error) {
	scan := func() (map[string][]file, error) {
		dir, err := tree.Dir(f.path)
		if err != nil {
			return nil, err
		}
		files := map[string][]file{}
		for name := range dir.Files() {
			if matched, found, ok := f.match(name); ok && !matched.source.kind.wholeItem {
				owner := f.packaging.owner(matched, found)
				files[owner] = append(files[owner], matched)
			}
		}
		return files, nil
	}
	if slices.ContainsFunc(f.fits, func(fit fit) bool { return fit.found[itemField] == "" }) {
		return formats.Shared(tree, fmt.Sprintf("%s %d %p", f.path, f.depth, f.packaging), scan)
	}
	return scan()
}

func (r *reader) sample(position int) (*schema.Sample, error) {
	sample := &schema.Sample{}
	index, found := slices.BinarySearchFunc(r.frames, position, func(f frame, position int) int { return cmp.Compare(f.position, position) })
	if !found {
		return sample, nil // a video's frame without annotations
	}
	for _, k := range kinds {
		if files := r.frames[index].files.of(k); files != nil && r.want.Has(k.gives&^sample.Layers()) {
			if err := k.read(r, files, sample); err != nil {
				return nil, err
			}
		}
	}
	return sample, nil
}
