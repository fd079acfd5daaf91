package formats

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/schema"
)

// Codes of the errors that detection gives.
const (
	Unrecognised = "unrecognised"
	Ambiguous    = "ambiguous"
)

// Match is one dataset found in a tree.
type Match struct {
	Adapter Adapter
	Parts   []Part
}

// claim is a part with the name of the dataset that claims it.
type claim struct {
	Part
	dataset string
}

// Detect finds the datasets in a scanned tree, in the order of the adapters.
// With names it looks only for those, and takes the user's word where files
// are in doubt; the other adapters then only keep it from their own folders.
func Detect(tree *Tree, adapters []Adapter, names ...string) ([]Match, error) {
	var claims []claim
	for _, adapter := range adapters {
		name := adapter.Info().Name
		for _, part := range adapter.Detect(tree) {
			claims = append(claims, claim{part, name})
		}
	}
	// Most certain first; the order is otherwise kept, as adapters rely on that of their parts.
	ranked := slices.Clone(claims)
	slices.SortStableFunc(ranked, func(a, b claim) int { return cmp.Compare(b.Certainty, a.Certainty) })
	won, err := settle(ranked, names)
	if err != nil {
		return nil, err
	}
	var matches []Match
	for _, adapter := range adapters {
		name := adapter.Info().Name
		named := slices.Contains(names, name)
		if len(names) > 0 && !named {
			continue
		}
		parts := partsOf(name, claims, func(c claim) bool { return won[c] })
		if named && parts == nil {
			if parts = partsOf(name, claims, func(c claim) bool { return c.Certainty > NearMiss }); parts == nil {
				return nil, notThere(tree, adapter.Info(), ranked)
			}
		}
		if parts != nil {
			matches = append(matches, Match{adapter, parts})
		}
	}
	if matches == nil {
		return nil, nothingFits(tree, ranked)
	}
	return matches, nil
}

func partsOf(dataset string, claims []claim, keep func(claim) bool) (parts []Part) {
	for _, c := range claims {
		if c.dataset == dataset && keep(c) {
			parts = append(parts, c.Part)
		}
	}
	return parts
}

// settlement holds the claims that have won so far.
type settlement struct {
	won   map[claim]bool
	taken territory
	// rootOf has the dataset that a more certain claim found in a root.
	rootOf map[string]string
}

// settle returns the claims that no more certain claim of another dataset overlaps.
func settle(claims []claim, names []string) (map[claim]bool, error) {
	s := settlement{won: map[claim]bool{}, rootOf: map[string]string{}}
	for certainty := ByKnownNames; certainty > NearMiss; certainty-- {
		// A claim goes before its equals if the user named its dataset, or the dataset is known to be in its root.
		var favoured, others []claim
		for _, c := range claims {
			named := slices.Contains(names, c.dataset)
			switch {
			case c.Certainty != certainty || certainty == IfNamed && !named || s.isTaken(c):
			case named || s.rootOf[c.Root] == c.dataset:
				favoured = append(favoured, c)
			default:
				others = append(others, c)
			}
		}
		for _, c := range favoured {
			s.grant(c)
		}
		if tie := s.grantUncontested(slices.DeleteFunc(others, s.isTaken)); tie != nil && len(names) == 0 {
			return nil, tie
		}
	}
	return s.won, nil
}

func (s *settlement) isTaken(c claim) bool { return len(s.taken.rivals(c)) > 0 }

func (s *settlement) grant(c claim) {
	s.won[c] = true
	s.taken.add(c)
}

// grantUncontested grants the claims that overlap no other dataset's among them, and reports the first that does.
func (s *settlement) grantUncontested(equals []claim) (tie error) {
	var contested territory
	for _, c := range equals {
		contested.add(c)
	}
	for _, c := range equals {
		if rivals := contested.rivals(c); len(rivals) == 0 {
			s.grant(c)
			s.rootOf[c.Root] = c.dataset
		} else if tie == nil {
			tie = fault.Dataf(Ambiguous, "these files fit several datasets: %s, %s", c.dataset, strings.Join(rivals, ", ")).
				In(c.Root).WithHint("say which it is with --dataset NAME, or describe your own data with --layout FILE")
		}
	}
	return tie
}

