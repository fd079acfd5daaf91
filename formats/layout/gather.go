package layout

import (
	"context"
	"slices"
	"strconv"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/spool"
)

// gathering sorts the files of one packaging into records. There may be millions, so they are spooled.
type gathering struct {
	layout    *layout
	packaging *packaging
	tree      *formats.Tree
	listing   *formats.Listing

	roots   []*formats.Dir
	folders []*folder
	// records holds them by their keys, in natural order.
	records spool.Index[record]
	// tabled holds the kinds of which there is a table.
	tabled map[*kind]bool
	// strays holds the first file of each folder that fits no pattern.
	strays []file
}

// heaps holds the files of a gathering until they are given to records.
type heaps struct {
	byOwner *spool.Sorter[foundFile]
	// loose holds the files that name no clip.
	loose  *spool.Writer[file]
	tables *spool.Writer[tableFile]
}

// gather reads the folders that were claimed for a packaging.
func (l *layout) gather(ctx context.Context, tree *formats.Tree, parts []formats.Part, packaging int, listing *formats.Listing) (*gathering, error) {
	g := &gathering{layout: l, packaging: l.packagings[packaging], tree: tree, listing: listing, tabled: map[*kind]bool{}}
	files := heaps{spool.NewSorter(g.codeFound), spool.NewWriter(g.codeFile), spool.NewWriter(g.codeTable)}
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
		if err := g.addFolder(part, enclosing, files); err != nil {
			return nil, err
		}
	}
	if err := g.makeRecords(files.byOwner.Finish()); err != nil {
		return nil, err
	}
	if err := g.placeTables(files.tables.Finish()); err != nil {
		return nil, err
	}
	return g, g.placeLoose(files.loose.Finish())
}

func (g *gathering) addFolder(part formats.Part, enclosing string, files heaps) error {
	dir, err := g.tree.Dir(part.Path)
	if err != nil {
		return err
	}
	f := g.packaging.folder(part.Path, levelsBelow(part.Root, part.Path))
	f.number, g.folders = len(g.folders), append(g.folders, f)
	strays := 0
	for name := range dir.Files() {
		tables := f.tables(name, part.Root, enclosing)
		for _, t := range tables {
			files.tables.Add(t)
			g.tabled[t.source.kind] = true
		}
		switch matched, found, ok := f.match(name); {
		case tables != nil:
		case ok && matched.source.loose:
			files.loose.Add(matched)
		case ok:
			files.byOwner.Add(g.packaging.owner(matched, found), foundFile{matched, found, enclosing})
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

func (g *gathering) makeRecords(byOwner spool.Index[foundFile]) error {
	records := byKey(g.codeRecord)
	var r record
	for _, files := range byOwner.Groups() {
		r = record{enclosing: files[0].enclosing, files: r.files[:0]}
		for _, f := range files {
			if err := g.packaging.add(&r, f.file, f.found); err != nil {
				return err
			}
		}
		records.Add(r.key, r)
	}
	g.records = records.Finish()
	return nil
}

func (p *packaging) add(r *record, f file, found captures) error {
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
		r.identity = p.identify(found)
	}
	return nil
}

func (p *packaging) identify(found captures) identity {
	key := p.key(found)
	found[groupField] = p.groupOf(found)
	return identity{key, found}
}

// placeLoose gives each loose file to the clip that has a frame of its name.
func (g *gathering) placeLoose(loose spool.List[file]) error {
	if loose.Len() == 0 {
		return nil
	}
	frames, placed := spool.NewSorter(spool.Text), byKey(g.codeFile)
	for key, r := range g.records.All() {
		for _, f := range r.files {
			if f.source.kind.stimulus {
				frames.Add(looseOwner(f), key)
			}
		}
	}
	owners := frames.Finish()
	for f := range loose.Values() {
		switch clips := slices.Compact(slices.Collect(owners.Lookup(looseOwner(f)))); len(clips) {
		case 0:
			g.listing.Warn(formats.UnpairedFile, f.path(), "fetch the rest of the dataset", "left out, as no clip has a frame of this name")
		case 1:
			placed.Add(clips[0], f)
		default:
			return fault.Dataf(unpairedFiles, "clips %s and %s both have a frame of this name", clips[0], clips[1]).In(f.path()).
				WithHint("put {item} into the pattern %s", f.source.pattern.text)
		}
	}
	byClip := placed.Finish()
	if byClip.Len() == 0 && g.records.Len() > 0 {
		return mismatch(loose.At(0), g.first().files[0])
	}
	g.revise(func(r *record) bool {
		r.files = slices.AppendSeq(r.files, byClip.Lookup(r.key))
		return true
	})
	return nil
}
