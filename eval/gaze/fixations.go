package gaze

import (
	"math"
	"slices"
	"sort"
)

// NSS is the mean of the fixated values, in standard deviations from the mean of all.
func (c Conventions) NSS(all, fixated Sample) float64 {
	switch {
	case fixated.size() == 0:
		return math.NaN()
	case all.constant():
		return c.ofConstant()
	}
	mean, squares := all.moments()
	freedom := all.size()
	if !c.PopulationDeviation {
		freedom--
	}
	return (fixated.mean() - mean) / math.Sqrt(squares/freedom)
}

// LogLikelihood is the mean of log2 of the map's density at the fixations.
// Information gain is that of the prediction less that of a baseline.
func (c Conventions) LogLikelihood(all, fixated Sample) float64 {
	if !c.Densities && all.constant() {
		return math.NaN() // it cannot be stretched
	}
	d := c.density(all, true)
	// Taken as a density, a fixation on a zero would cost infinitely many bits; so ε is always added.
	return fixated.sum(func(v float64) float64 { return math.Log2(epsilon + float64(d.of(v))) }) / fixated.size()
}

// AUCJudd is the area under the ROC curve that has a threshold at each fixated value, with the
// unfixated pixels as negatives. Equal values pass a threshold together, so no noise is needed.
// Each fixated pixel must count once.
func AUCJudd(all, fixated Sample) float64 {
	thresholds := fixated.distinct()
	hits, passing := fixated.atLeast(thresholds), all.atLeast(thresholds)
	for i := range passing {
		passing[i] -= hits[i]
	}
	return area(hits, passing, fixated.size(), all.size()-fixated.size())
}

// AUCRank is the chance that a fixated value exceeds a negative one, with a tie counting half.
func AUCRank(fixated, negatives Sample) float64 {
	var thresholds []float64
	for _, value := range fixated.distinct() {
		thresholds = append(thresholds, value, math.Nextafter(value, math.Inf(1)))
	}
	return areaAt(thresholds, fixated, negatives)
}

// AUCStepped is the area under the ROC curve whose thresholds cut the range of all values into equal steps.
// With all pixels as negatives it is the expectation of AUC-Borji, and with other pictures' fixations that of MIT's shuffled AUC.
func AUCStepped(all, fixated, negatives Sample, steps int) float64 {
	least, greatest := all.Range()
	if least == greatest || fixated.size() < 2 {
		return math.NaN()
	}
	return areaAt(equalSteps(least, greatest, steps), fixated, negatives)
}

func equalSteps(least, greatest float64, steps int) []float64 {
	thresholds := make([]float64, steps+1)
	for step := range thresholds {
		thresholds[step] = least + (greatest-least)*float64(step)/float64(steps)
	}
	thresholds[steps] = greatest
	return thresholds
}

// ROC fills in the shares of the fixations and of all pixels that reach each of some equally spaced, rising thresholds.
func ROC(all, fixated Sample, hitRates, falseRates []float64) {
	least, greatest := all.Range()
	thresholds := equalSteps(least, greatest, len(hitRates)-1)
	hits, passing, fixations, pixels := fixated.atLeast(thresholds), all.atLeast(thresholds), fixated.size(), all.size()
	for i := range hitRates {
		hitRates[i], falseRates[i] = hits[i]/fixations, passing[i]/pixels
	}
}

// AUCZhao rescales an AUC so that chance stays 0.5 and the observers' own AUC becomes 1.
func AUCZhao(auc, ideal float64) float64 {
	if ideal <= 0.5 {
		return math.NaN()
	}
	return 0.5 + (auc-0.5)/(2*(ideal-0.5))
}

func areaAt(thresholds []float64, positives, negatives Sample) float64 {
	return area(positives.atLeast(thresholds), negatives.atLeast(thresholds), positives.size(), negatives.size())
}

// area joins (1, 1), the points of rising thresholds and (0, 0) by straight lines.
func area(hits, alarms []float64, positives, negatives float64) float64 {
	twice, lastHits, lastAlarms := 0.0, positives, negatives
	for i := range hits {
		twice += float64((lastAlarms - alarms[i]) * (lastHits + hits[i]))
		lastHits, lastAlarms = hits[i], alarms[i]
	}
	return (twice + float64(lastAlarms*lastHits)) / (2 * positives * negatives)
}

// distinct returns the values that occur, in rising order.
func (s Sample) distinct() []float64 {
	values := make([]float64, 0, len(s.levels))
	for level, value := range s.levels {
		if s.count(level) > 0 {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// atLeast counts the values that reach each of the rising thresholds.
func (s Sample) atLeast(thresholds []float64) []float64 {
	counts := make([]float64, len(thresholds)+1) // by the number of thresholds reached
	bounds := slices.Concat([]float64{math.Inf(-1)}, thresholds, []float64{math.Inf(1)})
	// Neighbouring pixels mostly lie between the same two thresholds, and are counted together.
	for first, end := 0, 0; first < len(s.levels); first = end {
		reached := sort.Search(len(thresholds), func(i int) bool { return thresholds[i] > s.levels[first] })
		end = first + 1 + leadingWithin(s.levels[first+1:], bounds[reached], bounds[reached+1])
		counts[reached] += s.part(first, end).size()
	}
	for i := len(thresholds) - 1; i > 0; i-- {
		counts[i] += counts[i+1]
	}
	return counts[1:]
}

// leadingWithin counts the values before the first that is below low, or reaches high.
func leadingWithin(values []float64, low, high float64) int {
	for i, value := range values {
		if value < low || value >= high {
			return i
		}
	}
	return len(values)
}
