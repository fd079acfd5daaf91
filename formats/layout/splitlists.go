package layout

import (
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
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

// applyLists marks the records that split lists name.
func (g *gathering) applyLists() error {
	var index recordIndex
	for _, s := range g.layout.splits {
		for _, list := range s.lists {
			paths := list.find(g.tree, g.roots)
			if paths == nil && !g.layout.builtIn {
				g.listing.Warn(formats.MissingPart, g.roots[0].Join(list.text), "add the list, or correct its path in the layout file", "the list of split %s is missing", s.name)
			}
			for _, listPath := range paths {
				if index == nil {
					index = recordIndex{}
					for _, r := range g.records {
						index.add(r, r.key, r.found[itemField], r.found[groupField])
					}
				}
				if err := g.applyList(listPath, s.name, index); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (g *gathering) applyList(listPath, split string, index recordIndex) error {
	text, err := g.tree.Open(listPath)
	if err != nil {
		return err
	}
	defer text.Close()
	entries, err := table.List(text, listPath)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		g.listing.Warn(formats.MissingPart, listPath, "fetch or write the list again", "the list of split %s is empty", split)
	}
	var absent []table.Entry
	for _, entry := range entries {
		records := index.lookUpLine(entry.Text)
		if records == nil {
			absent = append(absent, entry)
		}
		for _, r := range records {
			if r.listed != "" && r.listed != split {
				return fault.Dataf(fault.BadRow, "%q is listed for both %s and %s", r.key, r.listed, split).
					In(listPath).At("line %d", entry.Line).WithHint("leave it in one list only")
			}
			r.listed = split
		}
	}
	if absent != nil {
		g.listing.Warn(formats.UnpairedFile, listPath, "fetch the rest of the dataset, or correct the list",
			"%d of its %d lines name nothing that is here, such as %q on line %d", len(absent), len(entries), absent[0].Text, absent[0].Line)
	}
	return nil
}
