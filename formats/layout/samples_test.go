package layout_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

// readSample does not show the folder's own name, so the files alone must tell the dataset.
func readSample(t *testing.T, folder string) (found, []*schema.Sample) {
	t.Helper()
	return readAll(t, os.DirFS(testenv.Sample(t, folder)), "")
}

func TestRealFiles(t *testing.T) {
	for _, sample := range []struct {
		folder, dataset, split, firstID string
		items, rows, masks              int
	}{
		{"cosal2015", "cosal2015", "unsplit", "apple/apple_001", 6, 6, 6},
		{"davis2016", "davis2016", "validation", "blackswan/00000", 2, 6, 6},
		{"davis2016-mga", "davis2016", "validation", "blackswan/00000", 1, 1, 1},
		{"davis2016-davsod-repack", "davis2016", "validation", "blackswan/blackswan_00000", 1, 3, 3},
		{"davis2017", "davis2017", "train", "bear/00000", 2, 4, 4},
		{"fbms-59", "fbms", "test", "cars1/cars1_01", 1, 2, 1},
		{"segtrack-v2", "segtrack-v2", "unsplit", "bmx/bmx_06668", 1, 3, 3},
		{"visal", "visal", "unsplit", "aeroplane/aeroplane_frame0001", 6, 14, 7},
		{"wallflower", "wallflower", "unsplit", "WavingTrees/b00246", 1, 3, 1},
		{"icoseg", "icoseg", "unsplit", "012 Stonehenge-Salisbury Cathedral and Stonehenge-Sou'wester/2252889275_f32652384e", 12, 12, 11},
		{"msrc", "msrc", "", "2_1_s", 4, 4, 2},
		{"rgbd-cosal150", "rgbd-cosal150", "unsplit", "airplane/000034_left", 3, 3, 0},
		{"image-pair", "image-pair", "unsplit", "cdboara1", 2, 2, 0},
	} {
		t.Run(sample.folder, func(t *testing.T) {
			dataset, rows := readSample(t, sample.folder)
			if name := dataset.adapter.Info().Name; name != sample.dataset || dataset.Items.Len() != sample.items || len(rows) != sample.rows || rows[0].ID != sample.firstID {
				t.Fatalf("%s with %d items and %d rows from %s", name, dataset.Items.Len(), len(rows), rows[0].ID)
			}
			masks := map[string]*schema.Picture{}
			for _, row := range rows {
				if row.Image == nil || sample.split != "" && row.Split != sample.split {
					t.Errorf("%s is in %s with %v", row.ID, row.Split, row.Layers())
				}
				if row.Mask != nil {
					masks[row.Mask.Path] = row.Mask
				}
			}
			if len(masks) != sample.masks {
				t.Errorf("%d masks, want %d", len(masks), sample.masks)
			}
			checkForeground(t, sample.folder, masks)
		})
	}
}

// maskRow fits a line of a sample's SOURCE.md: path, encoding, and the pixels above 0, above 127 and at 255.
var maskRow = regexp.MustCompile("(?m)^\\| `(.+)` \\| (.+?) \\|.* (\\d+) \\| (\\d+) \\| (\\d+) \\|$")

func checkForeground(t *testing.T, folder string, masks map[string]*schema.Picture) {
	rows := maskRow.FindAllStringSubmatch(string(must(os.ReadFile(filepath.Join(testenv.Sample(t, folder), "SOURCE.md")))(t)), -1)
	if len(rows) != len(masks) && folder != "msrc" {
		t.Fatalf("%d masks are described, and %d read", len(rows), len(masks))
	}
	for _, row := range rows {
		want := must(strconv.Atoi(row[4]))(t)
		if strings.Contains(row[2], "palette") {
			want = must(strconv.Atoi(row[3]))(t) - must(strconv.Atoi(row[5]))(t)
		}
		if mask := masks[row[1]]; count(mask, 255) != want || count(mask, 0) != len(pixelsOf(mask))-want {
			t.Errorf("%s marks %d pixels, want %d", row[1], count(mask, 255), want)
		}
	}
}

func rowOf(t *testing.T, rows []*schema.Sample, id string) *schema.Sample {
	t.Helper()
	index := slices.IndexFunc(rows, func(row *schema.Sample) bool { return row.ID == id })
	if index < 0 {
		t.Fatalf("no row is %s", id)
	}
	return rows[index]
}

