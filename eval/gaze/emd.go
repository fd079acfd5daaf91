package gaze

import (
	"image"
	"math"

	"github.com/salpack/salpack/eval/plane"
	"github.com/salpack/salpack/eval/transport"
)

const (
	// emdCell is the side, in pixels, of the cells between which EMD moves mass.
	emdCell = 32
	// MaxEMDPixels is the area of the largest truth for which EMD should be asked: 4096 by 2304.
	MaxEMDPixels = 4096 * 2304
)

// EMD is the earth mover's distance in cells of 32 pixels of the truth. The prediction may have any size.
func EMD(prediction, truth plane.Plane) float64 {
	to := plane.MATLABBicubic.Shrink(truth, emdCell)
	defer to.Release()
	from := plane.MATLABBicubic.Resize(prediction, to.Size())
	defer from.Release()
	return moverDistance(from, to)
}

// moverDistance scales both maps to sum 1, and moves the surplus of the first onto its deficit.
func moverDistance(from, to plane.Plane) float64 {
	const unit = 1 << 40 // whole amounts keep the solver exact
	massFrom, massTo := massOf(from), massOf(to)
	if math.IsNaN(massFrom + massTo) {
		return math.NaN()
	}
	distances := newDistances(from.Size())
	problem := transport.Problem{MaxCost: distances.table[0]}
	var sources, sinks []int
	for i := range from.Values {
		place := distances.place(i%from.Width, i/from.Width)
		if surplus := int64(math.Round((from.Values[i]/massFrom - to.Values[i]/massTo) * unit)); surplus > 0 {
			sources, problem.Supplies = append(sources, place), append(problem.Supplies, surplus)
		} else if surplus < 0 {
			sinks, problem.Demands = append(sinks, place), append(problem.Demands, -surplus)
		}
	}
	problem.Costs = func(source int, costs []float64) {
		toPlaces := distances.from(sources[source])
		for sink, place := range sinks {
			costs[sink] = toPlaces[place]
		}
	}
	work := 0.0
	for _, flow := range problem.Solve() {
		work += float64(float64(flow.Amount) * distances.from(sources[flow.Source])[sinks[flow.Sink]])
	}
	return work / unit
}

// massOf returns the sum of a map, or NaN if it is blank or so negative that it cannot be a density.
func massOf(p plane.Plane) float64 {
	cells := Sample{levels: p.Values}
	if mass := cells.mean() * cells.size(); 2*mass > cells.sum(math.Abs) {
		return mass
	}
	return math.NaN()
}

// distances holds how far each cell of a grid of twice a map's size is from its middle one.
// Every distance between two cells of the map is among them.
type distances struct {
	size  image.Point
	table []float64
}

func newDistances(size image.Point) distances {
	d := distances{size: size}
	for y := -size.Y; y < size.Y; y++ {
		for x := -size.X; x < size.X; x++ {
			d.table = append(d.table, math.Sqrt(float64(x*x+y*y)))
		}
	}
	return d
}

func (d distances) place(x, y int) int { return y*2*d.size.X + x }

// from returns the distances from a place in the map to each other one.
func (d distances) from(place int) []float64 { return d.table[d.place(d.size.X, d.size.Y)-place:] }
