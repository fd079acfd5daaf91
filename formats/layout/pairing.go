package layout

import (
	"maps"
	"slices"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/schema"
)

// pairCheck tells files that fail to pair from a download that is only partial
// or sparsely labelled. Annotations without a picture are fine, and so are
// pictures without annotations; both at once mean that names do not agree.
type pairCheck struct {
	// orphans holds an annotation without a stimulus, and bare a stimulus without one, for each kind.
	orphans, bare map[*kind]file
}

func newPairCheck() *pairCheck { return &pairCheck{map[*kind]file{}, map[*kind]file{}} }

func (c *pairCheck) add(p *packaging, files bundle) {
	for _, s := range p.sources {
		has := files.of(s.kind)
		if _, noted := c.orphans[s.kind]; !noted && has != nil && !files.hasStimulus() {
			c.orphans[s.kind] = has[0]
		}
		if _, noted := c.bare[s.kind]; !noted && has == nil && files.hasStimulus() {
			c.bare[s.kind] = files[0]
		}
	}
}

// against fails if this check has orphans of a kind that the other's stimuli lack.
func (c *pairCheck) against(other *pairCheck) error {
	for _, k := range kinds {
		orphan, found := c.orphans[k]
		if bare, lacks := other.bare[k]; found && lacks {
			return mismatch(orphan, bare)
		}
	}
	return nil
}

const pairingHint = "make the names agree, or describe them with --layout FILE"

func mismatch(annotation, stimulus file) error {
	a, s := annotation.source, stimulus.source
	return fault.Dataf(unpairedFiles, "this %s pairs with no %s, while %s has no %s; the patterns are %s and %s",
		a.kind.key, s.kind.key, stimulus.path(), a.kind.key, s.pattern.text, a.pattern.text).In(annotation.path()).
		WithHint(pairingHint)
}

// checkFrames checks the pairing within one clip.
func checkFrames(p *packaging, a arrangement) error {
	check := newPairCheck()
	for _, f := range a.frames {
		check.add(p, f.files)
	}
	return check.against(check)
}

// splitChecks checks the pairing of whole items within each split, as splits are often separate downloads.
type splitChecks struct {
	names  []string
	checks []*pairCheck
}

func (s *splitChecks) add(p *packaging, split string, files bundle) {
	index := slices.Index(s.names, split)
	if index < 0 {
		index, s.names, s.checks = len(s.names), append(s.names, split), append(s.checks, newPairCheck())
	}
	s.checks[index].add(p, files)
}

func (s *splitChecks) err() error {
	for index, check := range s.checks {
		rivals := s.checks[index : index+1]
		if s.names[index] == schema.Unsplit {
			rivals = s.checks // a wrong name is in no split's list
		}
		for _, rival := range rivals {
			if err := check.against(rival); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkStrays fails if a folder of annotations has files, and none of that kind fits its pattern.
func (g *gathering) checkStrays() error {
	if g.strays == nil {
		return nil
	}
	met := maps.Clone(g.tabled)
	for r := range g.records.Values() {
		for _, f := range r.files {
			met[f.source.kind] = true
		}
	}
	for _, stray := range g.strays {
		for _, fit := range stray.folder.fits {
			if !met[fit.source.kind] && fit.source.pattern.anchor() >= 0 && g.records.Len() > 0 && !g.packaging.onlyTables() {
				other := g.first().files[0]
				return fault.Dataf(unpairedFiles, "no file fits the %s pattern %s, though this one lies there; %s fits the %s pattern %s",
					fit.source.kind.key, fit.source.pattern.text, other.path(), other.source.kind.key, other.source.pattern.text).
					In(stray.path()).WithHint(pairingHint)
			}
		}
	}
	return nil
}
