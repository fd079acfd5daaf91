package eval

import (
	"cmp"
	"context"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/eval/scanpath"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/all"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/download"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/table"
	"github.com/salpack/salpack/schema"
)

func isTable(location string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".txt", ".xlsx"}, strings.ToLower(path.Ext(location)))
}

const idColumn, xColumn, yColumn, durationColumn, scanpathColumn = 0, 1, 2, 3, 4

var scanpathFormat = table.Format{NeedsHeader: true, Columns: []table.Column{
	table.Text("id", "item", "image"), table.Number("x"), table.Number("y"),
	table.Optional(table.Number("duration_s")), table.Optional(table.Text("scanpath", "observer")),
}}

// scanpathTable holds a model's scanpaths by their folded id.
type scanpathTable struct {
	location string
	points   map[string][]schema.Point
	// ids has each id as it is first written, in the table's order.
	ids []writtenID
}

type writtenID struct {
	text string
	line int
}

func readScanpaths(ctx context.Context, location string) (*scanpathTable, error) {
	files, err := download.Open(ctx, []string{location})
	if err != nil {
		return nil, err
	}
	defer files.Close()
	entries, err := files.ReadDir(".")
	if err != nil || len(entries) != 1 || entries[0].IsDir() {
		return nil, cmp.Or(err, error(fault.Usagef("this is named as a table, but is not a file").In(location)))
	}
	file, err := files.Open(entries[0].Name())
	if err != nil {
		return nil, fault.InFile(location, err)
	}
	defer file.Close()
	return parseScanpaths(file, location)
}

func parseScanpaths(file io.Reader, location string) (*scanpathTable, error) {
	t := &scanpathTable{location: location, points: map[string][]schema.Point{}}
	return t, ofPrediction(table.Read(file, location, scanpathFormat, func(row *table.Row) error {
		// Every scanpath needs a name, since points without an observer belong to none.
		point := schema.Point{Observer: "#" + row.Text(scanpathColumn), X: float32(row.Float(xColumn)), Y: float32(row.Float(yColumn))}
		if row.Has(durationColumn) {
			point.Duration = schema.Some(float32(row.Float(durationColumn)))
		}
		if !point.Inside() || point.Duration.Value < 0 {
			return row.Errorf("x and y must be from 0 to 1, and a duration not negative").WithHint("divide pixels by the width and the height")
		}
		id := formats.Fold(row.Text(idColumn))
		if t.points[id] == nil {
			t.ids = append(t.ids, writtenID{row.Text(idColumn), row.Line})
		}
		t.points[id] = append(t.points[id], point)
		return nil
	}))
}

// checkIDs refuses an id that names no item, since its fixations would be lost to the score.
// An id that starts with another dataset's name is for another run.
func (t *scanpathTable) checkIDs(dataset *source.Dataset) error {
	known, others := map[string]bool{}, map[string]bool{}
	for item := range dataset.Items.Concat(dataset.Unselected).Values() {
		known[formats.Fold(item.Key)], known[formats.Fold(dataset.ID(item))] = true, true
	}
	for _, adapter := range all.Adapters() {
		name := adapter.Info().Name
		others[name] = name != dataset.Info.Name
	}
	for _, id := range t.ids {
		folded := formats.Fold(id.text)
		if first, _, nested := strings.Cut(folded, "/"); !known[folded] && !(nested && others[first]) {
			return fault.Dataf(BadPrediction, "%.80q is not an id of %s", id.text, dataset.Info.Name).In(t.location).At("line %d", id.line).
				WithHint("write ids like %q, and remove the rows of pictures that are not here", dataset.Items.At(0).Key)
		}
	}
	return nil
}

// of returns the points of a row, whose id may be written with or without its dataset.
func (t *scanpathTable) of(id string) []schema.Point {
	id = formats.Fold(id)
	_, key, _ := strings.Cut(id, "/")
	return slices.Concat(t.points[id], t.points[key])
}

func (t *scanpathTable) has(id string) (bool, error) { return len(t.of(id)) > 0, nil }
func (t *scanpathTable) Close() error                { return nil }

// score compares each predicted scanpath with each observer's.
func (t *scanpathTable) score(s *scorer, truth truth) (r result) {
	sample := truth.sample
	predicted, actual := observersOf(t.of(sample.ID)), observersOf(s.pointsOf(sample))
	if len(predicted) == 0 {
		return result{err: fault.Dataf(source.NoPairedFile, "there is no scanpath for the row %s", sample.ID).In(t.location).WithHint("add it, or choose other rows with --split")}
	}
	for _, points := range slices.Concat(predicted, actual) {
		if len(points) > scanpath.MaxFixations {
			return result{err: fault.Dataf(fault.OverLimit, "a scanpath of %s has %d points, and the limit is %d", sample.ID, len(points), scanpath.MaxFixations).
				WithHint("compare fixations, and not raw samples")}
		} else if len(points) < scanpath.MinFixations {
			r.notes.Count("scanpaths of fewer than 3 fixations, left out", 1)
		}
	}
	if len(actual) == 0 {
		r.notes.Count("rows without known observers", 1)
	}
	surface := scanpath.Sphere()
	if canvas := source.Canvas(sample); !s.onSphere() {
		surface = scanpath.Flat(float64(canvas.X), float64(canvas.Y))
	}
	var sum tally
	sum.grow(len(s.measures))
	for _, a := range predicted {
		for _, b := range actual {
			sum.add(s.dimensions(surface.Compare(fixationsOf(a), fixationsOf(b))), 1)
		}
	}
	r.scores = sum.means()
	return r
}

func (s *scorer) dimensions(similarity scanpath.Similarity) (values scores) {
	for _, measure := range s.measures {
		values = append(values, measure.ofScanpaths(similarity))
	}
	return values
}

func fixationsOf(points []schema.Point) []scanpath.Fixation {
	fixations := make([]scanpath.Fixation, len(points))
	for i, point := range points {
		fixations[i] = scanpath.Fixation{X: float64(point.X), Y: float64(point.Y), Duration: math.NaN()}
		if point.Duration.Known {
			fixations[i].Duration = float64(point.Duration.Value)
		}
	}
	return fixations
}
