package layout

import (
	"context"
	"slices"
	"strconv"

	"github.com/fvbommel/sortorder"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
)

// record is the files of one item.
type record struct {
	packaging *packaging
	key       string
	found     captures
	files     []file
	tables    []tableUse
	// listed is the split that a list gives, and enclosing the one that a folder above does.
	listed, enclosing string
}

// path returns a file by which a user would know the item.
func (r *record) path() string {
	if len(r.files) == 0 {
		return r.tables[0].path
	}
	return r.files[0].path()
}

// gathering sorts the files of one packaging into records.
type gathering struct {
	layout    *layout
	packaging *packaging
	tree      *formats.Tree
	listing   *formats.Listing

	roots   []*formats.Dir
	records []*record
	byOwner map[string]*record
	// loose holds the files that name no clip, until their frames are known.
	loose  []file
	tables []tableFile
	// strays holds the first file of each folder that fits no pattern.
	strays []file
}

// gather reads the folders that were claimed for a packaging. Its records are in natural order.
func (l *layout) gather(ctx context.Context, tree *formats.Tree, parts []formats.Part, packaging int, listing *formats.Listing) (*gathering, error) {
	g := &gathering{layout: l, packaging: l.packagings[packaging], tree: tree, listing: listing, byOwner: map[string]*record{}}
	var enclosing string
	for _, part := range parts {
		if part.Role != strconv.Itoa(packaging) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(g.roots) == 0 || g.roots[len(g.roots)-1].Path != part.Root {
			root, err := tree.Dir(part.Root)
			if err != nil {
				return nil, err
			}
			g.roots, enclosing = append(g.roots, root), l.splitAround(root)
		}
		if err := g.addFolder(part, enclosing); err != nil {
			return nil, err
		}
	}
	if err := g.placeTables(); err != nil {
		return nil, err
	}
	slices.SortFunc(g.records, func(a, b *record) int { return sortorder.NaturalCompare(a.key, b.key) })
	return g, g.placeLoose()
}

func (g *gathering) addFolder(part formats.Part, enclosing string) error {
	dir, err := g.tree.Dir(part.Path)
	if err != nil {
		return err
	}
	f := g.packaging.folder(part.Path, levelsBelow(part.Root, part.Path))
	strays := 0
	for name := range dir.Files() {
		tables := f.tables(name, part.Root, enclosing)
		g.tables = append(g.tables, tables...)
		switch matched, found, ok := f.match(name); {
		case tables != nil:
		case ok && matched.source.loose:
			g.loose = append(g.loose, matched)
		case ok:
			if err := g.add(matched, found, enclosing); err != nil {
				return err
			}
		case f.isStray(name):
			if strays++; strays == 1 {
				g.strays = append(g.strays, file{folder: f, name: name})
			}
		}
	}
	if strays > 0 {
		g.listing.Warn(formats.UnpairedFile, g.strays[len(g.strays)-1].path(), "rename what belongs to the dataset",
			"left out, as the name does not fit %s (%d such in this folder)", f.fits[0].source.pattern.text, strays)
	}
	return nil
}

func (g *gathering) add(f file, found captures, enclosing string) error {
	owner := g.packaging.owner(f, found)
	r := g.byOwner[owner]
	if r == nil {
		r = &record{packaging: g.packaging, enclosing: enclosing}
		g.byOwner[owner], g.records = r, append(g.records, r)
	}
	for _, apart := range []field{splitField, groupField} {
		if len(r.files) > 0 && f.source.pattern.has(apart) && r.files[0].source.pattern.has(apart) && formats.Fold(found[apart]) != formats.Fold(r.found[apart]) {
			return fault.Dataf(duplicateItem, "this and %s would have the same id", r.files[0].path()).In(f.path()).
				WithHint("put %v into the id, in the layout file: `id: \"%v/{item}\"`", apart, apart)
		}
	}
	r.files = append(r.files, f)
	// The first source, which is the stimulus if there is one, spells the names.
	if last := len(r.files) - 1; last == 0 || f.source.index < r.files[0].source.index {
		r.files[0], r.files[last] = f, r.files[0]
		r.key, r.found = g.packaging.key(found), found
		r.found[groupField] = g.packaging.groupOf(found)
	}
	return nil
}

// placeLoose gives each loose file to the clip that has a frame of its name.
func (g *gathering) placeLoose() error {
	if len(g.loose) == 0 {
		return nil
	}
	owners := map[string][]*record{}
	var unpaired []file
	for _, r := range g.records {
		for _, f := range r.files {
			if f.source.kind.stimulus {
				owners[looseOwner(f)] = slices.Compact(append(owners[looseOwner(f)], r))
			}
		}
	}
	for _, f := range g.loose {
		switch clips := owners[looseOwner(f)]; len(clips) {
		case 0:
			unpaired = append(unpaired, f)
			g.listing.Warn(formats.UnpairedFile, f.path(), "fetch the rest of the dataset", "left out, as no clip has a frame of this name")
		case 1:
			clips[0].files = append(clips[0].files, f)
		default:
			return fault.Dataf(unpairedFiles, "clips %s and %s both have a frame of this name", clips[0].key, clips[1].key).In(f.path()).
				WithHint("put {item} into the pattern %s", f.source.pattern.text)
		}
	}
	if len(unpaired) == len(g.loose) && len(g.records) > 0 {
		return mismatch(unpaired[0], g.records[0].files[0])
	}
	return nil
}
