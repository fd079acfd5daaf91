// Package scanpath holds Jarodzka's vector similarity of two scanpaths (MultiMatch), without simplification.
package scanpath

import (
	"math"
	"slices"

	"github.com/salpack/salpack/eval/route"
	"github.com/salpack/salpack/internal/vector"
)

// The lengths of the shortest scanpath that can be compared, and of the longest that should be: the work grows with its square.
const MinFixations, MaxFixations = 3, 10_000

// Fixation has X and Y in [0, 1] from the top left corner. An unknown Duration is NaN.
type Fixation struct{ X, Y, Duration float64 }

// Similarity has five dimensions, each from 0 to 1, or NaN if it is undefined.
type Similarity struct{ Shape, Direction, Length, Position, Duration float64 }

// Surface is what scanpaths lie on.
type Surface struct {
	// step returns the way from one fixation to another, as shares of the longest way there is.
	step func(from, to Fixation) saccade
}

type saccade struct{ x, y float64 }

func (s saccade) length() float64 { return math.Sqrt(float64(s.x*s.x) + float64(s.y*s.y)) }

// Flat is a picture of the given size.
func Flat(width, height float64) Surface {
	diagonal := saccade{width, height}.length()
	return Surface{func(from, to Fixation) saccade {
		return saccade{(to.X - from.X) * width / diagonal, (to.Y - from.Y) * height / diagonal}
	}}
}

// Sphere is an equirectangular picture. A saccade has the length of its great-circle arc and the bearing at its start.
func Sphere() Surface {
	return Surface{func(from, to Fixation) saccade {
		sinFrom, cosFrom := vector.SinCos(math.Pi * from.Y)
		sinTo, cosTo := vector.SinCos(math.Pi * to.Y)
		sinTurn, cosTurn := vector.SinCos(2 * math.Pi * (to.X - from.X))
		tangent := saccade{sinTo * sinTurn, float64(cosFrom*sinTo*cosTurn) - float64(sinFrom*cosTo)}
		sinArc := tangent.length()
		arc := vector.Atan2(sinArc, float64(cosFrom*cosTo)+float64(sinFrom*sinTo*cosTurn)) / math.Pi
		if sinArc == 0 {
			return saccade{arc, 0}
		}
		return saccade{arc * tangent.x / sinArc, arc * tangent.y / sinArc}
	}}
}

func (s Surface) saccades(path []Fixation) []saccade {
	saccades := make([]saccade, len(path)-1)
	for i := range saccades {
		saccades[i] = s.step(path[i], path[i+1])
	}
	return saccades
}

// Compare aligns the saccades of two scanpaths, and takes the median difference in each dimension.
// A scanpath of fewer than three fixations makes all undefined.
func (s Surface) Compare(a, b []Fixation) Similarity {
	if nan := math.NaN(); min(len(a), len(b)) < MinFixations {
		return Similarity{nan, nan, nan, nan, nan}
	}
	u, v := s.saccades(a), s.saccades(b)
	apart := func(p route.Pair) float64 { return saccade{u[p.A].x - v[p.B].x, u[p.A].y - v[p.B].y}.length() }
	pairs := route.Cheapest(len(u), len(v), func(a int, costs []float64) {
		for b := range costs {
			costs[b] = apart(route.Pair{A: a, B: b})
		}
	})
	similarity := func(difference func(route.Pair) float64) float64 {
		differences := make([]float64, len(pairs))
		for i, pair := range pairs {
			differences[i] = math.Abs(difference(pair))
		}
		if slices.Sort(differences); math.IsNaN(differences[0]) {
			return math.NaN()
		}
		return 1 - (differences[(len(pairs)-1)/2]+differences[len(pairs)/2])/2
	}
	return Similarity{
		Shape: similarity(func(p route.Pair) float64 { return apart(p) / 2 }),
		Direction: similarity(func(p route.Pair) float64 {
			return math.Remainder(vector.Atan2(u[p.A].y, u[p.A].x)-vector.Atan2(v[p.B].y, v[p.B].x), 2*math.Pi) / math.Pi
		}),
		Length:   similarity(func(p route.Pair) float64 { return u[p.A].length() - v[p.B].length() }),
		Position: similarity(func(p route.Pair) float64 { return s.step(a[p.A], b[p.B]).length() }),
		Duration: similarity(func(p route.Pair) float64 {
			return (a[p.A].Duration - b[p.B].Duration) / max(a[p.A].Duration, b[p.B].Duration, math.SmallestNonzeroFloat64)
		}),
	}
}