func TestRealInstances(t *testing.T) {
	for _, sample := range []struct {
		folder, id string
		pixels     map[uint8]int
	}{
		{"davis2017", "tennis/00000", map[uint8]int{1: 17015, 2: 362, 255: 225}},
		{"fbms-59", "cars1/cars1_01", map[uint8]int{1: 2830, 2: 53117, 255: 0}},
		{"segtrack-v2", "bmx/bmx_06668", map[uint8]int{1: 0, 2: 2446}},
		{"msrc", "2_1_s", map[uint8]int{1: 25532, 255: 5204}},
		{"msrc", "7_9_s", map[uint8]int{1: 26715, 255: 5342}},
	} {
		_, rows := readSample(t, sample.folder)
		row, objects := rowOf(t, rows, sample.id), 0
		for id, want := range sample.pixels {
			if got := count(row.Instances, id); got != want {
				t.Errorf("%s has %d pixels of %d, want %d", sample.id, got, id, want)
			}
			if id != 255 {
				objects += want
			}
		}
		if got := count(row.Mask, 255); got != objects {
			t.Errorf("the mask of %s marks %d pixels, want %d", sample.id, got, objects)
		}
	}
}

func TestRealNamesAndPositions(t *testing.T) {
	_, rows := readSample(t, "visal")
	if row := rowOf(t, rows, "horse/horse2_frame0001"); row.Mask.Path != "GroundTruth/horse2_frame0001.bmp" {
		t.Errorf("horse has the mask %s", row.Mask.Path)
	}
	_, rows = readSample(t, "wallflower")
	if row := rowOf(t, rows, "WavingTrees/b00247"); row.Mask == nil || row.Frame.Value != 247 {
		t.Errorf("frame %d has %v", row.Frame.Value, row.Layers())
	}
	_, rows = readSample(t, "image-pair")
	if rows[0].Group != "cdboara" || rows[1].Group != "cdboara" {
		t.Errorf("groups %s and %s", rows[0].Group, rows[1].Group)
	}
	_, rows = readSample(t, "rgbd-cosal150")
	if depth := must(picture.Inspect(rows[1].Depth.Bytes))(t); !depth.Grey || depth.Width != 588 || depth.Height != 434 {
		t.Errorf("depth %+v", depth)
	}
	_, rows = readSample(t, "msrc")
	for _, row := range rows {
		list := map[string]string{"train": "Train", "validation": "Validation", "test": "Test"}[row.Split]
		names := strings.Fields(string(must(os.ReadFile(testenv.Sample(t, "msrc", "TextonBoostSplits", list+".txt")))(t)))
		if !slices.Contains(names, row.ID+".bmp") || !strings.HasPrefix(row.ID, row.Group+"_") {
			t.Errorf("%s is in split %s and group %s", row.ID, row.Split, row.Group)
		}
	}
}

func TestRealFileLists(t *testing.T) {
	for _, sample := range []struct {
		list, dataset, split string
		items, rows          int
	}{
		{"davsod/listings/DAVSOD_test.txt", "davsod", "test_easy", 35, 5332},
		{"davsod/listings/FBMS_test.txt", "fbms", "test", 30, 7306},
		{"davsod/listings/MCL_test.txt", "mcl", "unsplit", 9, 3689},
		{"davsod/listings/SegTrack-V1_test.txt", "segtrack-v1", "unsplit", 5, 202},
		{"davsod/listings/SegTrack-V2_test.txt", "segtrack-v2", "unsplit", 13, 1025},
		{"davsod/listings/UVSD_test.txt", "uvsd", "unsplit", 18, 3262},
		{"davsod/listings/ViSal_test.txt", "visal", "unsplit", 17, 963},
		{"visal/listing.txt", "visal", "unsplit", 11, 593},
		{"icoseg/listing.txt", "icoseg", "unsplit", 449, 449},
	} {
		t.Run(sample.list, func(t *testing.T) {
			var paths []string
			for line := range strings.Lines(string(must(os.ReadFile(testenv.Sample(t, sample.list)))(t))) {
				paths = append(paths, strings.TrimPrefix(strings.TrimSuffix(strings.TrimSpace(line), " 0"), "./"))
			}
			dataset, rows := must(list(t, filesAt(paths...), ""))(t), 0
			for item := range dataset.Items.Values() {
				if rows += max(item.Frames, 1); item.Split != sample.split {
					t.Errorf("%s is in %s", item.Key, item.Split)
				}
			}
			if name := dataset.adapter.Info().Name; name != sample.dataset || dataset.Items.Len() != sample.items || rows != sample.rows || dataset.Warnings != nil {
				t.Errorf("%s with %d items, %d rows and warnings %v", name, dataset.Items.Len(), rows, dataset.Warnings)
			}
		})
	}
}
