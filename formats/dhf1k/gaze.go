package dhf1k

import (
	"context"
	"fmt"
	"image"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/table"
	"github.com/salpack/salpack/schema"
)

const (
	observerCount = 17

	// The video filled the width of a 1440x900 screen, between two bars.
	shownWidth, shownHeight = 1440, 810
	topBar                  = 45

	ticksPerSecond = 1_000_000
)

// "Trail" is how the download spells it.
var logName = regexp.MustCompile(`(?i)^P(\d{1,3})_Trail(\d{1,4})\.txt$`)

func parseLogName(file string) (observer, number int, ok bool) {
	match := logName.FindStringSubmatch(file)
	if match == nil {
		return 0, 0, false
	}
	observer, _ = strconv.Atoi(match[1])
	if number, ok = videoNumber(match[2]); !ok {
		return 0, 0, false
	}
	return observer, number, true
}

// The columns of a log that are read.
const (
	timeColumn  = 0
	xColumn     = 5
	yColumn     = 6
	eventColumn = 7
)

var logFormat = table.Format{Columns: []table.Column{
	table.Number("Time"), table.Text("Type"), table.Number("Trial"),
	table.Number("L Dia X [px]", "R Dia X [px]"), table.Number("L Dia Y [px]", "R Dia Y [px]"),
	table.Number("L POR X [px]", "R POR X [px]"), table.Number("L POR Y [px]", "R POR Y [px]"),
	table.Text("L Event Info", "R Event Info"),
}}

// gazeSample is one row of a log.
type gazeSample struct {
	observer uint16 // index into rawGaze.observers
	// lost is true during a blink, and where the tracker wrote 0, 0.
	lost bool
	// fixated is true if the authors' rules count the sample, in the pixel at column and row.
	fixated     bool
	column, row int16
	x, y, time  float32
}

// rawGaze is the samples of all observers of one video, frame by frame.
type rawGaze struct {
	observers []string
	frames    [][]gazeSample
}

func readGaze(ctx context.Context, tree *formats.Tree, logs []string) (*rawGaze, error) {
	gaze := &rawGaze{}
	for _, log := range logs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := gaze.readLog(tree, log); err != nil {
			return nil, err
		}
	}
	return gaze, nil
}

func (g *rawGaze) readLog(tree *formats.Tree, log string) error {
	number, _, _ := parseLogName(path.Base(log))
	observer := uint16(len(g.observers))
	g.observers = append(g.observers, fmt.Sprintf("P%02d", number))
	var start schema.Optional[int]
	return table.ReadFile(tree, log, logFormat, func(row *table.Row) error {
		time := row.Int(timeColumn)
		if !start.Known {
			start = schema.Some(time)
		}
		elapsed := time - start.Value
		position := elapsed * rate / ticksPerSecond
		if elapsed < 0 {
			return row.Errorf("its time is before that of the first row")
		}
		if position >= formats.MaxFrames {
			return fault.Dataf(fault.OverLimit, "its time is past the limit of %d frames", formats.MaxFrames).At("line %d", row.Line)
		}
		sample := newSample(row.Float(xColumn), row.Float(yColumn), row.Text(eventColumn), elapsed)
		sample.observer = observer
		for len(g.frames) <= position {
			g.frames = append(g.frames, nil)
		}
		g.frames[position] = append(g.frames[position], sample)
		return nil
	})
}

func newSample(x, y float64, event string, elapsed int) gazeSample {
	sample := gazeSample{
		x: float32(x / shownWidth), y: float32((y - topBar) / shownHeight), time: float32(float64(elapsed) / ticksPerSecond),
		lost: x == 0 && y == 0 || strings.EqualFold(event, "Blink"),
	}
	// The authors round to pixels counted from 1, and leave out the last column,
	// the last row, and samples that fall exactly between two frames.
	const scale = float64(width) / shownWidth
	column, row := math.Round(scale*x), math.Round(scale*(y-topBar))
	if strings.EqualFold(event, "Fixation") && elapsed*rate%ticksPerSecond != 0 && column > 0 && column < width && row > 0 && row < height {
		sample.fixated, sample.column, sample.row = true, int16(column-1), int16(row-1)
	}
	return sample
}

// fill gives a frame its raw samples, its fixations, or both.
func (g *rawGaze) fill(frame *schema.Sample, position int, layers schema.Layers) {
	var samples []gazeSample
	if position < len(g.frames) {
		samples = g.frames[position]
	}
	size := image.Pt(width, height)
	if frame.Hints.Canvas == (image.Point{}) {
		frame.Hints.Canvas = size
	}
	if layers.Has(schema.GazeLayer) {
		frame.Gaze = make([]schema.Point, 0, len(samples))
		for _, s := range samples {
			if !s.lost {
				frame.Gaze = append(frame.Gaze, g.point(s, s.x, s.y))
			}
		}
	}
	if layers.Has(schema.FixationsLayer) {
		frame.Fixations = make([]schema.Point, 0, len(samples))
		for _, s := range samples {
			if s.fixated {
				frame.Fixations = append(frame.Fixations, g.point(s, schema.PixelCentre(float64(s.column), width), schema.PixelCentre(float64(s.row), height)))
			}
		}
		frame.Hints.Fixations = formats.PixelCentres(authorsPixels(samples), size)
	}
}

func (g *rawGaze) point(s gazeSample, x, y float32) schema.Point {
	return schema.Point{Observer: g.observers[s.observer], X: x, Y: y, Start: schema.Some(s.time)}
}

// authorsPixels returns the pixels that the authors' script sets in a frame:
// for each observer, every fixated column crossed with every fixated row.
func authorsPixels(samples []gazeSample) []image.Point {
	var indexes, columns, rows []int
	for at, s := range samples {
		if s.fixated {
			columns, rows = append(columns, int(s.column)), append(rows, int(s.row))
		}
		if at+1 < len(samples) && samples[at+1].observer == s.observer {
			continue
		}
		columns = distinct(columns)
		for _, row := range distinct(rows) {
			for _, column := range columns {
				indexes = append(indexes, row*width+column)
			}
		}
		columns, rows = columns[:0], rows[:0]
	}
	var pixels []image.Point
	for _, index := range distinct(indexes) {
		pixels = append(pixels, image.Pt(index%width, index/width))
	}
	return pixels
}

func distinct(values []int) []int {
	slices.Sort(values)
	return slices.Compact(values)
}

func (g *rawGaze) dropped(frames int) (tally schema.Tally) {
	for position, samples := range g.frames {
		if position >= frames {
			tally.Count(formats.PastClip.Of(schema.GazeLayer), int64(len(samples)))
			continue
		}
		for _, s := range samples {
			if s.lost {
				tally.Count("gaze during a blink or lost tracking", 1)
			}
		}
	}
	return tally
}
