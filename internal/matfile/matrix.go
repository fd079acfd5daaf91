package matfile

import (
	"encoding/binary"
	"image"
	"iter"
	"math"
)

// Matrix is a view of a numeric or logical array, however it was stored.
// Further dimensions continue the columns: plane p of an h×w×n array starts at column p*w.
type Matrix struct {
	Rows, Cols int
	numbers    numbers
}

// At returns the number in a row and column, counted from 0.
func (m Matrix) At(row, col int) float64 { return m.numbers.at(col*m.Rows + row) }

// maxExpanded is the most elements that are turned into float64s at once.
const maxExpanded = 1 << 22

func (v Value) checkExpandable() error {
	if v.Len() > maxExpanded {
		return overLimit("variable %s has more than %d numbers", v.path, maxExpanded)
	}
	return nil
}

// Matrix returns the numbers without copying them, unless they are sparse.
// An empty array of any kind has no rows and no columns.
func (v Value) Matrix() (Matrix, error) {
	if v.Len() == 0 {
		return Matrix{}, v.err
	}
	if v.Kind() != Numeric {
		return Matrix{}, v.isNot("real numbers")
	}
	a := v.array
	m := Matrix{Rows: a.dims[0], Cols: a.count / a.dims[0], numbers: a.numbers}
	if a.sparse != nil {
		if err := v.checkExpandable(); err != nil {
			return Matrix{}, err
		}
		m.numbers = numbers{miDouble, make([]byte, 8*a.count)}
		for i, value := range a.nonzero() {
			binary.LittleEndian.PutUint64(m.numbers.data[8*i:], math.Float64bits(value))
		}
	}
	return m, nil
}

// Floats returns a copy of all the numbers, column after column.
func (v Value) Floats() ([]float64, error) {
	if err := v.checkExpandable(); err != nil {
		return nil, err
	}
	m, err := v.Matrix()
	if err != nil {
		return nil, err
	}
	all := make([]float64, v.Len())
	for i := range all {
		all[i] = m.numbers.at(i)
	}
	return all, nil
}

// Float returns a single number.
func (v Value) Float() (float64, error) {
	if v.Len() != 1 {
		return 0, v.isNot("one number")
	}
	m, err := v.Matrix()
	if err != nil {
		return 0, err
	}
	return m.At(0, 0), nil
}

// MaxNonzero is the most places that Nonzero returns.
const MaxNonzero = 1 << 21

// Nonzero returns where a matrix is neither 0 nor NaN, column after column.
// X is the column and Y the row, counted from 0.
func (v Value) Nonzero() ([]image.Point, error) {
	if v.Kind() != Numeric || len(v.array.dims) != 2 {
		return nil, v.isNot("a matrix")
	}
	var places []image.Point
	rows := v.array.dims[0]
	for i, value := range v.array.nonzero() {
		if math.IsNaN(value) {
			continue
		}
		if len(places) == MaxNonzero {
			return nil, overLimit("variable %s has more than %d nonzero entries", v.path, MaxNonzero)
		}
		places = append(places, image.Pt(i/rows, i%rows))
	}
	return places, nil
}

// nonzero yields the index and value of each number that is not 0.
func (a *array) nonzero() iter.Seq2[int, float64] {
	if a.sparse != nil {
		return a.sparseNonzero
	}
	return a.denseNonzero
}

func (a *array) sparseNonzero(yield func(int, float64) bool) {
	s := a.sparse
	for column := range a.dims[1] {
		for i, end := s.starts.index(column), s.starts.index(column+1); i < end; i++ {
			if value := a.numbers.at(i); value != 0 && !yield(column*a.dims[0]+s.rows.index(i), value) {
				return
			}
		}
	}
}

func (a *array) denseNonzero(yield func(int, float64) bool) {
	width := a.numbers.storage.width()
	for i := 0; i < a.count; i++ {
		if rest := a.numbers.data[i*width:]; len(rest) >= zeroRun && [zeroRun]byte(rest) == [zeroRun]byte{} {
			i += zeroRun/width - 1
		} else if value := a.numbers.at(i); value != 0 && !yield(i, value) {
			return
		}
	}
}

// zeroRun is how many zero bytes are skipped at once.
const zeroRun = 64
