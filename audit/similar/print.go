// Package similar finds pictures that are copies of one another, even if they
// were resized or encoded again, in time that grows like their number.
package similar

import (
	"image"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/salpack/salpack/convert"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/pool"
)

// DecodedSide is the least side to which a decoder may shrink a picture for NewPrint.
const DecodedSide = 2 * thumbnailSide

const (
	// thumbnailSide is the side of the square to which a picture is shrunk, whatever its shape.
	thumbnailSide = 64
	frequencies   = 16
	features      = frequencies * frequencies
	// blankContrast is the detail, in grey levels, below which coding noise would decide a picture's features.
	blankContrast = 0.75
)

// Print is what is kept of a picture.
type Print struct {
	// detail holds the low cosine frequencies, weighted so that each counts about the same in a photograph.
	// Those that are constant along an axis are left out: they hold the black bars that unrelated pictures share.
	detail    [features]int8
	length    float32
	signature signature
}

// signature holds the sides of random planes on which a picture's detail lies, so alike pictures share most bits.
type signature [8]uint64

// cosines is the basis, in whole numbers so that every machine gets the same print.
var cosines = func() (basis [frequencies][thumbnailSide]int32) {
	for frequency := range basis {
		for x := range thumbnailSide {
			basis[frequency][x] = int32(math.Round(cosineScale * math.Cos(math.Pi*float64((frequency+1)*(2*x+1))/(2*thumbnailSide))))
		}
	}
	return basis
}()

const cosineScale = 256

// NewPrint returns the print of a picture, or nil if it is too blank to be told from others.
func NewPrint(pixels image.Image) *Print {
	grey := picture.Gray(pixels)
	thumbnail := convert.Resizer{Size: image.Pt(thumbnailSide, thumbnailSide)}.Picture(grey).(*image.Gray)
	spectrum := transform(thumbnail.Pix)
	if thumbnail != grey {
		pool.Release(thumbnail)
	}
	if grey != pixels {
		pool.Release(grey)
	}
	var weighted [features]float64
	var energy, peak float64
	for index, value := range spectrum {
		u, v := index%frequencies+1, index/frequencies+1
		amplitude := float64(value) * 2 / (cosineScale * cosineScale * thumbnailSide * thumbnailSide)
		weighted[index] = amplitude * math.Sqrt(float64(u*v)*math.Sqrt(float64(u*u+v*v)))
		energy, peak = energy+float64(amplitude*amplitude), max(peak, math.Abs(weighted[index]))
	}
	if energy < blankContrast*blankContrast {
		return nil
	}
	p := new(Print)
	for index, value := range weighted {
		p.detail[index] = int8(math.Round(value / peak * math.MaxInt8))
	}
	p.seal()
	return p
}

func transform(thumbnail []uint8) (spectrum [features]int64) {
	for y := range thumbnailSide {
		row := (*[thumbnailSide]uint8)(thumbnail[y*thumbnailSide:])
		for u := range frequencies {
			var sum int32
			for x, level := range row {
				sum += int32(level) * cosines[u][x]
			}
			for v := range frequencies {
				spectrum[v*frequencies+u] += int64(sum) * int64(cosines[v][y])
			}
		}
	}
	return spectrum
}

// coinFlips are the fixed random signs that make each Hadamard transform a random rotation.
var coinFlips = func() (signs [2][features]int32) {
	random := rand.NewPCG(1, 2)
	for round := range signs {
		for index := range features {
			signs[round][index] = int32(random.Uint64()&2) - 1
		}
	}
	return signs
}()

// seal derives the length and the signature from the detail.
func (p *Print) seal() {
	p.length = float32(math.Sqrt(float64(p.dot(p))))
	var turned [features]int32
	for index, value := range p.detail {
		turned[index] = int32(value)
	}
	for round := range coinFlips {
		for index := range turned {
			turned[index] *= coinFlips[round][index]
		}
		hadamard(&turned)
		for index, value := range turned {
			p.signature[round*features/64+index/64] |= uint64(uint32(value)>>31) << (index % 64)
		}
	}
}

func hadamard(values *[features]int32) {
	for half := 1; half < features; half *= 2 {
		for start := 0; start < features; start += 2 * half {
			for index := start; index < start+half; index++ {
				values[index], values[index+half] = values[index]+values[index+half], values[index]-values[index+half]
			}
		}
	}
}

func (p *Print) dot(other *Print) (sum int32) {
	for index, value := range p.detail {
		sum += int32(value) * int32(other.detail[index])
	}
	return sum
}

// Likeness is the correlation of two pictures' detail: 1 for copies, and about 0 for strangers.
func (p *Print) Likeness(other *Print) float32 {
	return float32(p.dot(other)) / (p.length * other.length)
}

// distance counts the bits in which two signatures differ.
func (s *signature) distance(other *signature) (count int) {
	for index, word := range s {
		count += bits.OnesCount64(word ^ other[index])
	}
	return count
}
