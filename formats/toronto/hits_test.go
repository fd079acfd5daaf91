package toronto_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	mat "github.com/salpack/salpack/internal/matfile/matfiletest"
)

func TestMatricesOfThePublishedSizeReadAsDoubles(t *testing.T) {
	// Half the pictures already unpack to more than a MAT file of this size may, if it is read whole.
	const width, height, pictures, x, y = 681, 511, 60, 600, 100
	pixels := make([]float64, width*height)
	pixels[x*height+y] = 1
	file := mat.File(mat.Fields{"white": mat.Cell(slices.Repeat([]mat.Array{mat.Doubles(pixels, height, width)}, pictures)...)})
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "origfixdata.mat"), file, 0o666); err != nil {
		t.Fatal(err)
	}
	samples := sourcetest.Read(t, folder, source.Options{})
	if len(samples) != pictures {
		t.Fatalf("got %d rows", len(samples))
	}
	if got := samples[pictures-1].Fixations; len(got) != 1 || int(got[0].X*width) != x || int(got[0].Y*height) != y {
		t.Errorf("got %v", got)
	}
}
