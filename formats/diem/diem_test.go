package diem_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/diem"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

var options = source.Options{Adapters: diem.Adapters()}

func TestRealGaze(t *testing.T) {
	type mean struct {
		frame, count int
		x, y         float64
	}
	dataset := sourcetest.List(t, testenv.Sample(t, "diem"), options)[0]
	items := slices.Collect(dataset.Items.Values())
	for index, want := range []struct {
		clip, observer                    string
		width, height                     float64
		frames, lines, bothFixating, kept int
		firstX, firstY                    float64
		means                             []mean
	}{
		{"50_people_brooklyn_1280x720", "diem2s1", 1280, 720, 3667, 58_672, 46_425, 46_402, 602.25, 350.75,
			[]mean{{1, 14, 644.479, 369.700}, {100, 15, 805.217, 291.983}, {1000, 13, 502.331, 351.754}}},
		{"arctic_bears_1066x710", "diem5s01", 1066, 710, 2785, 16_710, 12_764, 12_760, 533.65, 350.00,
			[]mean{{1, 6, 526.842, 381.000}, {100, 5, 557.300, 332.390}, {1000, 5, 534.070, 340.870}}},
	} {
		dataset.Items = formats.ItemsOf(items[index])
		rows, dropped, err := sourcetest.Samples(t, dataset, source.Reading{Want: schema.FixationsLayer})
		if err != nil || len(rows) != want.frames || rows[0].ID != "diem/"+want.clip+"/0001" {
			t.Fatalf("%s: %d rows, %v", want.clip, len(rows), err)
		}
		kept := 0
		for _, row := range rows {
			kept += len(row.Fixations)
		}
		got := []int{kept, int(dropped["fixations off the picture"]), int(dropped["gaze during a saccade, a blink or lost tracking"]), rows[0].Width}
		if counts := []int{want.kept, want.bothFixating - want.kept, want.lines - want.bothFixating, int(want.width)}; !slices.Equal(got, counts) {
			t.Errorf("%s: kept, off the picture, not fixating and width are %v, want %v", want.clip, got, counts)
		}
		check := func(points []schema.Point, m mean) {
			var x, y float64
			for _, point := range points {
				x, y = x+float64(point.X)*want.width/float64(m.count), y+float64(point.Y)*want.height/float64(m.count)
			}
			if len(points) != m.count || math.Hypot(x-m.x, y-m.y) > 0.002 {
				t.Errorf("%s: %d points around %.3f, %.3f; want %v", want.clip, len(points), x, y, m)
			}
		}
		for _, m := range want.means {
			check(rows[m.frame-1].Fixations, m)
		}
		check(slices.DeleteFunc(slices.Clone(rows[0].Fixations), func(p schema.Point) bool { return p.Observer != want.observer }), mean{1, 1, want.firstX, want.firstY})
	}
}

const fixating = "1\t640\t480\t700\t1\t640\t480\t700\t1\r\n"

func TestBothPackagingsTogether(t *testing.T) {
	folder := t.TempDir()
	b := fixture.NewBuilder(folder, fixture.Size{})
	b.Text("event_data/diem1s1.asc_1_a_96x64.txt", fixating)
	b.Text("event_data/diem1s1.asc_2_a_no_voices_96x64.txt", fixating)
	b.Picture("annotations/DIEM/a_96x64/maps/eyeMap_00001.jpg", b.Scene("a", 0).Map())
	b.Text("fold_lists/DIEM_list_test_fps.txt", "a_96x64 1 29.9997\n")
	var got []string
	for _, row := range sourcetest.Read(t, folder, options) {
		got = append(got, fmt.Sprint(row.ID, " ", row.Split, " ", row.Attributes[source.OriginAttribute]))
	}
	if want := []string{"diem/a_96x64/img_00001 test diem/a_96x64", "diem/a_no_voices_96x64/0001 unsplit diem/a_96x64"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestBadFrameNumbers(t *testing.T) {
	for frame, want := range map[string]string{"0": "line 2: frames count from 1", "99999999": "line 2: frame 99999999 is over the limit", "x": "line 2, column 1"} {
		folder := t.TempDir()
		b := fixture.NewBuilder(folder, fixture.Size{})
		b.Text("event_data/diem1s1.asc_1_a_96x64.txt", fixating+frame+fixating[1:])
		_, _, err := sourcetest.Samples(t, sourcetest.List(t, folder, options)[0], source.Reading{Want: schema.AllLayers})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
