package layout

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/schema"
)

// facts is what Open needs to match an item's files again.
type facts struct {
	Packaging int `json:"packaging"`
	// Depths holds, for the first of Item.Files, how many folders below the dataset's root its files lie.
	Depths []int `json:"depths"`
	// Tables describes the rest of Item.Files.
	Tables []tableUse `json:"tables,omitempty"`
}

// List pairs the files of each packaging. An item that is there in two is taken from the earlier.
func (l *layout) List(ctx context.Context, tree *formats.Tree, parts []formats.Part, _ formats.ListOptions) (*formats.Listing, error) {
	listing := &formats.Listing{}
	for index, p := range l.packagings {
		g, err := l.gather(ctx, tree, parts, index, listing)
		if err != nil {
			return nil, err
		}
		if g.dropCopiesOf(listing.Items); g.records.Len() == 0 {
			continue
		}
		if listing.Items.Len() == 0 {
			listing.Release, listing.Expected = p.release, p.expected
		}
		if err := cmp.Or(g.checkStrays(), g.applyLists()); err != nil {
			return nil, err
		}
		if err := g.listItems(index); err != nil {
			return nil, err
		}
	}
	return listing, nil
}

// dropCopiesOf leaves out the records that another packaging gave already, perhaps with other punctuation.
func (g *gathering) dropCopiesOf(items formats.Items) {
	if items.Len() == 0 || g.records.Len() == 0 {
		return
	}
	keys := spool.NewSorter(spool.Nothing)
	for item := range items.Values() {
		keys.Add(formats.Squash(item.Key), struct{}{})
	}
	listed, before := keys.Finish(), g.records.Len()
	g.revise(func(r *record) bool { return !listed.Has(formats.Squash(r.key)) })
	if copies := before - g.records.Len(); copies > 0 {
		g.listing.Warn(formats.UnpairedFile, g.roots[0].Path, "to use these instead, give a source that holds only them",
			"%d items like %s are left out, as another packaging of them is here too", copies, g.packaging.sources[0].pattern.text)
	}
}

func (g *gathering) listItems(packaging int) error {
	var checks splitChecks
	var items formats.ItemWriter
	listed, unsplit, example := false, 0, ""
	for r := range g.records.Values() {
		a, err := g.packaging.arrange(r.files)
		if err != nil {
			return err
		}
		if g.packaging.clips {
			if err := checkFrames(g.packaging, a); err != nil {
				return err
			}
			g.warnOfGap(a)
		}
		item := g.item(&r, a, packaging)
		if item.Split, err = g.layout.splitOf(&r); err != nil {
			return err
		}
		if listed = listed || r.listed != ""; item.Split == schema.Unsplit {
			unsplit, example = unsplit+1, cmp.Or(example, item.Key)
		}
		checks.add(g.packaging, item.Split, a.firstOfEachKind())
		items.Add(item)
	}
	own := items.Finish()
	g.listing.Items = g.listing.Items.Concat(own)
	g.warnOfUnwatched(own)
	g.warnOfUnusedOffsets()
	if expected := g.layout.info.Expected; listed && len(expected) == 1 && expected[0].Split == schema.Unsplit {
		g.listing.Expected = []schema.Count{} // the count is of a download without its lists
	}
	if listed && unsplit > 0 {
		g.listing.Warn(formats.Assumed, g.roots[0].Path, "add them to a list", "%d items, such as %s, are in no split list and go to %s", unsplit, example, schema.Unsplit)
	}
	return checks.err()
}

func (a arrangement) firstOfEachKind() (firsts bundle) {
	for _, k := range kinds {
		files := a.whole.of(k)
		for index := 0; files == nil && index < len(a.frames); index++ {
			files = a.frames[index].files.of(k)
		}
		if files != nil {
			firsts = append(firsts, files[0])
		}
	}
	return firsts
}

// warnOfGap names the first frame of a clip that follows missing ones.
func (g *gathering) warnOfGap(a arrangement) {
	for index := 1; index < len(a.frames); index++ {
		before, f := a.frames[index-1], a.frames[index]
		if missing := f.position - before.position - 1; missing > 0 && f.files.hasStimulus() {
			g.listing.Warn(formats.FrameGap, f.files[0].path(), "extract the clip again, unless only some frames were published", "%d frames before this one are missing; the rest keep their positions", missing)
			return
		}
	}
}

func (g *gathering) item(r *record, a arrangement, packaging int) formats.Item {
	item := formats.Item{Key: r.key, Name: r.found[itemField], Group: r.found[groupField], Clip: g.packaging.clips, Origin: g.layout.originOf(r.found[itemField])}
	known := facts{Packaging: packaging, Tables: r.tables}
	note := func(f file, path string) {
		item.Has |= f.source.kind.gives
		if f.source.kind.isVideo() {
			item.Video = path
		} else if !slices.ContainsFunc(item.Files, func(listed formats.File) bool { return listed.Path == path }) {
			item.Add(f.source.kind.key, path)
			known.Depths = append(known.Depths, f.folder.depth)
		}
	}
	for _, f := range a.whole {
		note(f, f.path())
	}
	for _, frame := range a.frames {
		for _, f := range frame.files {
			if item.Clip {
				note(f, f.folder.path)
			} else {
				note(f, f.path())
			}
		}
	}
	for _, use := range r.tables {
		k := g.packaging.sources[use.Source].kind
		item.Add(k.key, use.path)
		if item.Has |= k.gives; k.gives == schema.GazeLayer && g.layout.setup.detection != nil {
			item.Has |= schema.FixationsLayer
		}
	}
	if item.Clip {
		item.Frames, item.Rate = len(a.frames), g.layout.setup.rate
		if item.Video != "" && len(a.frames) > 0 {
			item.Frames = a.frames[len(a.frames)-1].position + 1
		}
	}
	item.Facts = must(json.Marshal(known))
	return item
}

// originOf fills in the layout's origin: {item}, and {number} for the first number in it.
func (l *layout) originOf(item string) string {
	if l.origin == "" {
		return ""
	}
	number := leadingDigits(item[max(strings.IndexAny(item, "0123456789"), 0):])
	if number == "" && strings.Contains(l.origin, "{number}") {
		return ""
	}
	return strings.NewReplacer("{item}", item, "{number}", number).Replace(l.origin)
}
