package eval

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/salpack/salpack/eval/gaze"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/cache"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/schema"
)

// Target is the truth that predictions are compared with.
type Target string

// The targets.
const (
	Eye       Target = "eye"
	Head      Target = "head"
	Mask      Target = "mask"
	Instances Target = "instances"
)

var targetLayers = map[Target]schema.Layers{Eye: schema.SaliencyLayer, Head: schema.HeadSaliencyLayer, Mask: schema.MaskLayer, Instances: schema.InstancesLayer}

// Layer returns the picture that a target is.
func (t Target) Layer() schema.Layers { return targetLayers[t] }

func (t Target) kind() kind {
	if t == Eye || t == Head {
		return gazeMaps
	}
	return objectMaps
}

// Rules say how rows are scored. Zero values take the dataset's own benchmark.
type Rules struct {
	Protocol string
	Target   Target
	// Metrics holds the keys of the measures.
	Metrics []string
	Average Average
	Maps    source.Maps
	// Unsupervised matches predicted objects to true ones by their scores, and not by their ids.
	Unsupervised bool
}

// keptSizes bounds the caches of what is made once for each size of picture.
const keptSizes = 8

// scorer scores the rows of one dataset by settled rules. It is safe for concurrent use.
type scorer struct {
	protocol
	dataset      *source.Dataset
	target       Target
	measures     []Measure
	needs        needs
	maps         source.Maps
	unsupervised bool
	// points is the layer that holds the fixations, or 0 if the dataset has none, and recipe blurs them.
	points schema.Layers
	recipe schema.Recipe
	// baselines, if set, holds the maps from which information gain is measured.
	baselines *source.Paired
	centres   *cache.Recent[image.Point, *gaze.Map]
}

// newScorer settles the rules. A protocol that is given stands in for the rules'.
func newScorer(dataset *source.Dataset, rules Rules, fixed *protocol) (*scorer, error) {
	s := &scorer{dataset: dataset, maps: rules.Maps, unsupervised: rules.Unsupervised, centres: cache.New[image.Point, *gaze.Map](keptSizes)}
	if fixed != nil && rules.Target == "" && dataset.Layers().Has(schema.SaliencyLayer) {
		rules.Target = Eye // also where the dataset's own benchmark is one of masks
	}
	if err := s.chooseProtocol(rules); err != nil {
		return nil, err
	}
	if fixed != nil {
		s.protocol = *fixed
	}
	s.average = cmp.Or(rules.Average, s.average)
	s.dropsEnds = s.dropsEnds && !s.unsupervised
	recipes, err := dataset.Recipes(rules.Maps)
	if err != nil {
		return nil, err
	}
	switch has := dataset.Layers(); {
	case s.target == Head:
		s.points, s.recipe = has&schema.HeadLayer, recipes.Head
	case s.target == Eye:
		s.points, s.recipe = cmp.Or(has&schema.FixationsLayer, has&schema.GazeLayer), recipes.Eye
	}
	switch name := dataset.Info.Name; {
	case s.unsupervised && s.target != Instances:
		return nil, fault.Usagef("--unsupervised needs --protocol davis and a dataset with object ids")
	case (s.byLatitude || s.thumbnail != 0) && !s.onSphere():
		return nil, fault.Usagef("the protocol %s is for 360° pictures, and those of %s are flat", s.name, name)
	case !slices.Contains([]Average{ByFrame, ByItem, ByGroup}, s.average):
		return nil, fault.Usagef("--average must be %s, %s or %s", ByFrame, ByItem, ByGroup)
	}
	return s, s.chooseMeasures(rules.Metrics)
}

func (s *scorer) onSphere() bool { return s.dataset.Info.Projection == schema.Equirectangular }

// chooseProtocol settles the protocol and the target. What the user names of them, or of the measures, decides the rest.
func (s *scorer) chooseProtocol(rules Rules) error {
	info, has := s.dataset.Info, s.dataset.Layers()
	named, isNamed := protocolNamed(rules.Protocol)
	if !isNamed && rules.Protocol != "" {
		return fault.Usagef("there is no protocol %q", rules.Protocol).WithHint("the protocols are %s", strings.Join(Protocols(), ", "))
	}
	own, hasOwn := protocolNamed(info.Protocol)
	targets := targetsFor(info.Protocol, rules)
	index := slices.IndexFunc(targets, func(t Target) bool { return has.Has(t.Layer()) })
	if index < 0 {
		return fault.Usagef("the chosen rows of %s have no %s to score against, only %s", info.Name, targets[0].Layer(), cmp.Or(has.String(), "ids")).
			WithHint("choose a labelled split with --split, or another --target or --protocol")
	}
	switch s.target = targets[index]; {
	case isNamed:
		s.protocol = named
	case s.target == Instances:
		s.protocol, _ = protocolNamed("davis")
	case hasOwn && own.kind == s.target.kind():
		s.protocol = own
	case s.target == Mask:
		s.protocol, _ = protocolNamed("pysodmetrics")
	default:
		s.protocol, _ = protocolNamed("mit")
	}
	if s.kind != s.target.kind() || s.target == Instances && !s.tracksObjects {
		return fault.Usagef("the protocol %s cannot score against the %s of %s", s.name, s.target.Layer(), info.Name).WithHint("leave out --protocol")
	}
	return nil
}

