package layout

import (
	"github.com/fvbommel/sortorder"
	"github.com/salpack/salpack/internal/spool"
)

// record is the files of one item.
type record struct {
	identity
	files  []file
	tables []tableUse
	// listed is the split that a list gives, and enclosing the one that a folder above does.
	listed, enclosing string
}

// identity is what an item is called.
type identity struct {
	key   string
	found captures
}

// path returns a file by which a user would know the item.
func (r *record) path() string {
	if len(r.files) == 0 {
		return r.tables[0].path
	}
	return r.files[0].path()
}

// byKey files values under the keys of their records, in the order of those.
func byKey[T any](codec spool.Codec[T]) *spool.Sorter[T] {
	return spool.NewSorterFunc(codec, sortorder.NaturalCompare)
}

// revise keeps the records for which a function returns true, as it leaves them.
func (g *gathering) revise(keep func(*record) bool) {
	kept := byKey(g.codeRecord)
	for key, r := range g.records.All() {
		if keep(&r) {
			kept.Add(key, r)
		}
	}
	g.records = kept.Finish()
}

// first returns the first record, or nil if there is none.
func (g *gathering) first() *record {
	for r := range g.records.Values() {
		return &r
	}
	return nil
}

func (g *gathering) codeRecord(c *spool.Coder, r *record) {
	codeIdentity(c, &r.identity)
	spool.Slice(c, &r.files, g.codeFile)
	spool.Slice(c, &r.tables, codeTableUse)
	spool.Texts(c, &r.listed, &r.enclosing)
}

func codeIdentity(c *spool.Coder, named *identity) {
	spool.Text(c, &named.key)
	codeCaptures(c, &named.found)
}

func codeCaptures(c *spool.Coder, found *captures) {
	for index := range found {
		spool.Text(c, &found[index])
	}
}

func (g *gathering) codeFile(c *spool.Coder, f *file) {
	var source, folder int
	if !c.Unpacking() {
		source, folder = f.source.index, f.folder.number
	}
	spool.Number(c, &source)
	spool.Number(c, &folder)
	spool.Texts(c, &f.name, &f.frame, &f.object)
	f.source, f.folder = g.packaging.sources[source], g.folders[folder]
}

func (g *gathering) codeFound(c *spool.Coder, f *foundFile) {
	g.codeFile(c, &f.file)
	codeCaptures(c, &f.found)
	spool.Text(c, &f.enclosing)
}

func (g *gathering) codeTable(c *spool.Coder, t *tableFile) {
	g.codeFound(c, &t.foundFile)
	spool.Text(c, &t.root)
}

func codeTableUse(c *spool.Coder, use *tableUse) {
	spool.Texts(c, &use.path, &use.root, &use.Observer, &use.Key)
	spool.Number(c, &use.Source)
}
