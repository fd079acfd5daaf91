package diem

import (
	"context"
	"image"
	"path"
	"strconv"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/table"
	"github.com/salpack/salpack/schema"
)

// Videos were shown unscaled, in the middle of this screen.
const screenWidth, screenHeight = 1280, 960

// The columns of a log.
const (
	frameColumn = iota
	leftX
	leftY
	_
	leftEvent
	rightX
	rightY
	_
	rightEvent
)

const fixationEvent = 1

var logFormat = table.Format{Columns: []table.Column{
	table.Number("frame"),
	table.Number("left x"), table.Number("left y"), table.Number("left pupil"), table.Number("left event"),
	table.Number("right x"), table.Number("right y"), table.Number("right pupil"), table.Number("right event"),
}}

// clipGaze is the fixations of all observers of one clip, frame by frame.
type clipGaze struct {
	size     image.Point
	recorded bool
	frames   [][]schema.Point
	leftOut  schema.Tally
}

func readGaze(ctx context.Context, tree *formats.Tree, clip string, logs []string) (*clipGaze, error) {
	gaze := &clipGaze{recorded: len(logs) > 0}
	if size := clipName.FindStringSubmatch(clip); size != nil {
		gaze.size.X, _ = strconv.Atoi(size[1])
		gaze.size.Y, _ = strconv.Atoi(size[2])
	}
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

func (g *clipGaze) readLog(tree *formats.Tree, log string) error {
	observer, _, _ := parseLogName(path.Base(log))
	width, height := float64(g.size.X), float64(g.size.Y)
	return table.ReadFile(tree, log, logFormat, func(row *table.Row) error {
		frame := row.Int(frameColumn)
		if frame < 1 {
			return row.Errorf("frames count from 1, but this is frame %d", frame)
		}
		if frame > formats.MaxFrames {
			return fault.Dataf(fault.OverLimit, "frame %d is over the limit of %d", frame, formats.MaxFrames).At("line %d", row.Line)
		}
		for len(g.frames) < frame {
			g.frames = append(g.frames, []schema.Point{})
		}
		x := (row.Float(leftX) + row.Float(rightX) - (screenWidth - width)) / 2
		y := (row.Float(leftY) + row.Float(rightY) - (screenHeight - height)) / 2
		// Only the left eye's event ever marks a saccade, so both must be tested.
		switch left, right := row.Int(leftEvent), row.Int(rightEvent); {
		case left != fixationEvent || right != fixationEvent:
			g.leftOut.Count("gaze during a saccade, a blink or lost tracking", 1)
		case x < 0 || x >= width || y < 0 || y >= height:
			g.leftOut.Count(formats.OffPicture.Of(schema.FixationsLayer), 1)
		default:
			g.frames[frame-1] = append(g.frames[frame-1], schema.Point{
				Observer: observer, X: float32(x / width), Y: float32(y / height), Start: schema.Some(float32(frame-1) / rate),
			})
		}
		return nil
	})
}

func (g *clipGaze) sample(position int) (*schema.Sample, error) {
	sample := &schema.Sample{Hints: schema.RenderHints{Canvas: g.size}}
	if position < len(g.frames) {
		sample.Fixations = g.frames[position]
	} else if g.recorded {
		sample.Fixations = []schema.Point{}
	}
	return sample, nil
}

func (g *clipGaze) dropped(frames int) (tally schema.Tally) {
	tally.Add(g.leftOut)
	for _, points := range g.frames[min(frames, len(g.frames)):] {
		tally.Count(formats.PastClip.Of(schema.FixationsLayer), int64(len(points)))
	}
	return tally
}