// targetsFor returns the truths that the rules may mean, best first, given a dataset's own protocol.
func targetsFor(benchmark string, rules Rules) []Target {
	own, _ := protocolNamed(benchmark)
	chosen, _ := protocolNamed(cmp.Or(rules.Protocol, benchmark))
	if rules.Protocol == "" && len(rules.Metrics) > 0 {
		if measure, known := measureNamed(rules.Metrics[0]); known {
			chosen.kind = measure.kind
		}
	}
	switch {
	case rules.Target != "":
		return []Target{rules.Target}
	case chosen.kind != objectMaps:
		return []Target{Eye, Head, Mask}
	case own.tracksObjects && chosen.tracksObjects && !slices.ContainsFunc(rules.Metrics, needsOneMask):
		return []Target{Instances, Mask}
	}
	return []Target{Mask, Eye, Head}
}

func measureNamed(key string) (Measure, bool) {
	for _, measure := range measures {
		if measure.Key == strings.ToLower(key) {
			return measure, true
		}
	}
	return Measure{}, false
}

func needsOneMask(key string) bool {
	measure, _ := measureNamed(key)
	return measure.needs.any(needsPair | needsContours)
}

// obstacle says why a measure cannot be taken, or is "".
func (s *scorer) obstacle(m Measure) string {
	switch {
	case m.Key == "":
		return "there is no such measure"
	case m.kind != s.kind:
		return "the protocol " + s.name + " compares other things"
	case m.needs.any(needsOtherRows|needsObservers) && s.thumbnail != 0:
		return "the protocol " + s.name + " uses no recorded fixations"
	case m.needs.any(needsPoints) && s.points == 0 && s.thumbnail == 0:
		return s.dataset.Info.Name + " has no points here"
	case s.target == Instances && needsOneMask(m.Key):
		return "it needs --target mask"
	}
	return ""
}

func (s *scorer) chooseMeasures(keys []string) error {
	var possible []string
	for _, measure := range measures {
		if s.obstacle(measure) == "" {
			possible = append(possible, measure.Key)
		}
	}
	if slices.Contains(keys, "all") {
		keys = possible
	} else if len(keys) == 0 {
		keys = slices.DeleteFunc(slices.Clone(s.protocol.measures), func(key string) bool { return !slices.Contains(possible, key) })
	}
	if len(keys) == 0 {
		return fault.Usagef("%s has no points here to compare scanpaths with", s.dataset.Info.Name)
	}
	for _, key := range keys {
		measure, _ := measureNamed(key)
		if obstacle := s.obstacle(measure); obstacle != "" {
			return fault.Usagef("cannot take %q: %s", key, obstacle).WithHint("the measures here are %s", strings.Join(possible, ", "))
		}
		if !s.takes(measure.Key) {
			s.measures, s.needs = append(s.measures, measure), s.needs|measure.needs
		}
	}
	return nil
}

func (s *scorer) takes(key string) bool {
	return slices.ContainsFunc(s.measures, func(m Measure) bool { return m.Key == key })
}

// reading asks for no more than the measures need. A gaze map is always needed, for its size.
func (s *scorer) reading() source.Reading {
	want := s.target.Layer()
	if s.kind == scanpaths {
		want = 0
	}
	if s.needs.any(needsPoints) {
		want |= s.points
	}
	return source.Reading{Want: want, Maps: s.maps}
}

// pointsOf returns a sample's fixations; nil if they were not recorded or are not needed.
func (s *scorer) pointsOf(sample *schema.Sample) []schema.Point {
	if s.points == 0 || !s.needs.any(needsPoints) {
		return nil
	}
	return *sample.Points(s.points)
}

func (s *scorer) truthOf(sample *schema.Sample) *schema.Picture {
	return *sample.Picture(s.target.Layer())
}
