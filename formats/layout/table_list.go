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
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/schema"
)

// tableFile is a table, with the root of its dataset.
type tableFile struct {
	foundFile
	root string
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
	index recordIndex
	// uses holds the tables of each record, by its key.
	uses *spool.Sorter[tableUse]
	// unknown is the first stimulus that a table names and that is not here.
	unknown *fault.Error
}

// placeTables gives each item its tables, or its rows of them. Without other files, the tables say which items there are.
func (g *gathering) placeTables(tables spool.List[tableFile]) error {
	if tables.Len() == 0 {
		return nil
	}
	tables = g.withoutNested(tables)
	if err := checkCopies(tables); err != nil {
		return err
	}
	if g.packaging.onlyTables() {
		if err := g.makeRecordsOf(tables); err != nil {
			return err
		}
	}
	p := &placing{gathering: g, index: g.indexRecords(false), uses: byKey(codeTableUse)}
	if err := g.eachTable(tables, p.place); err != nil {
		return err
	}
	uses := p.uses.Finish()
	if uses.Len() == 0 && p.unknown != nil {
		return p.unknown
	}
	if err := g.checkRoots(uses); err != nil {
		return err
	}
	g.revise(func(r *record) bool {
		r.tables = slices.Collect(uses.Lookup(r.key))
		return true
	})
	return nil
}

// eachTable visits each table with its stimuli. Only a shared one is read for that.
func (g *gathering) eachTable(tables spool.List[tableFile], visit func(tableFile, *tracks.Table) error) (err error) {
	trackCount := 0
	for t := range tables.Values() {
		table := &tracks.Table{Stimuli: []*tracks.Stimulus{{Name: t.found[itemField]}}}
		if format := t.source.table; format.isShared() {
			if table, err = format.read(g.tree, t.path()); err != nil {
				return err
			}
		}
		trackCount += table.Tracks
		if err := cmp.Or(tracks.CheckTracks(trackCount), visit(t, table)); err != nil {
			return fault.InFile(t.path(), err)
		}
	}
	return nil
}

// makeRecordsOf makes the records of items that have no files of their own.
func (g *gathering) makeRecordsOf(tables spool.List[tableFile]) error {
	named, records := spool.NewSorter(g.codeRecord), byKey(g.codeRecord)
	err := g.eachTable(tables, func(t tableFile, table *tracks.Table) error {
		for _, stimulus := range table.Stimuli {
			if item, ok := g.packaging.itemOf(g.packaging.renamed(stimulus.Name), t); ok {
				named.Add(formats.Fold(item.key), record{identity: item, enclosing: t.enclosing})
			}
		}
		return nil
	})
	for _, spellings := range named.Finish().Groups() {
		records.Add(spellings[0].key, spellings[0])
	}
	g.records = records.Finish()
	return err
}

// withoutNested leaves out tables that fit their pattern only from a folder
// inside the dataset's, such as one of backups or of excluded observers.
func (g *gathering) withoutNested(tables spool.List[tableFile]) spool.List[tableFile] {
	roots, kept := map[*source]map[string]bool{}, spool.NewWriter(g.codeTable)
	for t := range tables.Values() {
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
		roots[t.source][t.root] = true
		kept.Add(t)
	}
	return kept.Finish()
}

// checkCopies refuses a table that is there in two formats, as when an export was saved again as a workbook.
func checkCopies(tables spool.List[tableFile]) error {
	byStem, position := spool.NewSorter(spool.Number[int]), 0
	for t := range tables.Values() {
		byStem.Add(spool.NumberKey(t.source.index, t.folder.number)+formats.Stem(t.name), position)
		position++
	}
	for _, copies := range byStem.Finish().Groups() {
		if len(copies) > 1 {
			other, t := tables.At(copies[0]), tables.At(copies[1])
			return fault.Dataf(duplicateItem, "this and %s both fit %s, so their rows would be read twice", other.path(), t.source.pattern.text).In(t.path()).
				WithHint("end the pattern in one extension; if both are to be read, list a table for each")
		}
	}
	return nil
}

