package ledov

import (
	"cmp"
	"image"
	"math"
	"strconv"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/matfile"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/schema"
)

// The columns of fixdata. Times are in milliseconds, and pixels count from 1.
const (
	observerColumn = iota
	startColumn
	durationColumn
	xColumn
	yColumn
	columnCount
)

// maxFixations is far above the few thousand of a real clip.
const maxFixations = 1 << 18

type fixation struct {
	point schema.Point
	// first and last are the positions of the frames in which it is active.
	first, last float64
	// mapped is true if the authors' maps show it, at pixel.
	mapped bool
	pixel  image.Point
}

// clipGaze is the content of a Data.mat.
type clipGaze struct {
	size       image.Point
	frames     int
	rate       float64
	fixations  []fixation
	offPicture int64
}

func parseGaze(file *matfile.File) (*clipGaze, error) {
	data := file.Var("Data")
	rate, rateErr := data.Field("VideoFrameRate").Float()
	frames, framesErr := data.Field("VideoFrames").Float()
	size, sizeErr := data.Field("VideoSize").Floats()
	rows, rowsErr := data.Field("fixdata").Matrix()
	switch err := cmp.Or(rateErr, framesErr, sizeErr, rowsErr); {
	case err != nil:
		return nil, err
	case !(rate > 0) || math.IsInf(rate, 0):
		return nil, data.Field("VideoFrameRate").Errorf("is %v, not a frame rate", rate)
	case !isCount(frames, formats.MaxFrames):
		return nil, data.Field("VideoFrames").Errorf("is %v, not a count from 1 to the limit of %d", frames, formats.MaxFrames)
	case len(size) != 2 || !isCount(size[0], picture.MaxPixels) || !isCount(size[1], picture.MaxPixels):
		return nil, data.Field("VideoSize").Errorf("is not a width and a height")
	case rows.Rows > maxFixations:
		return nil, fault.Dataf(fault.OverLimit, "fixdata has more than %d rows", maxFixations)
	case rows.Rows > 0 && rows.Cols != columnCount:
		return nil, data.Field("fixdata").Errorf("has %d columns, not the %d of observer, start, duration, x and y", rows.Cols, columnCount)
	}
	gaze := &clipGaze{size: image.Pt(int(size[0]), int(size[1])), frames: int(frames), rate: rate}
	if err := picture.CheckSize(gaze.size.X, gaze.size.Y); err != nil {
		return nil, err
	}
	for row := range rows.Rows {
		if end := rows.At(row, startColumn) + rows.At(row, durationColumn); !(math.Abs(end) < math.MaxFloat32) {
			return nil, data.Field("fixdata").Errorf("row %d has no valid start and duration", row+1)
		}
	}
	gaze.addFixations(rows)
	return gaze, nil
}

// addFixations follows the authors' demonstration in what counts and in which frames.
func (g *clipGaze) addFixations(rows matfile.Matrix) {
	width, height := float64(g.size.X), float64(g.size.Y)
	margin, frameLength := math.Round(height/20), 1000/g.rate
	leftCentre := false
	for row := range rows.Rows {
		start, duration, x, y := rows.At(row, startColumn), rows.At(row, durationColumn), rows.At(row, xColumn), rows.At(row, yColumn)
		if row > 0 && start < rows.At(row-1, startColumn) {
			leftCentre = false // the next observer
		}
		if !(x > 0 && x < width && y > 0 && y < height) {
			g.offPicture++
			continue
		}
		leftCentre = leftCentre || math.Abs(x-width/2) > margin && math.Abs(y-height/2) > margin
		x, y = max(x-1, 0), max(y-1, 0)
		g.fixations = append(g.fixations, fixation{
			point: schema.Point{
				Observer: strconv.FormatFloat(rows.At(row, observerColumn), 'f', -1, 64),
				X:        schema.PixelCentre(x, g.size.X), Y: schema.PixelCentre(y, g.size.Y),
				Start: schema.Some(float32(start / 1000)), Duration: schema.Some(float32(duration / 1000)),
			},
			first: math.Ceil(start/frameLength) - 1, last: math.Ceil((start+duration)/frameLength) - 1,
			mapped: leftCentre, pixel: image.Pt(int(x), int(y)),
		})
	}
}

func (g *clipGaze) sample(position int) (*schema.Sample, error) {
	sample := &schema.Sample{Fixations: []schema.Point{}}
	var mapped []image.Point
	for index := range g.fixations {
		if f := &g.fixations[index]; f.first <= float64(position) && float64(position) <= f.last {
			if sample.Fixations = append(sample.Fixations, f.point); f.mapped {
				mapped = append(mapped, f.pixel)
			}
		}
	}
	sample.Hints = schema.RenderHints{Canvas: g.size, Fixations: formats.PixelCentres(mapped, g.size)}
	return sample, nil
}

func (g *clipGaze) dropped(frames int) (tally schema.Tally) {
	tally.Count(formats.OffPicture.Of(schema.FixationsLayer), g.offPicture)
	for _, f := range g.fixations {
		if f.first >= float64(frames) {
			tally.Count(formats.PastClip.Of(schema.FixationsLayer), 1)
		}
	}
	return tally
}
