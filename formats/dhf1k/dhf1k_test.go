package dhf1k_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/dhf1k"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/video"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

func TestLayouts(t *testing.T) {
	for _, test := range []struct{ name, files, want string }{
		{"videos alone", "x/video/1000.AVI x/video/100.AVI x/video/601.AVI", "0100 train image; 0601 validation image; 1000 test image"},
		{"annotation alone", "annotation/0002/maps/0001.png", "0002 train saliency"},
		{"other letter case", "Video/002.avi Annotation/0002/Maps/0001.PNG", "0002 train image,saliency"},
		{"each archive in its own folder", "video/video/002.avi annotation/annotation/0002/maps/0001.png", "0002 train image,saliency"},
		{"frames beside the videos", "video/0002/0001.png annotation/0002/fixation/0001.png", "0002 train image,fixations"},
		{"split folders", "val/0601/maps/0001.png val/0601/fixations/0001.png testing/0701/images/0001.png", "0601 validation saliency,fixations; 0701 test image"},
		{"unpadded", "DHF1K/frames/1/1.png DHF1K/maps/1/0001.png", "0001 train image,saliency"},
		{"a neighbour", "a/annotation/0002/maps/0001.png b/video/003.avi", "0002 train saliency"},
		{"predictions", "DHF1K/video/002.AVI DHF1K/results/0003/0001.png", "0002 train image"},
		{"somebody's own clips", "mine/video/001.avi mine/1/maps/1.png", "no name shows which dataset"},
		{"the workbook alone", "DHF1k_attribute-all.xlsx", "lacks its videos"},
	} {
		files := fstest.MapFS{}
		for file := range strings.FieldsSeq(test.files) {
			files[file] = &fstest.MapFile{}
		}
		_, listing, err := sourcetest.ListFiles(t, files, dhf1k.Adapters()[0], formats.ListOptions{})
		if err != nil {
			if !strings.Contains(err.Error(), test.want) {
				t.Errorf("%s: %v", test.name, err)
			}
			continue
		}
		var items []string
		for item := range listing.Items.Values() {
			items = append(items, fmt.Sprint(item.Key, " ", item.Split, " ", item.Has))
		}
		if got := strings.Join(items, "; "); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func generate(t *testing.T, size fixture.Size) string {
	testenv.Program(t, "ffmpeg")
	folder, _, err := video.All()[0].Generate(t.TempDir(), size)
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestVideoFrameIsPairedWithItsAnnotationInTheRightColours(t *testing.T) {
	size := fixture.Size{Items: 1, Frames: 15, Width: 320, Height: 180}
	rows := sourcetest.Read(t, generate(t, size), options)
	if len(rows) != size.Frames {
		t.Fatalf("%d rows", len(rows))
	}
	for position, row := range rows {
		scene := fixture.NewScene("0001", position, size.Width, size.Height)
		picture, drawn := sourcetest.Decode(t, row.Image), scene.Picture()
		var ball, sumX, sumY, colourError float64
		for y := range size.Height {
			for x := range size.Width {
				if fixture.IsBall(picture.At(x, y)) {
					ball, sumX, sumY = ball+1, sumX+float64(x)+0.5, sumY+float64(y)+0.5
				}
				r, g, b, _ := picture.At(x, y).RGBA()
				want := drawn.RGBAAt(x, y)
				colourError += math.Abs(float64(r>>8)-float64(want.R)) + math.Abs(float64(g>>8)-float64(want.G)) + math.Abs(float64(b>>8)-float64(want.B))
			}
		}
		// The ball moves over two pixels a frame.
		if off := math.Hypot(sumX/ball-scene.X*320, sumY/ball-scene.Y*180); !(off < 1) {
			t.Errorf("%s: the ball is %.1f pixels from its place", row.ID, off)
		}
		if mean := colourError / (3 * 320 * 180); mean > 3 {
			t.Errorf("%s: colours are off by %.1f on average", row.ID, mean)
		}
		if want := fmt.Sprintf("annotation/0001/maps/%04d.png", position+1); row.Saliency.Path != want {
			t.Errorf("%s has the map %s", row.ID, row.Saliency.Path)
		}
	}
}

func TestRawGazeAloneGivesRowsWithAWarning(t *testing.T) {
	folder := generate(t, fixture.Size{Items: 1})
	dataset := sourcetest.List(t, filepath.Join(folder, "exportdata_train"), options)[0]
	rows, _, err := sourcetest.Samples(t, dataset, source.Reading{Want: schema.AllLayers})
	if err != nil || len(rows) != 5 || rows[0].SaliencySource != schema.Rendered || rows[0].Width != 640 || rows[0].Fixations[0].Observer != "P01" {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	if warnings := fmt.Sprint(dataset.Warnings(dataset.Display)); !strings.Contains(warnings, "as long as its raw gaze") {
		t.Errorf("the warnings are %s", warnings)
	}
}

func TestFramesExtractedAtAnotherRateAreRefused(t *testing.T) {
	for _, test := range []struct {
		name string
		// length is 0 without the picture that tells it. Raw gaze is in frames too.
		pictures, maps, length, gaze int
		want                         string
	}{
		{"a higher rate", 3, 2, 2, 0, "images: ends at frame 3, but the video at frame 2"},
		{"a lower rate", 2, 3, 3, 0, "images: ends at frame 2, but the video at frame 3"},
		{"a lower rate, of unknown length", 2, 3, 0, 0, "ends at frame 2, but the annotation at frame 3"},
		{"a higher rate, of unknown length", 3, 2, 0, 0, "ends at frame 3, but the annotation at frame 2"},
		{"a lower rate beside raw gaze", 5, 0, 0, 90, "ends at frame 5, but the video at frame 60"},
		{"every frame beside raw gaze", 5, 0, 0, 38, ""},
		{"both cut short together", 2, 2, 739, 0, ""},
		{"some of the annotation", 3, 2, 3, 0, ""},
	} {
		folder := t.TempDir()
		b := fixture.NewBuilder(filepath.Join(folder, "DHF1K"), fixture.Size{})
		picture := b.Scene("a", 0).Map()
		for files, count := range map[string]int{"images": test.pictures, "maps": test.maps} {
			for position := range count {
				b.Picture(fmt.Sprintf("annotation/0001/%s/%04d.png", files, position+1), picture)
			}
		}
		if test.length > 0 {
			b.Picture(fmt.Sprintf("annotation/0001/%04d.png", test.length), picture)
		}
		if test.gaze > 0 {
			const sample = "%d\tSMP\t1\t9\t9\t700\t400\tFixation\n"
			b.Text("exportdata_train/P01/P01_Trail001.txt", fmt.Sprintf(sample+sample, 0, test.gaze*1e6/30-1))
		}
		_, _, err := sourcetest.Samples(t, sourcetest.List(t, folder, options)[0], source.Reading{Want: schema.ImageLayer})
		if (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: got %v, want %q", test.name, err, test.want)
		}
	}
}

func TestDamagedLogIsNamedWithItsLine(t *testing.T) {
	const start = "5\tSMP\t1\t9\t9\t700\t400\tFixation\n"
	for log, want := range map[string]string{
		start + "6\tSMP\t1\t9\t9\t70":                            "P01_Trail001.txt: line 2, column 7 (L POR Y [px]): the cell is empty",
		start + "4\tSMP\t1\t9\t9\t700\t400\tFixation":            "line 2: its time is before",
		start + "900000000000\tSMP\t1\t9\t9\t700\t400\tFixation": "line 2: its time is past the limit",
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "P01_Trail001.txt"), []byte(log), 0o644); err != nil {
			t.Fatal(err)
		}
		_, _, err := sourcetest.Samples(t, sourcetest.List(t, folder, options)[0], source.Reading{Want: schema.AllLayers})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// BenchmarkList detects and lists a tenth of the download's 1.2 million files, once they are scanned.
func BenchmarkList(b *testing.B) {
	files := fstest.MapFS{}
	for number := 1; number <= 70; number++ {
		for frame := 1; frame <= 580; frame++ {
			for _, pattern := range []string{"maps/%04d.png", "fixation/%04d.png", "fixation/maps/%04d.mat"} {
				files[fmt.Sprintf("annotation/%04d/"+pattern, number, frame)] = &fstest.MapFile{}
			}
		}
	}
	tree, adapter := formats.NewTree(files), dhf1k.Adapters()[0]
	if err := tree.Scan(b.Context()); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if listing, err := adapter.List(b.Context(), tree, adapter.Detect(tree), formats.ListOptions{}); err != nil || listing.Items.Len() != 70 {
			b.Fatal(err)
		}
	}
}
