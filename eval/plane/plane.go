// Package plane holds maps as the measures read them, and resizes them as the
// benchmarks' own programs do.
package plane

import (
	"image"
	"math"
	"slices"

	"github.com/salpack/salpack/internal/pool"
)

// Plane is a map, row by row from the top. Exactly one of Bytes and Values is
// set: a map of 8 bits stays so, because measures can then work on its histogram.
type Plane struct {
	Width, Height int
	Bytes         []uint8
	Values        []float64
}

var floats pool.Pool[float64]

// New returns a plane whose Values are all zero.
func New(width, height int) Plane {
	return Plane{Width: width, Height: height, Values: floats.Zeroed(width * height)}
}

// OfLevels returns an unpadded *image.Gray, whose pixels it shares, or an *image.Gray16, from 0 to 255.
func OfLevels(levels image.Image) Plane {
	size := levels.Bounds().Size()
	if grey, ok := levels.(*image.Gray); ok {
		return Plane{Width: size.X, Height: size.Y, Bytes: grey.Pix[:size.X*size.Y]}
	}
	p, words := New(size.X, size.Y), levels.(*image.Gray16).Pix
	for i := range p.Values {
		p.Values[i] = float64(uint16(words[2*i])<<8|uint16(words[2*i+1])) / 257
	}
	return p
}

// OfFloats returns a copy of a map of floats.
func OfFloats(width, height int, values []float32) Plane {
	widened := floats.Get(len(values))
	for i, value := range values {
		widened[i] = float64(value)
	}
	return Plane{Width: width, Height: height, Values: widened}
}

// Release gives back the Values of a plane that nobody will use again.
func (p Plane) Release() {
	if p.Values != nil {
		floats.Put(p.Values)
	}
}

// Size returns the width and the height.
func (p Plane) Size() image.Point { return image.Pt(p.Width, p.Height) }

// At returns the value of a pixel, counted row by row.
func (p Plane) At(pixel int) float64 {
	if p.Bytes != nil {
		return float64(p.Bytes[pixel])
	}
	return p.Values[pixel]
}

// Constant reports whether all pixels are equal.
func (p Plane) Constant() bool {
	if p.Bytes != nil {
		return slices.Equal(p.Bytes[1:], p.Bytes[:len(p.Bytes)-1])
	}
	return slices.Equal(p.Values[1:], p.Values[:len(p.Values)-1])
}

// ScaleRows returns a copy in which each row is multiplied by its weight.
func (p Plane) ScaleRows(weights []float64) Plane {
	scaled := New(p.Width, p.Height)
	for y, weight := range weights {
		for i := y * p.Width; i < (y+1)*p.Width; i++ {
			scaled.Values[i] = p.At(i) * weight
		}
	}
	return scaled
}

// Rounded returns the values times scale, rounded and held within 0 to 255, as a picture from package pool.
func (p Plane) Rounded(scale float64) *image.Gray {
	grey := pool.Gray(p.Width, p.Height)
	for i := range p.Width * p.Height {
		grey.Pix[i] = uint8(math.Round(max(0, min(p.At(i)*scale, 255))))
	}
	return grey
}