func (p *placing) place(t tableFile, table *tracks.Table) error {
	if t.source.table.isShared() && table.Samples == 0 && len(table.Stimuli) > 0 {
		p.listing.Warn(formats.MissingPart, t.path(), "compare `valid` and `missing` in the layout file with the table", "no row gives a point: all are invalid or lack a value")
	}
	var left []*tracks.Stimulus
	pathOf := map[string]string{}
	for _, stimulus := range table.Stimuli {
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
			if pathOf[r.key] = cmp.Or(pathOf[r.key], name); parentName(pathOf[r.key]) != folder {
				return fault.Dataf(duplicateItem, "%q and %q would both be the item %s", pathOf[r.key], name, r.key).At("line %d", stimulus.Line).
					WithHint("give each its item's name with `rename` in the layout file, or write those names in the table")
			}
		}
		p.uses.Add(r.key, tableUse{path: t.path(), root: t.root, Source: t.source.index, Observer: t.found[observerField], Key: stimulus.Key})
	}
	if len(table.Stimuli) == 0 {
		p.listing.Warn(formats.MissingPart, t.path(), "export the table again, or check `only` in the layout file", "the table has no rows")
	}
	if left != nil {
		p.reportLeft(t, left)
	}
	return nil
}

// parentName returns the name of the folder that a stimulus lay in, or ".". Those further up may differ between a lab's computers.
func parentName(stimulus string) string { return path.Base(path.Dir(nameKey(stimulus))) }

// checkRoots refuses tables of one pattern and item that lie in two copies of the dataset.
func (g *gathering) checkRoots(byRecord spool.Index[tableUse]) error {
	for key, uses := range byRecord.Groups() {
		for _, use := range uses {
			first, s := uses[slices.IndexFunc(uses, func(u tableUse) bool { return u.Source == use.Source })], g.packaging.sources[use.Source]
			if first.root != use.root {
				return fault.Dataf(duplicateItem, "this and %s both have %s of %s", first.path, s.kind.key, key).In(use.path).
					WithHint("if the data is here twice, give one copy as the source; to read both, start the pattern %s with their folders", s.pattern.text)
			}
		}
	}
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
	if p.records.Len() > 0 {
		others = fmt.Sprintf("those of %s have names like %q", p.packaging.sources[0].pattern.text, p.first().found[itemField])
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
func (p *placing) recordsNamed(name string, t tableFile) []identity {
	if p.packaging.onlyTables() {
		item, ok := p.packaging.itemOf(name, t)
		for known := range p.index.Lookup(formats.Fold(item.key)) {
			if ok && formats.Fold(known.key) == formats.Fold(item.key) {
				return []identity{known}
			}
		}
		return nil
	}
	return slices.DeleteFunc(slices.Collect(p.index.Lookup(p.index.keyFor(name))), func(r identity) bool {
		differs := func(f field) bool {
			return t.found[f] != "" && r.found[f] != "" && formats.Fold(t.found[f]) != formats.Fold(r.found[f])
		}
		return differs(splitField) || differs(groupField)
	})
}

// itemOf names the item that a table means, where items have no files of their own.
func (p *packaging) itemOf(name string, t tableFile) (item identity, ok bool) {
	found := t.found
	if found[itemField] = path.Base(formats.WithoutMediaExtension(name)); strings.Trim(found[itemField], "./") == "" {
		return identity{}, false
	}
	return p.identify(found), true
}

// warnOfUnwatched reports the items that a kind of table has no rows for. The caller reports those without any annotation.
func (g *gathering) warnOfUnwatched(items formats.Items) {
	var done schema.Layers
	for _, s := range g.packaging.sources {
		if s.table == nil || done.Has(s.kind.gives) {
			continue
		}
		done |= s.kind.gives
		if !g.tabled[s.kind] {
			g.listing.Warn(formats.MissingPart, g.roots[0].Path, "correct the path in the layout file", "no table of %s fits %s", s.kind.key, s.pattern.text)
			continue
		}
		unwatched := items.Where(func(item formats.Item) bool {
			return !item.Has.Has(s.kind.gives) && item.Has.Has(schema.AllLayers&^(schema.ImageLayer|schema.DepthLayer))
		})
		if unwatched.Len() > 0 {
			g.listing.Warn(formats.MissingPart, g.roots[0].Path, "add their rows", "no rows of %s for %d of %d items, such as %s", s.kind.key, unwatched.Len(), items.Len(), unwatched.At(0).Key)
		}
	}
}

// warnOfUnusedOffsets reports names that may be misspelt, which would leave an item's points at the wrong time.
func (g *gathering) warnOfUnusedOffsets() {
	for _, s := range g.packaging.sources {
		if s.table == nil || len(s.table.offsets) == 0 {
			continue
		}
		unused := maps.Clone(s.table.offsets)
		for r := range g.records.Values() {
			delete(unused, nameKey(r.found[itemField]))
		}
		if len(unused) > 0 {
			g.listing.Warn(formats.UnpairedFile, g.roots[0].Path, "check the names in the layout file",
				"%d of the offsets of %s name no item that is here, such as %q", len(unused), s.kind.key, slices.Min(slices.Collect(maps.Keys(unused))))
		}
	}
}
