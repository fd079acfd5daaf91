package ledov_test

import (
	"fmt"
	"image"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/ledov"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/matfile"
	mat "github.com/salpack/salpack/internal/matfile/matfiletest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

var options = source.Options{Adapters: ledov.Adapters()}

// data is a Data.mat of four frames of 100 ms, 400x200.
func data(changed mat.Fields, fixations ...[]float64) []byte {
	fields := mat.Fields{"VideoFrameRate": mat.Row(10), "VideoFrames": mat.Row(4), "VideoSize": mat.Row(400, 200), "fixdata": mat.Matrix(fixations...)}
	maps.Copy(fields, changed)
	return mat.File(mat.Fields{"Data": mat.Struct(fields)})
}

func read(t *testing.T, file []byte) ([]*schema.Sample, schema.Tally, error) {
	folder := t.TempDir()
	fixture.NewBuilder(folder, fixture.Size{}).File("animal_cat01/Data.mat", file)
	return sourcetest.Samples(t, sourcetest.List(t, folder, options)[0], source.Reading{Want: schema.AllLayers})
}

func TestFixationsFollowTheAuthorsRules(t *testing.T) {
	rows, dropped, err := read(t, data(nil,
		[]float64{1, 0, 100, 50, 105},   // away from the centre on one axis only: not yet mapped
		[]float64{1, 150, 100, 300, 50}, // frames 2 and 3
		[]float64{1, 300, 900, 200, 100},
		[]float64{2, 10, 20, 200, 100}, // the next observer starts at the centre again
		[]float64{2, 50, 20, 400, 100},
		[]float64{2, 500, 20, 20, 20},
	))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, row := range rows {
		got = append(got, fmt.Sprint(pixels(row.Fixations), pixels(row.Hints.Fixations)))
	}
	want := []string{"[(49,104) (199,99)] []", "[(299,49)] [(299,49)]", "[(299,49) (199,99)] [(299,49) (199,99)]", "[(199,99)] [(199,99)]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := (schema.Tally{"fixations off the picture": 1, "fixations after the last frame": 1}); !maps.Equal(dropped, want) {
		t.Errorf("dropped %v", dropped)
	}
	// Half the peak lies 40 pixels away, and the kernel ends after 100.
	blob := sourcetest.Decode(t, rows[1].Saliency).(*image.Gray)
	if peak, half, inside, outside := blob.GrayAt(299, 49).Y, blob.GrayAt(259, 49).Y, blob.GrayAt(199, 49).Y, blob.GrayAt(198, 49).Y; peak != 255 || half < 127 || half > 128 || inside != 3 || outside != 0 {
		t.Errorf("the levels are %d, %d, %d and %d", peak, half, inside, outside)
	}
}

func pixels(points []schema.Point) (all []image.Point) {
	for _, point := range points {
		all = append(all, image.Pt(point.Pixel(400, 200)))
	}
	return all
}

func TestBadDataNamesItsField(t *testing.T) {
	for field, value := range (mat.Fields{"VideoFrameRate": mat.Row(0), "VideoFrames": mat.Row(1e12), "VideoSize": mat.Row(640), "fixdata": mat.Row(1, 2, 3)}) {
		_, _, err := read(t, data(mat.Fields{field: value}, []float64{1, 0, 1, 1, 1}))
		if err == nil || !strings.Contains(err.Error(), "Data.mat") || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: got %v", field, err)
		}
	}
}

func TestTooManyFixations(t *testing.T) {
	const rows = 300_000
	if _, _, err := read(t, data(mat.Fields{"fixdata": mat.Bytes(make([]byte, 5*rows), rows, 5)})); !strings.Contains(fmt.Sprint(err), "Data.mat: fixdata has more than") {
		t.Errorf("got %v", err)
	}
}

func TestRealSplits(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(testenv.Sample(t, "ledov"))); err != nil {
		t.Fatal(err)
	}
	b := fixture.NewBuilder(folder, fixture.Size{})
	content, _ := os.ReadFile(b.Path("VideoNameList.mat"))
	file, err := matfile.Read(content)
	if err != nil {
		t.Fatal(err)
	}
	for index := range 538 {
		name, err := file.Only().At(index).Text()
		b.Check(err)
		b.File(name+"/"+name+".mp4", nil)
	}
	counts, splits := map[string]int{}, map[string]string{}
	for item := range sourcetest.List(t, folder, options)[0].Items.Values() {
		counts[item.Split]++
		splits[item.Key] = item.Split
	}
	if want := map[string]int{schema.Train: 461, schema.Validation: 36, schema.Test: 41}; b.Err() != nil || !maps.Equal(counts, want) ||
		splits["animal_bear04"] != schema.Test || splits["manmade_yacht03"] != schema.Train {
		t.Errorf("got %v, %v", counts, b.Err())
	}
}
