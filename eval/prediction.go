package eval

import (
	"image"
	"math"
	"slices"

	"github.com/salpack/salpack/eval/plane"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/pool"
	"github.com/salpack/salpack/schema"
)

// BadPrediction is the code of a prediction that reads, but cannot be scored.
const BadPrediction = "bad-prediction"

func badPrediction(p *schema.Picture, hint, format string, args ...any) *fault.Error {
	return fault.Dataf(BadPrediction, format, args...).In(p.Path).WithHint("%s", hint)
}

// ofPrediction gives an error of reading a prediction its own remedy: there is nothing to download again.
func ofPrediction(err error) error {
	if err == nil || fault.Describe(err).Hint != fault.Redownload {
		return err
	}
	described := *fault.Describe(err)
	return described.WithHint("write the prediction again")
}

// planeOf decodes a map. The plane may share the picture's pixels.
func planeOf(p *schema.Picture) (plane.Plane, error) {
	if p.Density != nil {
		return plane.OfFloats(p.Density.Width, p.Density.Height, p.Density.Values), nil
	}
	levels, err := source.Levels(p)
	if err != nil {
		return plane.Plane{}, err
	}
	return plane.OfLevels(levels), nil
}

// decode is planeOf for a prediction, which must be finite, and grey or nearly so.
func (s *scorer) decode(p *schema.Picture, notes *schema.Tally) (plane.Plane, error) {
	if p.Density != nil {
		if err := checkFinite(p); err != nil {
			return plane.Plane{}, err
		}
		return planeOf(p)
	}
	pixels, err := source.Pixels(p)
	if err != nil {
		return plane.Plane{}, err
	}
	switch pixels.(type) {
	case *image.Gray, *image.Gray16:
		return planeOf(p)
	}
	red, tinted, coloured := redChannel(pixels)
	if coloured {
		pool.Release(red)
		return plane.Plane{}, badPrediction(p, `save it in grey; in matplotlib, give imsave cmap="gray"`, "the prediction is in colour, so its brightness is not its value")
	}
	if tinted {
		notes.Count("predictions with a tint, taken as grey", 1)
	}
	if tinted && !s.firstChannel {
		pool.Release(red)
		return planeOf(p)
	}
	pool.Release(pixels)
	p.Pixels = red
	return planeOf(p)
}

func checkFinite(p *schema.Picture) error {
	if len(p.Density.Values) == 0 {
		return badPrediction(p, "write the prediction again", "the array is empty")
	}
	for i, value := range p.Density.Values {
		if !(math.Abs(float64(value)) <= math.MaxFloat32) {
			return badPrediction(p, "a prediction must be finite everywhere", "the prediction is %v", value).
				At("row %d, column %d", i/p.Density.Width, i%p.Density.Width)
		}
	}
	return nil
}

// A grey map may have a tint from lossy coding, and stray pixels of any colour. A colour map or an overlay has far more of both.
const maxTint, maxStrayShare = 32, 0.01

// redChannel also reports whether the channels differ anywhere, and whether they differ as in no grey map.
func redChannel(pixels image.Image) (red *image.Gray, tinted, coloured bool) {
	colours := picture.RGBA(pixels)
	red = pool.Gray(colours.Rect.Dx(), colours.Rect.Dy())
	strays := 0
	for i := range red.Pix {
		rgb := colours.Pix[4*i:][:3]
		if red.Pix[i] = rgb[0]; rgb[0] != rgb[1] || rgb[0] != rgb[2] {
			if tinted = true; slices.Max(rgb)-slices.Min(rgb) > maxTint {
				strays++
			}
		}
	}
	if image.Image(colours) != pixels {
		pool.Release(colours)
	}
	return red, tinted, float64(strays) > maxStrayShare*float64(len(red.Pix))
}

// resized returns a new plane of the truth's size, made as the protocol says, and counts it.
func (s *scorer) resized(given plane.Plane, size image.Point, sample *schema.Sample, notes *schema.Tally) plane.Plane {
	filter := s.resize
	if s.resizeClips != nil && sample.Frame.Known {
		filter = *s.resizeClips
	}
	notes.Count("predictions of another size, resized with "+filter.Name+" filter", 1)
	return filter.Resize(given, size)
}

const constantNote = "constant predictions"