// territory knows which datasets claim a path, and which claim something below it.
type territory struct{ at, below map[string]map[string]bool }

func (t *territory) add(c claim) {
	if t.at == nil {
		t.at, t.below = map[string]map[string]bool{}, map[string]map[string]bool{}
	}
	mark := func(claims map[string]map[string]bool, place string) {
		if claims[place] == nil {
			claims[place] = map[string]bool{}
		}
		claims[place][c.dataset] = true
	}
	mark(t.at, c.Path)
	for _, place := range lineage(c.Path) {
		mark(t.below, place)
	}
}

// rivals returns the other datasets whose claims overlap c.
func (t *territory) rivals(c claim) []string {
	rivals := map[string]bool{}
	maps.Copy(rivals, t.below[c.Path])
	for _, place := range lineage(c.Path) {
		maps.Copy(rivals, t.at[place])
	}
	delete(rivals, c.dataset)
	return slices.Sorted(maps.Keys(rivals))
}

// lineage returns a path and the folders above it.
func lineage(place string) []string {
	places := []string{place}
	for parent := path.Dir(place); parent != place; place, parent = parent, path.Dir(parent) {
		places = append(places, parent)
	}
	return places
}

// goUp is the remedy for a source that lies inside a dataset.
const goUp = "if this is one split or clip, give the dataset's own folder, and choose with --split or --limit"

func notThere(tree *Tree, info Info, ranked []claim) error {
	name := info.Name
	hint := "`salpack datasets " + name + "` shows its layout and where to get it; " + goUp
	for _, c := range ranked {
		if c.dataset == name && info.Family == schema.Custom {
			return fault.Dataf(Unrecognised, "the layout file finds no %s", c.Lacks).In(c.Path).WithHint("correct its patterns; or, %s", goUp)
		} else if c.dataset == name {
			return fault.Dataf(Unrecognised, "this is not a whole %s: it lacks %s", name, c.Lacks).In(c.Path).WithHint("%s", hint)
		}
	}
	return fault.Dataf(Unrecognised, "no files of %s are here", name).In(topOf(tree)).WithHint("%s", hint)
}

func nothingFits(tree *Tree, ranked []claim) error {
	const own = "describe your own data with --layout FILE"
	if len(ranked) == 0 {
		return fault.Dataf(Unrecognised, "no known dataset is here, nor anything close to one").In(topOf(tree)).
			WithHint("`salpack datasets` lists the known ones; %s; %s", own, goUp)
	}
	closest := ranked[0]
	var alike []string
	for _, c := range ranked {
		if c.Certainty == closest.Certainty && c.Root == closest.Root && c.Lacks == closest.Lacks && !slices.Contains(alike, c.dataset) {
			alike = append(alike, c.dataset)
		}
	}
	if closest.Certainty == IfNamed {
		return fault.Dataf(Unrecognised, "the layout fits %s, but no name shows which dataset this is", strings.Join(alike, ", ")).
			In(closest.Root).WithHint("say which it is with --dataset NAME, or %s; %s", own, goUp)
	}
	return fault.Dataf(Unrecognised, "no known dataset is here; the closest is %s, but it lacks %s", strings.Join(alike, " or "), closest.Lacks).
		In(closest.Path).WithHint("`salpack datasets %s` shows its layout and where to get it; or %s", closest.dataset, own)
}

// topOf names the tree's only folder, or else its root.
func topOf(tree *Tree) string {
	if subs := tree.Root().Subs(); len(subs) == 1 && tree.Root().FileCount() == 0 {
		return subs[0].Path
	}
	return "."
}
