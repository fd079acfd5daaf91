// Package route aligns two sequences by dynamic time warping.
package route

import (
	"math"
	"slices"
)

// Pair is a position in each of two sequences.
type Pair struct{ A, B int }

// The steps, in the order in which they win a tie.
const both, alongA, alongB = 0, 1, 2

var steps = [...]Pair{both: {1, 1}, alongA: {1, 0}, alongB: {0, 1}}

// Cheapest returns the cheapest route from the first pair of two sequences to the last, ends included.
// A step advances in either or both, and pays for the pair that it enters. Neither may be empty.
// Costs fills in the finite cost of pairing one position of the first with each of the second.
func Cheapest(lengthA, lengthB int, costs func(a int, withEachB []float64)) []Pair {
	taken, row := make([]uint8, lengthA*lengthB), make([]float64, lengthB)
	// totals holds the cost of the cheapest route to each pair of the latest row.
	totals := slices.Repeat([]float64{math.Inf(1)}, lengthB)
	for a := range lengthA {
		costs(a, row)
		diagonal, left := math.Inf(1), math.Inf(1)
		if a == 0 {
			diagonal = 0
		}
		for b, above := range totals {
			least, step := diagonal, uint8(both)
			if above < least {
				least, step = above, alongA
			}
			if left < least {
				least, step = left, alongB
			}
			diagonal, left = above, least+row[b]
			totals[b], taken[a*lengthB+b] = left, step
		}
	}
	var route []Pair
	for at := (Pair{lengthA - 1, lengthB - 1}); at.A >= 0 && at.B >= 0; {
		step := steps[taken[at.A*lengthB+at.B]]
		route, at = append(route, at), Pair{at.A - step.A, at.B - step.B}
	}
	slices.Reverse(route)
	return route
}
