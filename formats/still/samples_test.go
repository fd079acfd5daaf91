package still_test

import (
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/all"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

var (
	rendering  = source.Reading{Want: schema.AllLayers, Maps: source.Maps{Render: true}}
	pointsOnly = source.Reading{Want: schema.FixationsLayer | schema.GazeLayer}
)

func TestRealFoldersAreRecognised(t *testing.T) {
	for _, c := range []struct {
		folder, dataset string
		items           int
		key, want       string
	}{
		{"salicon", "salicon", 10, "COCO_train2014_000000123067", "train 640x480 image,saliency,fixations"},
		{"salicon-lsun2017", "salicon-2017", 1, "COCO_val2014_000000000192", "validation 640x480 image,saliency"},
		{"mit1003", "mit1003", 6, "i1000274881", "unsplit 683x1024 image,saliency"},
		{"mit1003", "mit1003", 6, "i1060622926", "unsplit 1024x506 image,saliency"},
		{"mit1003", "mit1003", 6, "i2201034412", "unsplit 1024x683 image,saliency,fixations"},
		{"mit300", "mit300", 1, "i210", "test 1024x675 image"},
		{"mit300-demo", "mit300", 1, "i210", "test 1024x675 image,saliency,fixations"},
		{"cat2000", "cat2000", 1, "Action/015", "train 1920x1080 image"},
		{"toronto", "toronto", 5, "36", "unsplit 681x511 image"},
		{"toronto-repack", "toronto", 3, "2", "unsplit 681x511 image,saliency,fixations"},
		{"emod", "emod", 1019, "9921", "unsplit 1024x768 saliency,fixations"},
		{"osie", "osie", 700, "1001", "unsplit 800x600 image,saliency,fixations,gaze"},
		{"osie", "osie", 700, "1700", "unsplit 800x600 saliency,fixations"},
	} {
		dataset := only(t, testenv.Sample(t, c.folder), c.dataset)
		row := rowsOf(t, dataset, everything, c.key)[c.key]
		if got := fmt.Sprintf("%s %dx%d %v", row.Split, row.Width, row.Height, row.Layers()); got != c.want || dataset.Items.Len() != c.items {
			t.Errorf("%s has %d items, and %s is %s; want %d and %s", c.folder, dataset.Items.Len(), c.key, got, c.items, c.want)
		}
	}
}

func allFixations(rows map[string]*schema.Sample) (points []schema.Point) {
	for _, row := range rows {
		points = append(points, row.Fixations...)
	}
	return points
}

func TestRealSALICON(t *testing.T) {
	dataset := only(t, testenv.Sample(t, "salicon"), "salicon")
	rows := rowsOf(t, dataset, pointsOnly)
	checkPoints(t, "all", allFixations(rows), 640, 480, summary{points: 73630, observers: 395, x: 301.1093 - 0.5, y: 235.1512 - 0.5})
	for i, id := range []int{123067, 123177, 123273, 123389, 123514, 123646, 123749, 123855, 123891, 123909} {
		checkPoints(t, fmt.Sprint(id), rows[fmt.Sprintf("COCO_train2014_%012d", id)].Fixations, 640, 480, summary{
			observers: []int{56, 67, 58, 57, 66, 64, 67, 60, 60, 55}[i],
			points:    []int{7189, 8478, 7519, 7083, 6954, 7954, 8105, 7570, 5929, 6849}[i],
			pixels:    []int{6909, 8078, 7198, 6731, 6537, 7648, 7666, 7218, 5098, 6582}[i],
		})
	}
	if origin := dataset.Items.At(0).Origin; origin != "coco/123067" {
		t.Errorf("the origin is %s", origin)
	}
	newer := rowsOf(t, only(t, testenv.Sample(t, "salicon-lsun2017"), "salicon-2017"), everything)["COCO_val2014_000000000192"]
	if sum := sourcetest.Sum(t, newer.Saliency); sum != 4151767 {
		t.Errorf("the published map sums to %d", sum)
	}
}

// A rendered map may be one level off. Beyond that, MIT's published maps have the noise of JPEG.
func TestRecipesReproducePublishedMaps(t *testing.T) {
	for _, c := range []struct {
		folder, dataset, key string
		fixations, worst     int
	}{
		{"mit1003", "mit1003", "i2201034412", 57, 4 + 1},
		{"mit300-demo", "mit300", "i210", 259, 3 + 1},
		{"toronto-repack", "toronto", "1", 111, 1},
		{"toronto-repack", "toronto", "2", 73, 1},
		{"toronto-repack", "toronto", "3", 93, 1},
	} {
		dataset := only(t, testenv.Sample(t, c.folder), c.dataset)
		published, rendered := rowsOf(t, dataset, everything, c.key)[c.key], rowsOf(t, dataset, rendering, c.key)[c.key]
		worst := sourcetest.Difference(t, published.Saliency, rendered.Saliency)
		t.Logf("%s %s is at most %d off", c.folder, c.key, worst)
		if len(published.Fixations) != c.fixations || worst > c.worst || rendered.SaliencySource != schema.Rendered {
			t.Errorf("%s %s: %d fixations, and a map that is %d off", c.folder, c.key, len(published.Fixations), worst)
		}
	}
}

func TestRealRepackKeepsItsMaps(t *testing.T) {
	rows := rowsOf(t, only(t, testenv.Sample(t, "toronto-repack"), "toronto"), everything)
	for key, want := range map[string]int{"1": 5_005_429, "2": 3_857_940, "3": 3_039_656} {
		if sum := sourcetest.Sum(t, rows[key].Saliency); sum != want {
			t.Errorf("map %s sums to %d, want %d", key, sum, want)
		}
	}
}

func TestRealEMOd(t *testing.T) {
	rows := rowsOf(t, only(t, testenv.Sample(t, "emod"), "emod"), pointsOnly)
	checkPoints(t, "all", allFixations(rows), 1024, 768, summary{points: 155113, x: 524.2665, y: 378.2081})
	for key, want := range map[string]summary{
		"0001": {observers: 16, points: 149, y: 379.0122, x: 451.0544, milliseconds: 38072},
		"0002": {observers: 16, points: 149, y: 428.2574, x: 577.2538, milliseconds: 37807},
		"0004": {observers: 15, points: 137, y: 414.2414, x: 551.3779, milliseconds: 34824},
	} {
		checkPoints(t, key, rows[key].Fixations, 1024, 768, want)
	}
	ratings := 0
	for _, row := range rows {
		ratings += len(row.Attributes["ratings"].(map[string]any))
	}
	if want := 1019*35 - 1413 - 2*321; ratings != want {
		t.Errorf("%d ratings, want %d", ratings, want)
	}
}

func TestRealOSIE(t *testing.T) {
	dataset := only(t, testenv.Sample(t, "osie"), "osie")
	rows := rowsOf(t, dataset, pointsOnly)
	checkPoints(t, "all", allFixations(rows), 800, 600, summary{points: 98321, observers: 15, x: 401.4660 - 0.5, y: 283.5829 - 0.5})
	for key, want := range map[string]summary{
		"1001": {points: 141, pixels: 141, x: 384.6660 - 0.5, y: 279.4915 - 0.5, milliseconds: 29925},
		"1002": {points: 140, pixels: 140, x: 372.8536 - 0.5, y: 331.1000 - 0.5, milliseconds: 30557},
		"1003": {points: 127, pixels: 127, x: 378.6457 - 0.5, y: 300.1811 - 0.5, milliseconds: 30214},
		"1004": {points: 139, pixels: 138, x: 388.0396 - 0.5, y: 216.3065 - 0.5, milliseconds: 30118},
	} {
		checkPoints(t, key, rows[key].Fixations, 800, 600, want)
	}
	for _, c := range []struct {
		key, source  string
		samples, ids int
	}{{"1001", "mouse_amt", 12642, 97}, {"1002", "mouse_amt", 14967, 120}, {"1001", "mouse_lab", 1533, 13}, {"1002", "mouse_lab", 1226, 12}} {
		var samples []schema.Point
		for _, point := range rows[c.key].Gaze {
			if point.Observer, _, _ = strings.Cut(point.Observer, "#"); strings.HasPrefix(point.Observer, c.source) {
				samples = append(samples, point)
			}
		}
		checkPoints(t, c.source+" of "+c.key, samples, 800, 600, summary{points: c.samples, observers: c.ids})
	}
	rendered := rowsOf(t, dataset, everything, "1001")["1001"].Saliency
	sum, levels := sourcetest.Sum(t, rendered), sourcetest.Decode(t, rendered).(*image.Gray)
	t.Logf("the map of 1001 sums to %d", sum)
	if sum < 9665244-2000 || sum > 9665244+2000 || levels.GrayAt(349, 112).Y != slices.Max(levels.Pix) {
		t.Errorf("the map of 1001 sums to %d, or peaks elsewhere", sum)
	}
}

func TestNoOtherRealFolderIsClaimed(t *testing.T) {
	tree := formats.NewTree(os.DirFS(testenv.Sample(t)))
	testenv.Check(t, tree.Scan(t.Context()))
	for _, adapter := range all.Adapters() {
		info := adapter.Info()
		if info.Family != schema.StillGaze {
			continue
		}
		for _, part := range adapter.Detect(tree) {
			if part.Certainty > formats.IfNamed && !strings.HasPrefix(part.Path, strings.TrimSuffix(info.Name, "-2017")) {
				t.Errorf("%s claims %s", info.Name, part.Path)
			}
		}
	}
}
