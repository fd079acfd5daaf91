package layout

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/layout/tracks"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/schema"
)

// tableFile is a table, with what its path says.
type tableFile struct {
	file
	found           captures
	root, enclosing string
}

// tableUse is the part of a table that belongs to one item.
type tableUse struct {
	path, root string
	// Source is an index into the packaging's sources.
	Source   int    `json:"source"`
	Observer string `json:"observer,omitempty"`
	// Key picks the item's rows from a shared table.
	Key string `json:"key,omitempty"`
}

// read parses a table; a shared one, once for all its items.
func (t *tableFormat) read(tree *formats.Tree, name string) (*tracks.Table, error) {
	parse := func(spill *tracks.Spill) (*tracks.Table, error) {
		file, err := tree.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return t.Read(file, name, nameKey, spill)
	}
	if !t.isShared() {
		return parse(nil)
	}
	spill := must(formats.Shared(tree, "", func() (*tracks.Spill, error) { return &tracks.Spill{Create: tree.Scratch}, nil }))
	// One file may be read in several ways, and a worker parses the layout anew for each task.
	return formats.Shared(tree, name+t.signature, func() (*tracks.Table, error) { return parse(spill) })
}

// placing gives tables to the records of a gathering.
type placing struct {
	*gathering
	index  recordIndex
	placed bool
	// unknown is the first stimulus that a table names and that is not here.
	unknown *fault.Error
}

// placeTables gives each item its tables, or its rows of them. Without other files, the tables say which items there are.
func (g *gathering) placeTables() error {
	if g.tables == nil {
		return nil
	}
	p := &placing{gathering: g, index: recordIndex{}}
	for _, r := range g.records {
		p.index.add(r, r.key, r.found[itemField])
	}
	tables := g.withoutNestedTables()
	if err := checkCopies(tables); err != nil {
		return err
	}
	trackCount := 0
	for _, t := range tables {
		stimuli := []*tracks.Stimulus{{Name: t.found[itemField]}}
		if format := t.source.table; format.isShared() {
			table, err := format.read(g.tree, t.path())
			if err != nil {
				return err
			}
			stimuli, trackCount = table.Stimuli, trackCount+table.Tracks
			if table.Samples == 0 && len(stimuli) > 0 {
				g.listing.Warn(formats.MissingPart, t.path(), "compare `valid` and `missing` in the layout file with the table", "no row gives a point: all are invalid or lack a value")
			}
		}
		if err := cmp.Or(tracks.CheckTracks(trackCount), p.place(t, stimuli)); err != nil {
			return fault.InFile(t.path(), err)
		}
	}
	if !p.placed && p.unknown != nil {
		return p.unknown
	}
	return nil
}

// withoutNestedTables leaves out tables that fit their pattern only from a folder
// inside the dataset's, such as one of backups or of excluded observers.
func (g *gathering) withoutNestedTables() (kept []tableFile) {
	roots := map[*source]map[string]bool{}
	for _, t := range g.tables {
		nested := false
		for above := t.root; above != "." && !nested; {
			above = path.Dir(above)
			nested = roots[t.source][above]
		}
		if nested {
			g.listing.Warn(formats.UnpairedFile, t.path(), "to read it, move it beside the others", "left out, as it lies below the tables that fit %s", t.source.pattern.text)
			continue
		}
		if roots[t.source] == nil {
			roots[t.source] = map[string]bool{}
		}
		roots[t.source][t.root], kept = true, append(kept, t)
	}
	return kept
}

// checkCopies refuses a table that is there in two formats, as when an export was saved again as a workbook.
func checkCopies(tables []tableFile) error {
	type stem struct {
		source *source
		path   string
	}
	seen := map[stem]string{}
	for _, t := range tables {
		key := stem{t.source, path.Join(t.folder.path, formats.Stem(t.name))}
		if other, found := seen[key]; found {
			return fault.Dataf(duplicateItem, "this and %s both fit %s, so their rows would be read twice", other, t.source.pattern.text).In(t.path()).
				WithHint("end the pattern in one extension; if both are to be read, list a table for each")
		}
		seen[key] = t.path()
	}
	return nil
}

func (p *placing) place(t tableFile, stimuli []*tracks.Stimulus) error {
	var left []*tracks.Stimulus
	pathOf := map[*record]string{}
	for _, stimulus := range stimuli {
		name := p.packaging.renamed(stimulus.Name)
		records := p.recordsNamed(name, t)
		if len(records) == 0 {
			left = append(left, stimulus)
			continue
		}
		r := records[0]
		if len(records) > 1 {
			return fault.Dataf(unpairedFiles, "%q could be %s or %s", stimulus.Name, r.key, records[1].key).
				WithHint("write the whole id in the item column, or put {group} or {split} into the pattern %s", t.source.pattern.text)
		}
		if folder := parentName(name); folder != "." {
			if pathOf[r] = cmp.Or(pathOf[r], name); parentName(pathOf[r]) != folder {
				return fault.Dataf(duplicateItem, "%q and %q would both be the item %s", pathOf[r], name, r.key).At("line %d", stimulus.Line).
					WithHint("give each its item's name with `rename` in the layout file, or write those names in the table")
			}
		}
		if err := r.addTable(t, stimulus.Key); err != nil {
			return err
		}
		p.placed = true
	}
	if len(stimuli) == 0 {
		p.listing.Warn(formats.MissingPart, t.path(), "export the table again, or check `only` in the layout file", "the table has no rows")
	}
	if left != nil {
		p.reportLeft(t, left)
	}
	return nil
}

