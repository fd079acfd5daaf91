package layout

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/internal/table"
)

// listPattern matches text files that name the items of a split.
type listPattern struct {
	pattern
	// anywhere looks in every folder of the download, not only below the dataset's root.
	anywhere bool
}

func parseListPattern(text string) (listPattern, error) {
	text, anywhere := strings.CutPrefix(text, "**/")
	p, err := parsePattern(text, []string{".txt", ".lst", ".list", ".csv", ".tsv"})
	return listPattern{p, anywhere}, err
}

func (p listPattern) find(tree *formats.Tree, roots []*formats.Dir) (paths []string) {
	if p.anywhere {
		roots = tree.Dirs()
	}
	for _, root := range roots {
		walk(root, p.folders, captures{}, func(dir *formats.Dir, found captures) {
			for name := range dir.Files() {
				if again := found; p.matchFile(name, &again) {
					paths = append(paths, dir.Join(name))
				}
			}
		})
	}
	return paths
}

// mention is a line of a list that names a record.
type mention struct {
	split, list string
	line        int
}

func codeMention(c *spool.Coder, m *mention) {
	spool.Texts(c, &m.split, &m.list)
	spool.Number(c, &m.line)
}

// applyLists marks the records that split lists name.
func (g *gathering) applyLists() error {
	index, mentions := sync.OnceValue(func() recordIndex { return g.indexRecords(true) }), byKey(codeMention)
	for _, s := range g.layout.splits {
		for _, list := range s.lists {
			paths := list.find(g.tree, g.roots)
			if paths == nil && !g.layout.builtIn {
				g.listing.Warn(formats.MissingPart, g.roots[0].Join(list.text), "add the list, or correct its path in the layout file", "the list of split %s is missing", s.name)
			}
			for _, listPath := range paths {
				if err := g.readList(listPath, s.name, index(), mentions); err != nil {
					return err
				}
			}
		}
	}
	return g.markListed(mentions.Finish())
}

func (g *gathering) readList(listPath, split string, index recordIndex, mentions *spool.Sorter[mention]) error {
	text, err := g.tree.Open(listPath)
	if err != nil {
		return err
	}
	defer text.Close()
	var entries, absent int
	var example table.Entry
	if err := table.List(text, listPath, func(entry table.Entry) {
		key := index.keyForLine(entry.Text)
		if entries++; key == "" {
			absent, example = absent+1, cmp.Or(example, entry)
		}
		for named := range index.Lookup(key) {
			mentions.Add(named.key, mention{split, listPath, entry.Line})
		}
	}); err != nil {
		return err
	}
	if entries == 0 {
		g.listing.Warn(formats.MissingPart, listPath, "fetch or write the list again", "the list of split %s is empty", split)
	}
	if absent > 0 {
		g.listing.Warn(formats.UnpairedFile, listPath, "fetch the rest of the dataset, or correct the list",
			"%d of its %d lines name nothing that is here, such as %q on line %d", absent, entries, example.Text, example.Line)
	}
	return nil
}

func (g *gathering) markListed(mentions spool.Index[mention]) error {
	if mentions.Len() == 0 {
		return nil
	}
	for key, all := range mentions.Groups() {
		if other := slices.IndexFunc(all, func(m mention) bool { return m.split != all[0].split }); other >= 0 {
			return fault.Dataf(fault.BadRow, "%q is listed for both %s and %s", key, all[0].split, all[other].split).
				In(all[other].list).At("line %d", all[other].line).WithHint("leave it in one list only")
		}
	}
	g.revise(func(r *record) bool {
		first, _ := mentions.First(r.key)
		r.listed = first.split
		return true
	})
	return nil
}
