package salient360

import (
	"fmt"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/table"
	"github.com/salpack/salpack/schema"
)

// Columns of the 2018 scanpaths. Those of images end at startColumn.
const (
	indexColumn = iota
	longitudeColumn
	latitudeColumn
	startColumn
	durationColumn
	firstFrameColumn
	lastFrameColumn
)

var (
	videoTable = table.Format{Columns: []table.Column{
		table.Number("Idx"), table.Number("longitude"), table.Number("latitude"), table.Number("start timestamp"),
		table.Number("duration"), table.Number("start frame"), table.Number("end frame"),
	}}
	imageTable = table.Format{Columns: videoTable.Columns[:durationColumn]}
)

// scanpathFiles lists the 2018 scanpaths, with the letter that their observers' names begin with.
var scanpathFiles = []struct{ role, letter string }{{leftEye, "L"}, {rightEye, "R"}, {head, "H"}}

// readScanpaths visits each row with a name for its observer. The files name
// nobody: the index in the first column starts again for each person.
func readScanpaths(tree *formats.Tree, path, letter string, format table.Format, visit func(row *table.Row, observer string) error) error {
	count, previous, observer := 0, 0, ""
	err := table.ReadFile(tree, path, format, func(row *table.Row) error {
		index := row.Int(indexColumn)
		if count == 0 || index <= previous {
			count++
			observer = fmt.Sprintf("%s%02d", letter, count)
		}
		previous = index
		return visit(row, observer)
	})
	if err == nil && count == 0 {
		return fault.Dataf(fault.Truncated, "the file has no rows").In(path)
	}
	return err
}

// point2018 reads a row. Its "longitude" and "latitude" are already x and y,
// and its times are milliseconds, though the README says seconds.
func point2018(row *table.Row, observer string) schema.Point {
	return schema.Point{
		Observer: observer, X: float32(row.Float(longitudeColumn)), Y: float32(row.Float(latitudeColumn)),
		Start: schema.Some(float32(max(row.Float(startColumn), 0) / 1000)),
	}
}

// track is a video's points of one layer, each with the frames in which it is active.
type track struct {
	points []schema.Point
	spans  []span
	// frames is the highest frame number that a point reaches.
	frames int
	// offPicture counts the points that are left out here, where each is seen once and not in each of its frames.
	offPicture int64
}

// span holds frame numbers, from 1, with both ends included.
type span struct{ first, last int }

// readTracks returns a track for each layer of which the video has scanpaths.
func readTracks(tree *formats.Tree, item formats.Item) (map[schema.Layers]*track, error) {
	tracks := map[schema.Layers]*track{}
	for _, file := range scanpathFiles {
		path, layer := item.File(file.role), layerOf[file.role]
		if path == "" {
			continue
		}
		if tracks[layer] == nil {
			tracks[layer] = &track{}
		}
		if err := readScanpaths(tree, path, file.letter, videoTable, tracks[layer].add); err != nil {
			return nil, err
		}
	}
	return tracks, nil
}

func (t *track) add(row *table.Row, observer string) error {
	point, frames := point2018(row, observer), span{row.Int(firstFrameColumn), row.Int(lastFrameColumn)}
	point.Duration = schema.Some(float32(row.Float(durationColumn) / 1000))
	if frames.first < 0 || frames.last < frames.first {
		return row.Errorf("runs from frame %d to frame %d", frames.first, frames.last)
	}
	if frames.last > formats.MaxFrames {
		return fault.Dataf(fault.OverLimit, "frame %d is over the limit of %d", frames.last, formats.MaxFrames).At("line %d", row.Line)
	}
	if t.frames = max(t.frames, frames.last); point.Inside() {
		t.points, t.spans = append(t.points, point), append(t.spans, frames)
	} else {
		t.offPicture++
	}
	return nil
}

// activeIn returns the points of a frame number, or nil if the recording ended before it.
func (t *track) activeIn(frame int) []schema.Point {
	if frame > t.frames {
		return nil
	}
	active := make([]schema.Point, 0, 128)
	for i, span := range t.spans {
		if span.first <= frame && frame <= span.last {
			active = append(active, t.points[i])
		}
	}
	return active
}

// outside counts the points that are active in none of so many frames.
func (t *track) outside(frames int) (count int64) {
	for _, span := range t.spans {
		if span.first > frames || span.last < 1 {
			count++
		}
	}
	return count
}
