package objects

import (
	"cmp"
	"math"
	"slices"

	"github.com/salpack/salpack/eval/route"
)

// MaxContourPoints is the length of the longest contour whose Shape should be asked for; the work grows with its square.
const MaxContourPoints = 4096

const rings, sectors = 5, 12

// Shape holds the shape context of each point of a contour.
type Shape [][rings * sectors]float32

// Shape returns, for each point, the histogram of where all the points lie as seen from it.
func (c Contour) Shape() Shape {
	total := 0.0
	for i, p := range c {
		for _, q := range c[:i] {
			total += 2 * q.minus(p).length()
		}
	}
	mean, shape := total/float64(len(c)*len(c)), make(Shape, len(c))
	limits := [rings]float64{mean / 8, mean / 4, mean / 2, mean, 2 * mean}
	for i, p := range c {
		shape[i][0]++ // the point itself
		for j, q := range c[:i] {
			way, ring := q.minus(p), 0
			for length := way.length(); ring < rings && length >= limits[ring]; {
				ring++
			}
			if ring < rings {
				there, back := sectorsOf(way)
				shape[i][ring*sectors+there]++
				shape[j][ring*sectors+back]++
			}
		}
	}
	for i := range shape {
		var counted float32
		for _, count := range &shape[i] {
			counted += count
		}
		for bin := range shape[i] {
			shape[i][bin] /= counted
		}
	}
	return shape
}

// sectorsOf returns the angle of a vector, and of its opposite, in whole steps of 30°.
func sectorsOf(v point) (sector, opposite int) {
	if v == (point{}) {
		return 0, 0
	}
	for ; v.x <= 0 || v.y < 0; sector += sectors / 4 {
		v = point{v.y, -v.x}
	}
	for _, tangentSquared := range [...]float64{1. / 3, 3} {
		if v.y*v.y >= tangentSquared*v.x*v.x {
			sector++
		}
	}
	return sector, (sector + sectors/2) % sectors
}

// T is DAVIS 2016's temporal instability between the shapes of two frames, or NaN if either is empty.
func T(a, b Shape) float64 {
	if len(a) == 0 || len(b) == 0 {
		return math.NaN()
	}
	costs := chiSquares(a, b)
	defer floats.Put(costs)
	var turn route.Pair
	rowOf := func(i int) []float64 { return costs[(i+turn.A)%len(a)*len(b):][:len(b)] }
	turned := func(i int, into []float64) { copy(into[copy(into, rowOf(i)[turn.B:]):], rowOf(i)) }
	cost := func(p route.Pair) float64 { return rowOf(p.A)[(p.B+turn.B)%len(b)] }
	cheaper := func(p, q route.Pair) int { return cmp.Compare(cost(p), cost(q)) }
	pairs := route.Cheapest(len(a), len(b), turned)
	if len(pairs) > 1 { // contours are closed, so start again just after the best match
		best := slices.MinFunc(pairs[1:], cheaper)
		turn = route.Pair{A: best.A + 1, B: best.B + 1}
		pairs = route.Cheapest(len(a), len(b), turned)
	}
	pairs = cheapestOfEach(pairs, func(p route.Pair) int { return p.A }, cheaper)
	pairs = cheapestOfEach(pairs, func(p route.Pair) int { return p.B }, cheaper)
	sum := 0.0
	for _, pair := range pairs {
		sum += cost(pair)
	}
	return 5 * sum / float64(len(pairs))
}

// chiSquares returns ½ Σ (g − h)² / (g + h) for each histogram g of a and h of b, in a slice from the pool.
// That equals ½ (Σ g + Σ h) − 2 Σ gh / (g + h), which needs only the few bins that both fill.
func chiSquares(a, b Shape) []float64 {
	type filled struct {
		point int
		share float64
	}
	var byBin [rings * sectors][]filled
	halves := make([]float64, len(b))
	for j := range b {
		halves[j] = halfSum(b[j][:])
		for bin, h := range &b[j] {
			if h > 0 {
				byBin[bin] = append(byBin[bin], filled{j, float64(h)})
			}
		}
	}
	costs := floats.Get(len(a) * len(b))
	for i := range a {
		row, half := costs[i*len(b):][:len(b)], halfSum(a[i][:])
		for j := range row {
			row[j] = half + halves[j]
		}
		for bin, share := range &a[i] {
			if g := float64(share); g > 0 {
				for _, h := range byBin[bin] {
					row[h.point] -= 2 * g * h.share / (g + h.share)
				}
			}
		}
	}
	return costs
}

// halfSum is ½ but for the rounding of the shares, which must cancel so that equal histograms cost exactly 0.
func halfSum(shares []float32) (half float64) {
	for _, share := range shares {
		half += float64(share) / 2
	}
	return half
}

// cheapestOfEach keeps one pair of each run that shares a point.
func cheapestOfEach(pairs []route.Pair, point func(route.Pair) int, cheaper func(p, q route.Pair) int) (kept []route.Pair) {
	for _, pair := range pairs {
		if last := len(kept) - 1; last < 0 || point(kept[last]) != point(pair) {
			kept = append(kept, pair)
		} else if cheaper(pair, kept[last]) < 0 {
			kept[last] = pair
		}
	}
	return kept
}
