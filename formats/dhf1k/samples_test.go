package dhf1k_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/dhf1k"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

var options = source.Options{Adapters: dhf1k.Adapters()}

// readSample reads one video of a folder of real files.
func readSample(t *testing.T, folder, key string, reading source.Reading) ([]*schema.Sample, schema.Tally) {
	dataset := sourcetest.List(t, testenv.Sample(t, folder), options)[0]
	dataset.Items = dataset.Items.Where(func(item formats.Item) bool { return item.Key == key })
	rows, dropped, err := sourcetest.Samples(t, dataset, reading)
	if err != nil {
		t.Fatal(err)
	}
	return rows, dropped
}

func TestRealAnnotation(t *testing.T) {
	rows, _ := readSample(t, "dhf1k", "0601", source.Reading{Want: schema.AllLayers})
	var counts []int
	for _, row := range rows {
		counts = append(counts, len(row.Fixations))
	}
	if want := []int{295, 302, 218, 138, 148, 246, 213, 126, 183, 167, 165, 194, 165, 139, 197, 154, 202, 195, 129, 166}; !slices.Equal(counts, want) {
		t.Fatalf("set pixels are %v, want %v", counts, want)
	}
	first := rows[0]
	if first.ID != "dhf1k/0601/0001" || first.Split != schema.Validation || first.Frame != schema.Some[int32](0) || first.Width != 640 || first.Height != 360 {
		t.Errorf("the first row is %s, %s, frame %v, %dx%d", first.ID, first.Split, first.Frame, first.Width, first.Height)
	}
	file, err := os.ReadFile(testenv.Sample(t, "dhf1k", "annotation", "0601", "maps", "0001.png"))
	if err != nil || !bytes.Equal(first.Saliency.Bytes, file) {
		t.Errorf("the published map did not keep its bytes: %v", err)
	}
	if a, b := sourcetest.Sum(t, first.Saliency), sourcetest.Sum(t, rows[19].Saliency); a != 1_005_387 || b != 550_399 {
		t.Errorf("the maps sum to %d and %d", a, b)
	}
	if peak, _ := sourcetest.PeakAndSum(sourcetest.Decode(t, first.Saliency)); peak.X != 352 || peak.Y != 152 {
		t.Errorf("the first map peaks at %v", peak)
	}
	want := map[string]any{
		"origin": "dhf1k/0601", "category": "Artistic performance", "content_motion": "slow", "camera_motion": "stable",
		"objects": "3 or more", "illumination": "indoor", "people": "1",
	}
	if !reflect.DeepEqual(first.Attributes, want) {
		t.Errorf("the attributes are %v", first.Attributes)
	}
}

func TestRecipeGivesThePublishedMaps(t *testing.T) {
	published, _ := readSample(t, "dhf1k", "0601", source.Reading{Want: schema.AllLayers})
	rendered, _ := readSample(t, "dhf1k", "0601", source.Reading{Want: schema.AllLayers, Maps: source.Maps{Render: true}})
	for index, row := range rendered {
		if worst := sourcetest.Difference(t, row.Saliency, published[index].Saliency); worst > 1 || row.SaliencySource != schema.Rendered {
			t.Errorf("%s is %s, and off by %d", row.ID, row.SaliencySource, worst)
		}
	}
}

func TestRealMatricesHoldTheSameFixations(t *testing.T) {
	top := t.TempDir()
	if err := os.CopyFS(filepath.Join(top, "annotation", "0601", "fixation", "maps"), os.DirFS(testenv.Sample(t, "dhf1k", "annotation", "0601", "fixation", "maps"))); err != nil {
		t.Fatal(err)
	}
	fromPictures, _ := readSample(t, "dhf1k", "0601", source.Reading{Want: schema.AllLayers})
	if !slices.EqualFunc(sourcetest.Read(t, top, options), fromPictures, func(a, b *schema.Sample) bool { return slices.Equal(a.Fixations, b.Fixations) }) {
		t.Error("the MAT files and the PNG files give other fixations")
	}
}

