package emod

import (
	"fmt"
	"math"

	"github.com/salpack/salpack/formats/still"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/matfile"
)

// notRated stands in the columns that the IAPS pictures lack.
const notRated = 999

// Far above the 36,684 numbers of the real table, and the corners of any picture's outlines.
const (
	maxRatings = 1 << 20
	maxCorners = 1 << 16
)

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

// addRatings reads a table whose first column is the picture's number.
func addRatings(catalog *still.Catalog, file *matfile.File, path string) error {
	table := file.Var("allfindata1019")
	if table.Len() > maxRatings {
		return fault.Dataf(fault.OverLimit, "the table has more than %d ratings", maxRatings)
	}
	matrix, err := table.Matrix()
	if err != nil {
		return err
	}
	names := make([]string, matrix.Cols)
	for column := range names {
		if names[column], err = file.Var("annotation_list").At(column).Text(); err != nil {
			return err
		}
	}
	for row := range matrix.Rows {
		item := catalog.Known(fmt.Sprintf("%04.0f", matrix.At(row, 0)))
		if item == nil {
			continue
		}
		ratings := map[string]any{}
		for column := 1; column < matrix.Cols; column++ {
			if rating := matrix.At(row, column); isFinite(rating) && rating != notRated {
				ratings[names[column]] = rating
			}
		}
		if item.File(ratingsRole) == "" {
			item.Attributes = map[string]any{"ratings": ratings}
		}
		catalog.Attach(item.Key, ratingsRole, path, 0)
	}
	return nil
}

// readObjects keeps each object's labels and its outline, in pixels as published.
func readObjects(row *still.Row, annotation matfile.Value) error {
	if !annotation.Has("object") {
		return nil
	}
	elements, err := annotation.Field("object").Elements()
	if err != nil {
		return err
	}
	described, corners := []map[string]any{}, 0
	for _, element := range elements {
		if corners += max(element.Field("polygon").Field("x").Len(), 1); corners > maxCorners {
			return fault.Dataf(fault.OverLimit, "one picture's outlines have more than %d corners", maxCorners)
		}
		object := map[string]any{}
		for _, field := range []string{"name", "emotion", "focus"} {
			if text, _ := element.Field(field).Text(); text != "" {
				object[field] = text
			}
		}
		if object["polygon"], err = outline(element.Field("polygon")); err != nil {
			return err
		}
		described = append(described, object)
	}
	row.Attributes = map[string]any{"objects": described}
	return nil
}

func outline(polygon matfile.Value) ([][2]float64, error) {
	corners := [][2]float64{}
	if polygon.Len() == 0 {
		return corners, polygon.Err()
	}
	xs, err := polygon.Field("x").Floats()
	if err != nil {
		return nil, err
	}
	ys, err := polygon.Field("y").Floats()
	if err != nil || len(xs) != len(ys) {
		return nil, polygon.Field("y").Errorf("expected %d numbers, as in x", len(xs))
	}
	for i := range xs {
		if isFinite(xs[i]) && isFinite(ys[i]) {
			corners = append(corners, [2]float64{xs[i], ys[i]})
		}
	}
	return corners, nil
}