// parentName returns the name of the folder that a stimulus lay in, or ".". Those further up may differ between a lab's computers.
func parentName(stimulus string) string { return path.Base(path.Dir(nameKey(stimulus))) }

func (r *record) addTable(t tableFile, key string) error {
	use := tableUse{path: t.path(), root: t.root, Source: t.source.index, Observer: t.found[observerField], Key: key}
	if other := slices.IndexFunc(r.tables, func(u tableUse) bool { return u.Source == use.Source }); other >= 0 && r.tables[other].root != t.root {
		return fault.Dataf(duplicateItem, "this and %s both have %s of %s", r.tables[other].path, t.source.kind.key, r.key).
			WithHint("if the data is here twice, give one copy as the source; to read both, start the pattern %s with their folders", t.source.pattern.text)
	}
	r.tables = append(r.tables, use)
	return nil
}

func (p *placing) reportLeft(t tableFile, left []*tracks.Stimulus) {
	const hint = "add the stimuli, or map their names with `rename` in the layout file"
	example := left[max(slices.IndexFunc(left, func(s *tracks.Stimulus) bool { return s.Name != "" }), 0)]
	if t.source.table.isShared() {
		var rows int64
		for _, stimulus := range left {
			rows += int64(stimulus.Rows)
		}
		p.listing.Warn(formats.UnpairedFile, t.path(), hint, "left out %s of %s naming no stimulus that is here, such as %q on line %d",
			units.Count(rows, "row"), t.source.kind.key, example.Name, example.Line)
	} else {
		p.listing.Warn(formats.UnpairedFile, t.path(), hint, "left out, as no stimulus is called %q", example.Name)
	}
	if p.unknown != nil {
		return
	}
	others := "no file fits " + p.packaging.sources[0].pattern.text
	if len(p.records) > 0 {
		others = fmt.Sprintf("those of %s have names like %q", p.packaging.sources[0].pattern.text, p.records[0].found[itemField])
	} else if p.packaging.onlyTables() {
		others = "an item needs a name"
	}
	p.unknown = fault.Dataf(unpairedFiles, "no table names a stimulus that is here: this one has %q, while %s", example.Name, others).In(t.path()).WithHint(hint)
}

// renamed returns the name or path that stands for one in a table.
func (p *packaging) renamed(name string) string {
	return cmp.Or(p.rename[formats.Fold(name)], p.rename[nameKey(name)], name)
}

// recordsNamed returns the records that a table may mean by a name or path.
func (p *placing) recordsNamed(name string, t tableFile) []*record {
	if p.packaging.onlyTables() {
		return p.recordFor(name, t)
	}
	return slices.DeleteFunc(slices.Clone(p.index.lookUp(name)), func(r *record) bool {
		differs := func(f field) bool {
			return t.found[f] != "" && r.found[f] != "" && formats.Fold(t.found[f]) != formats.Fold(r.found[f])
		}
		return differs(splitField) || differs(groupField)
	})
}

// recordFor makes the record of an item that has no file of its own.
func (p *placing) recordFor(name string, t tableFile) []*record {
	found := t.found
	if found[itemField] = path.Base(formats.WithoutMediaExtension(name)); strings.Trim(found[itemField], "./") == "" {
		return nil
	}
	key := p.packaging.key(found)
	r := p.byOwner[formats.Fold(key)]
	if r == nil {
		found[groupField] = p.packaging.groupOf(found)
		r = &record{packaging: p.packaging, key: key, found: found, enclosing: t.enclosing}
		p.byOwner[formats.Fold(key)], p.records = r, append(p.records, r)
	}
	return []*record{r}
}

// warnOfUnwatched reports the items that a kind of table has no rows for. The caller reports those without any annotation.
func (g *gathering) warnOfUnwatched(items []formats.Item) {
	var done schema.Layers
	for _, s := range g.packaging.sources {
		if s.table == nil || done.Has(s.kind.gives) {
			continue
		}
		done |= s.kind.gives
		if !slices.ContainsFunc(g.tables, func(t tableFile) bool { return t.source.kind == s.kind }) {
			g.listing.Warn(formats.MissingPart, g.roots[0].Path, "correct the path in the layout file", "no table of %s fits %s", s.kind.key, s.pattern.text)
			continue
		}
		unwatched := slices.DeleteFunc(slices.Clone(items), func(item formats.Item) bool {
			return item.Has.Has(s.kind.gives) || !item.Has.Has(schema.AllLayers&^(schema.ImageLayer|schema.DepthLayer))
		})
		if len(unwatched) > 0 {
			g.listing.Warn(formats.MissingPart, g.roots[0].Path, "add their rows", "no rows of %s for %d of %d items, such as %s", s.kind.key, len(unwatched), len(items), unwatched[0].Key)
		}
	}
}

// warnOfUnusedOffsets reports names that may be misspelt, which would leave an item's points at the wrong time.
func (g *gathering) warnOfUnusedOffsets() {
	for _, s := range g.packaging.sources {
		if s.table == nil {
			continue
		}
		unused := maps.Clone(s.table.offsets)
		for _, r := range g.records {
			delete(unused, nameKey(r.found[itemField]))
		}
		if len(unused) > 0 {
			g.listing.Warn(formats.UnpairedFile, g.roots[0].Path, "check the names in the layout file",
				"%d of the offsets of %s name no item that is here, such as %q", len(unused), s.kind.key, slices.Min(slices.Collect(maps.Keys(unused))))
		}
	}
}
