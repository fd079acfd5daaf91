package still

import (
	"strconv"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/matfile"
	"github.com/salpack/salpack/schema"
)

// maxPoints is the most of one kind that MAT files may give one picture. SALICON's have about 22,000.
const maxPoints = 1 << 21

func checkRoom(points []schema.Point, more int) error {
	if len(points)+more > maxPoints {
		return fault.Dataf(fault.OverLimit, "one picture has more than %d points", maxPoints)
	}
	return nil
}

// Pairs returns a matrix whose rows start with two coordinates, if there is room for them after the given points.
func Pairs(value matfile.Value, after []schema.Point) (matfile.Matrix, error) {
	if err := checkRoom(after, value.Dims()[0]); err != nil {
		return matfile.Matrix{}, err
	}
	matrix, err := value.Matrix()
	if err == nil && matrix.Rows > 0 && matrix.Cols < 2 {
		return matfile.Matrix{}, value.Errorf("expected a row of two coordinates for each point, found one column")
	}
	return matrix, err
}

// AppendPairs appends a point for each row of x and y in a matrix.
func (g Grid) AppendPairs(points []schema.Point, observer string, value matfile.Value) ([]schema.Point, error) {
	matrix, err := Pairs(value, points)
	if err != nil {
		return nil, err
	}
	for row := range matrix.Rows {
		points = append(points, g.Point(observer, matrix.At(row, 0), matrix.At(row, 1)))
	}
	return points, nil
}

// HitMatrices are MAT files of one matrix each, for ReadHitMatrix.
var HitMatrices = MATs("fixation-matrix", schema.FixationsLayer)

// ReadHitMatrix takes the row's fixations from the item's file among HitMatrices, if it has one, which is not zero where somebody looked.
func ReadHitMatrix(r *Row) error {
	return formats.ReadMAT(r.Tree, r.Source.File(HitMatrices.Role), func(file *matfile.File) (err error) {
		r.Fixations, r.Hints.Canvas, err = formats.FixatedCells(file.Only())
		return err
	})
}

// SetSubjects takes the row's fixations from the cell array of observers that
// OSIE and EMOd share. They disagree on which field is the column and which the row.
func (r *Row) SetSubjects(subjects matfile.Value, grid Grid, columnField, rowField string) error {
	trials, err := subjects.Elements()
	if err != nil {
		return err
	}
	r.Fixations, r.Hints.Canvas = []schema.Point{}, grid.Size
	for number, trial := range trials {
		var columns [3][]float64
		for i, field := range []string{columnField, rowField, "fix_duration"} {
			if err := checkRoom(r.Fixations, trial.Field(field).Len()); err != nil {
				return err
			}
			if columns[i], err = trial.Field(field).Floats(); err != nil {
				return err
			}
			if len(columns[i]) != len(columns[0]) {
				return trial.Errorf("%s has %d values and %s has %d", columnField, len(columns[0]), field, len(columns[i]))
			}
		}
		for i, x := range columns[0] {
			point := grid.Point(strconv.Itoa(number+1), x, columns[1][i])
			point.Duration = Seconds(columns[2][i])
			r.Fixations = append(r.Fixations, point)
		}
	}
	return nil
}

// SetChallengeGaze takes the row's points from the struct array of observers that
// the LSUN challenge uses for SALICON and iSUN. Only the name of the fixations differs.
func (r *Row) SetChallengeGaze(resolution, gaze matfile.Value, fixationField string) error {
	sides, err := resolution.Floats()
	if err != nil {
		return err
	}
	ok := len(sides) >= 2
	if ok {
		r.Hints.Canvas, ok = Canvas(sides[1], sides[0])
	}
	if !ok {
		return resolution.Errorf("expected the height and width of a picture")
	}
	trials, err := gaze.Elements()
	if err != nil {
		return err
	}
	grid := Grid{r.Hints.Canvas, FromOne}
	r.Fixations, r.Gaze = []schema.Point{}, []schema.Point{}
	for number, trial := range trials {
		observer := strconv.Itoa(number + 1)
		if r.Fixations, err = grid.AppendPairs(r.Fixations, observer, trial.Field(fixationField)); err != nil {
			return err
		}
		if r.Want.Has(schema.GazeLayer) {
			if r.Gaze, err = grid.appendSamples(r.Gaze, observer, trial); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g Grid) appendSamples(points []schema.Point, observer string, trial matfile.Value) ([]schema.Point, error) {
	times, err := trial.Field("timestamp").Floats()
	if err != nil {
		return nil, err
	}
	first := len(points)
	if points, err = g.AppendPairs(points, observer, trial.Field("location")); err != nil {
		return nil, err
	}
	if len(times) != len(points)-first {
		return nil, trial.Errorf("%d locations have %d timestamps", len(points)-first, len(times))
	}
	for i, time := range times {
		points[first+i].Start = Seconds(time)
	}
	return points, nil
}
