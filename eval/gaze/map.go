// Package gaze holds the measures that compare a predicted map with fixated pixels or a blurred map.
//
// Every formula is written once, over levels and their counts. A map of 8 bits has
// 256 levels, and two of them reduce to a joint histogram; any other has a level for each pixel.
// A score that is undefined is NaN.
package gaze

import (
	"math"

	"github.com/salpack/salpack/eval/plane"
	"github.com/salpack/salpack/internal/pool"
)

const epsilon = 0x1p-52

// Conventions are the points on which benchmarks differ. The zero value is the MIT benchmark's.
type Conventions struct {
	// PopulationDeviation makes NSS divide the variance by N, and not by N-1.
	PopulationDeviation bool
	// Densities takes maps as densities: SIM and information gain do not stretch them, a negative
	// minimum is subtracted, an all-zero map is uniform, and a constant one has a CC and NSS of 0.
	Densities bool
	// EmptyIsUndefined gives no SIM or KL where a map is all zero.
	EmptyIsUndefined bool
}

// Map is a plane whose histogram is made once. It is not safe for concurrent use.
type Map struct {
	plane.Plane
	histogram Sample
}

// Sample is a set of values of a map, each of which occurs some number of times.
type Sample struct {
	levels []float64
	// counts is nil if every level occurs once.
	counts []float64
}

var (
	byteLevels = func() (levels [256]float64) {
		for i := range levels {
			levels[i] = float64(i)
		}
		return levels
	}()
	floats pool.Pool[float64]
)

// All returns the values of all pixels.
func (m *Map) All() Sample {
	switch {
	case m.Bytes == nil:
		return Sample{levels: m.Values}
	case m.histogram.levels == nil:
		var counts [256]int
		for _, level := range m.Bytes {
			counts[level]++
		}
		m.histogram = m.emptySample()
		for level, count := range counts {
			m.histogram.counts[level] = float64(count)
		}
	}
	return m.histogram
}

func (m *Map) emptySample() Sample {
	if m.Bytes == nil {
		return Sample{m.Values, make([]float64, len(m.Values))}
	}
	return Sample{byteLevels[:], make([]float64, len(byteLevels))}
}

// Pixels are places in a map, counted row by row, that all weigh the same or each have a weight.
type Pixels struct {
	Places []int32
	// Weights is nil if each weighs 1. A negative one takes back what another set of the same Sample gives.
	Weights []float64
}

func (p Pixels) weight(index int) float64 {
	if p.Weights == nil {
		return 1
	}
	return p.Weights[index]
}

// Sample returns the values at the given pixels.
func (m *Map) Sample(sets ...Pixels) (s Sample) {
	if m.Bytes != nil {
		s = m.emptySample()
	}
	for _, set := range sets {
		for index, place := range set.Places {
			if m.Bytes != nil {
				s.counts[m.Bytes[place]] += set.weight(index)
			} else {
				s.levels, s.counts = append(s.levels, m.Values[place]), append(s.counts, set.weight(index))
			}
		}
	}
	return s
}

// Outliers returns the pixels that are more than two standard deviations above the mean.
func (m *Map) Outliers() (outliers Pixels) {
	all := m.All()
	mean, squares := all.moments()
	limit := mean + float64(2*math.Sqrt(squares/all.size()))
	for place := range m.Width * m.Height {
		if m.At(place) > limit {
			outliers.Places = append(outliers.Places, int32(place))
		}
	}
	return outliers
}

func (s Sample) count(level int) float64 {
	if s.counts == nil {
		return 1
	}
	return s.counts[level]
}

func (s Sample) part(first, end int) Sample {
	if s.counts == nil {
		return Sample{levels: s.levels[first:end]}
	}
	return Sample{s.levels[first:end], s.counts[first:end]}
}

func (s Sample) size() (size float64) {
	if s.counts == nil {
		return float64(len(s.levels))
	}
	for _, count := range s.counts {
		size += count
	}
	return size
}

// sum adds up a function of the values.
func (s Sample) sum(of func(value float64) float64) (sum float64) {
	for level, value := range s.levels {
		if count := s.count(level); count != 0 {
			sum += float64(count * of(value))
		}
	}
	return sum
}

func (s Sample) mean() float64 { return s.sum(func(v float64) float64 { return v }) / s.size() }

// moments returns the mean, and the sum of the squared distances from it.
func (s Sample) moments() (mean, squares float64) {
	mean = s.mean()
	return mean, s.sum(func(v float64) float64 { return (v - mean) * (v - mean) })
}

// Range returns the least and the greatest value.
func (s Sample) Range() (least, greatest float64) {
	least, greatest = math.Inf(1), math.Inf(-1)
	for level, value := range s.levels {
		if value < least && s.count(level) > 0 {
			least = value
		}
		if value > greatest && s.count(level) > 0 {
			greatest = value
		}
	}
	return least, greatest
}

func (s Sample) constant() bool {
	least, greatest := s.Range()
	return least == greatest
}

// density turns the values of a map into shares of 1.
type density struct{ zero, scale, floor float64 }

func (d density) of(value float64) float64 {
	if value <= d.zero {
		return d.floor
	}
	return (value - d.zero) * d.scale
}

// density scales a map to sum 1. Stretched, its minimum becomes 0 first; else negative values count as 0.
func (c Conventions) density(all Sample, stretched bool) density {
	least, greatest := all.Range()
	d := density{scale: 1}
	if c.Densities && least < 0 || !c.Densities && stretched {
		d.zero = least
	}
	switch {
	case greatest > d.zero:
		d.scale = 1 / all.sum(d.of)
	case c.Densities:
		d.floor = 1 / all.size()
	case c.EmptyIsUndefined || greatest != 0:
		d.floor = math.NaN()
	}
	return d
}

// ofConstant is the CC or NSS of a constant prediction.
func (c Conventions) ofConstant() float64 {
	if c.Densities {
		return 0
	}
	return math.NaN()
}
