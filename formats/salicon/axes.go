package salicon

import "bytes"

// probedNumbers is how many coordinates, from the start of a file, decide the order of its axes.
const probedNumbers = 40_000

// axisProbe tells the published [row, column] from the [x, y] of a withdrawn
// variant that has the same keys and the same version.
type axisProbe struct {
	byImage  map[int64][]float64
	numbers  int
	decimals bool
}

// look reports whether it needs more annotations.
func (p *axisProbe) look(a annotation) bool {
	if p.byImage == nil {
		p.byImage = map[int64][]float64{}
	}
	p.decimals = p.decimals || bytes.IndexByte(a.points.data[a.points.at:], '.') >= 0
	if numbers := a.points.pairs(nil); a.points.err == nil { // an error belongs to the picture, and is reported with it
		p.byImage[a.imageID] = append(p.byImage[a.imageID], numbers...)
		p.numbers += len(numbers)
	}
	return p.numbers < probedNumbers
}

// isXY goes by the numbers that are too large for a row, and failing those by the decimal points that only the variant has.
func (p *axisProbe) isXY(images []imageRecord) bool {
	var tooLarge [2]int
	for _, image := range images {
		for i, number := range p.byImage[int64(image.ID)] {
			if number > image.Height && number <= image.Width {
				tooLarge[i%2]++
			}
		}
		delete(p.byImage, int64(image.ID))
	}
	if p.decimals {
		return tooLarge[0] >= tooLarge[1]
	}
	const strays = 20 // so many rows below the picture are not taken for columns
	return tooLarge[0] > strays+10*tooLarge[1]
}