func TestRealExtractedFrames(t *testing.T) {
	rows, _ := readSample(t, "dhf1k-frames", "0601", source.Reading{Want: schema.AllLayers})
	fixations := 0
	for _, row := range rows {
		fixations += len(row.Fixations)
	}
	if first := rows[0]; len(rows) != 20 || fixations != 3742 || first.Width != 320 || first.Height != 256 || sourcetest.Decode(t, first.Saliency).Bounds().Dx() != 640 {
		t.Errorf("%d rows of %dx%d with %d fixations", len(rows), first.Width, first.Height, fixations)
	}
}

func TestRealVideoAndRawGaze(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	rows, dropped := readSample(t, "dhf1k", "0002", source.Reading{Want: schema.AllLayers})
	if len(rows) != 783 || rows[782].ID != "dhf1k/0002/0783" || rows[30].Time != schema.Some(1.0) {
		t.Fatalf("%d rows, the 31st at %v", len(rows), rows[30].Time)
	}
	var samples, fixations, sampled, crossed int
	observers := map[string]bool{}
	for _, row := range rows {
		pixels := map[[2]float32]bool{}
		for _, point := range row.Fixations {
			observers[point.Observer], pixels[[2]float32{point.X, point.Y}] = true, true
		}
		samples, fixations = samples+len(row.Gaze), fixations+len(row.Fixations)
		sampled, crossed = sampled+len(pixels), crossed+len(row.Hints.Fixations)
	}
	for _, count := range dropped {
		samples += int(count)
	}
	got := []int{len(observers), samples, int(dropped["gaze after the last frame"]), fixations, sampled, crossed}
	if want := []int{17, 115_357, 4467, 68_991, 52_675, 140_232}; !slices.Equal(got, want) {
		t.Errorf("observers, samples, late samples, fixations, their pixels and the authors' pixels are %v, want %v", got, want)
	}
	for frame, want := range map[int]int{1: 219, 60: 185, 400: 116, 783: 139} {
		if got := len(rows[frame-1].Hints.Fixations); got != want {
			t.Errorf("frame %d has %d of the authors' pixels, want %d", frame, got, want)
		}
	}
	for frame, want := range map[int]int{1: 1_412_556, 60: 735_510, 400: 508_587, 783: 1_164_231} {
		if sum := sourcetest.Sum(t, rows[frame-1].Saliency); math.Abs(float64(sum-want)) > 0.002*float64(want) {
			t.Errorf("the map of frame %d sums to %d, want %d", frame, sum, want)
		}
	}
	file, err := os.ReadFile(testenv.Sample(t, "dhf1k", "_reference", "002_frame0060_map_256x192.png"))
	if err != nil {
		t.Fatal(err)
	}
	reference := sourcetest.Decode(t, &schema.Picture{Bytes: file})
	if cc := correlation(sourcetest.Decode(t, rows[59].Saliency), reference); cc <= 0.998 {
		t.Errorf("CC with the published map of frame 60 is %.5f", cc)
	}
}

// correlation compares a 640x360 map, averaged over areas, with one of 256x192.
func correlation(large, small image.Image) float64 {
	level := func(picture image.Image, x, y int) float64 {
		return float64(color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y)
	}
	var a, b, aa, bb, ab float64
	for y := range 192 {
		for x := range 256 {
			// A small pixel is 5 halves of a large one wide, and 15 eighths high.
			var u float64
			for part := range 5 * 15 {
				u += level(large, (5*x+part%5)/2, (15*y+part/5)/8)
			}
			v := level(small, x, y)
			a, b, aa, bb, ab = a+u, b+v, aa+u*u, bb+v*v, ab+u*v
		}
	}
	const n = 256 * 192
	return (n*ab - a*b) / math.Sqrt((n*aa-a*a)*(n*bb-b*b))
}
