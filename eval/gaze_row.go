package eval

import (
	"slices"

	"github.com/salpack/salpack/eval/gaze"
	"github.com/salpack/salpack/eval/plane"
	"github.com/salpack/salpack/schema"
)

// gazeRow is one prediction and its truth, with what several measures share.
type gazeRow struct {
	*scorer
	truth *gazeTruth
	// given is the prediction as it came, and predicted has the size of the truth.
	given     plane.Plane
	predicted gaze.Map
	fixated   gaze.Sample
	notes     *schema.Tally
	// joined and weighted are made on first need.
	joined   *gaze.Pair
	weighted []gaze.Map
}

func (r *gazeRow) score() scores {
	defer r.release()
	r.fixated = r.predicted.Sample(r.truth.fixated)
	values, hasFixations := r.newScores(), len(r.truth.fixated.Places) > 0
	// The measures on maps go first, since their joint histogram also serves those on fixations.
	for _, onPoints := range []bool{false, true} {
		for index, measure := range r.measures {
			if measure.needs.any(needsPoints) == onPoints && (hasFixations || !onPoints) {
				values[index] = measure.ofGaze(r)
			}
		}
	}
	if curves := r.curvesOf(values); r.needs.any(needsCurves) && hasFixations {
		gaze.ROC(r.predicted.All(), r.fixated, curves.Recall, curves.FalseRate)
	}
	return values
}

func (r *gazeRow) release() {
	if r.joined != nil {
		r.joined.Release()
	}
	for _, m := range r.weighted {
		m.Release()
	}
}

// densities pairs the two maps, each multiplied by the latitude weights if the protocol has them.
func (r *gazeRow) densities() *gaze.Pair {
	switch {
	case r.joined != nil:
	case r.byLatitude:
		weights := gaze.LatitudeWeights(r.truth.size.Y)
		r.weighted = []gaze.Map{{Plane: r.predicted.ScaleRows(weights)}, {Plane: r.truth.blurred.ScaleRows(weights)}}
		r.joined = gaze.Join(&r.weighted[0], &r.weighted[1])
	default:
		r.joined = gaze.Join(&r.predicted, &r.truth.blurred)
	}
	return r.joined
}

func (r *gazeRow) cc() float64 {
	if !r.byLatitude {
		return r.gaze.CC(r.densities())
	}
	pair := gaze.JoinWeighted(&r.predicted, &r.truth.blurred, gaze.LatitudeWeights(r.truth.size.Y))
	defer pair.Release()
	return r.gaze.CC(pair)
}

func (r *gazeRow) kl() float64 {
	if slices.ContainsFunc(r.given.Values, func(value float64) bool { return value < 0 }) {
		r.notes.Count("predictions with negative values, which KL cannot take as a density", 1)
	}
	return r.gaze.KL(r.densities())
}

func (r *gazeRow) emd() float64 { return gaze.EMD(r.given, r.truth.blurred.Plane) }

func (r *gazeRow) aucJudd() float64 {
	if r.rankAUC {
		return r.auc(r.predicted.All())
	}
	return gaze.AUCJudd(r.predicted.All(), r.fixated)
}

func (r *gazeRow) auc(negatives gaze.Sample) float64 {
	if r.rankAUC {
		return gaze.AUCRank(r.fixated, negatives)
	}
	return gaze.AUCStepped(r.predicted.All(), r.fixated, negatives, r.steps)
}

func (r *gazeRow) informationGain() float64 {
	return r.gaze.LogLikelihood(r.predicted.All(), r.fixated) - r.baselineLikelihood(r.truth)
}
