package eval

import (
	"math"
	"slices"

	"github.com/salpack/salpack/convert"
	"github.com/salpack/salpack/eval/gaze"
	"github.com/salpack/salpack/eval/plane"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/pool"
	"github.com/salpack/salpack/schema"
)

// Human is a way in which observers predict each other.
type Human string

// The human rows.
const (
	// OneHuman has each observer predict all the others, and LeaveOneOut the reverse.
	OneHuman    Human = "one-human"
	LeaveOneOut Human = "leave-one-out"
	// InfiniteHumans has groups of growing size predict each other, and extrapolates.
	InfiniteHumans Human = "infinite-humans"
)

const (
	// The extrapolation takes groups from 1 to at least leastGroup and at most greatestGroup observers.
	leastGroup, greatestGroup = 3, 10
	// mostRotations bounds the groups of each size that one row is scored with.
	mostRotations = 16
)

// observers holds the points of each observer of a row, in order of appearance.
type observers [][]schema.Point

// observersOf leaves out points whose observer is unknown.
func observersOf(points []schema.Point) (all observers) {
	for _, indices := range convert.ByObserver(points) {
		if points[indices[0]].Observer == "" {
			continue
		}
		own := make([]schema.Point, len(indices))
		for at, index := range indices {
			own[at] = points[index]
		}
		all = append(all, own)
	}
	return all
}

// group returns the points of so many observers from the first on, going round at the end.
func (o observers) group(first, count int) (points []schema.Point) {
	for n := range count {
		points = append(points, o[(first+n)%len(o)]...)
	}
	return points
}

// blur renders some of a row's points by the dataset's recipe, at the size of its truth.
func (s *scorer) blur(t *gazeTruth, points []schema.Point) (plane.Plane, error) {
	recipe := source.AtScale(s.recipe, t.sample)
	if s.onSphere() && recipe.Width == 0 {
		recipe.Width, recipe.Height = t.size.X, t.size.Y
	}
	density, err := convert.Render(recipe, source.EyePoints(&schema.Sample{Fixations: points}, recipe), source.Canvas(t.sample))
	if err != nil {
		return plane.Plane{}, err
	}
	defer pool.Floats.Put(density.Values)
	for i, value := range density.Values {
		if value < 0 { // interpolation may undershoot
			density.Values[i] = 0
		}
	}
	blurred := plane.OfFloats(density.Width, density.Height, density.Values)
	if blurred.Size() == t.size {
		return blurred, nil
	}
	defer blurred.Release()
	return plane.PillowBilinear.Resize(blurred, t.size), nil
}

// idealAUC is the mean AUC with which all but one observer predict that one; NaN for fewer than two.
func (s *scorer) idealAUC(t *gazeTruth) (float64, error) {
	all, sum := observersOf(s.pointsOf(t.sample)), 0.0
	if len(all) < 2 {
		return math.NaN(), nil
	}
	for one := range all {
		blurred, err := s.blur(t, all.group(one+1, len(all)-1))
		if err != nil {
			return 0, err
		}
		others := gaze.Map{Plane: blurred}
		sum += gaze.AUCRank(others.Sample(s.pixelsOf(all[one], t.size)), others.All())
		blurred.Release()
	}
	return sum / float64(len(all)), nil
}

// scoreGroups has so many observers predict so many of the following, from each of some starts, and returns the means.
func (s *scorer) scoreGroups(t *gazeTruth, all observers, predictors, predicted, starts int) (scores, error) {
	var sum tally
	for start := range starts {
		first := start * len(all) / starts
		values, err := s.scoreGroup(t, all.group(first, predictors), all.group(first+predictors, predicted))
		if err != nil {
			return nil, err
		}
		sum.add(values, 1)
	}
	return sum.means(), nil
}

func (s *scorer) scoreGroup(t *gazeTruth, predictors, predicted []schema.Point) (scores, error) {
	given, err := s.blur(t, predictors)
	if err != nil {
		return nil, err
	}
	defer given.Release()
	group := *t
	if group.fixated, group.blurred = s.pixelsOf(predicted, t.size), (gaze.Map{}); s.needs.any(needsMap) {
		if group.blurred.Plane, err = s.blur(t, predicted); err != nil {
			return nil, err
		}
		defer group.blurred.Release()
	}
	return s.scoreGaze(&group, given, new(schema.Tally)), nil
}

// human returns a row of the table in which the observers are the model.
func (s *scorer) human(way Human) (contender, error) {
	if s.kind != gazeMaps || s.points == 0 || s.thumbnail != 0 {
		return contender{}, fault.Usagef("--humans needs the observers' points, and the protocol %s has none for %s", s.name, s.dataset.Info.Name)
	}
	s.needs |= needsPoints
	c := contender{name: string(way), summarise: s.summarise}
	least, length := 2, len(s.newScores())
	var score func(*gazeTruth, observers) (scores, error)
	switch way {
	case OneHuman:
		score = func(t *gazeTruth, all observers) (scores, error) {
			return s.scoreGroups(t, all, 1, len(all)-1, len(all))
		}
	case LeaveOneOut:
		score = func(t *gazeTruth, all observers) (scores, error) {
			return s.scoreGroups(t, all, len(all)-1, 1, len(all))
		}
	case InfiniteHumans:
		least, length, score, c.summarise = 2*leastGroup, greatestGroup*len(s.measures), s.scoreGrowingGroups, s.extrapolate
	default:
		return contender{}, fault.Usagef("--humans takes %s, %s or %s, not %q", OneHuman, LeaveOneOut, InfiniteHumans, way)
	}
	c.score = func(t truth) (r result) {
		if all := observersOf(s.pointsOf(t.sample)); len(all) >= least {
			r.scores, r.err = score(t.gaze, all)
		} else {
			r.scores = undefinedScores(length)
			r.notes.Count("rows with too few known observers", 1)
		}
		return r
	}
	return c, nil
}

// scoreGrowingGroups returns the measures for each size of group in turn. A size for which the row
// has too few observers is infinite, so that the averages have only the sizes that every row has.
func (s *scorer) scoreGrowingGroups(t *gazeTruth, all observers) (scores, error) {
	bySize := slices.Repeat(scores{math.Inf(1)}, greatestGroup*len(s.measures))
	for size := 1; size <= min(len(all)/2, greatestGroup); size++ {
		values, err := s.scoreGroups(t, all, size, size, min(len(all), mostRotations))
		if err != nil {
			return nil, err
		}
		copy(bySize[(size-1)*len(s.measures):], values[:len(s.measures)])
	}
	return bySize, nil
}

func (s *scorer) extrapolate(bySize scores) []float64 {
	limits := undefinedScores(len(s.measures))
	for index, measure := range s.measures {
		var series []float64
		for at := index; at < len(bySize) && Score(bySize[at]).Defined(); at += len(s.measures) {
			series = append(series, bySize[at])
		}
		if len(series) >= leastGroup {
			limits[index] = max(measure.least, min(gaze.FitPowerLaw(series).Limit, measure.greatest))
		}
	}
	return limits
}
