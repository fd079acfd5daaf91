package salient360_test

import (
	"encoding/binary"
	"image"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/convert"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/salient360"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

var options = source.Options{Adapters: salient360.Adapters()}

// realClips returns the frames of each real clip, with their points and no maps.
func realClips(t *testing.T) (*source.Dataset, map[string][]*schema.Sample) {
	dataset := sourcetest.List(t, testenv.Sample(t, "salient360"), options)[0]
	rows, _, err := sourcetest.Samples(t, dataset, source.Reading{Want: schema.FixationsLayer | schema.HeadLayer})
	if err != nil {
		t.Fatal(err)
	}
	clips := map[string][]*schema.Sample{}
	for _, row := range rows {
		clips[row.Item] = append(clips[row.Item], row)
	}
	return dataset, clips
}

func TestRealScanpaths(t *testing.T) {
	_, clips := realClips(t)
	for _, want := range []struct {
		clip               string
		frames             int
		rate               float64
		left, right        int // observers
		x, y, milliseconds float64
		lastFrame          int // of the first fixation of the left eye
	}{
		{"1_PortoRiverside", 500, 25, 55, 55, 0.490862, 0.532205, 316.029, 8},
		{"2_Diner", 600, 30, 56, 52, 0.996831, 0.514740, 95.981, 4},
		{"4_Ocean", 600, 30, 56, 55, 0.992553, 0.518332, 459.968, 14},
		{"5_Waterpark", 600, 30, 55, 56, 0.502121, 0.520005, 248.004, 8},
		{"8_Sofa", 480, 24, 56, 54, 0.991409, 0.491888, 64.009, 2},
		{"18_Bar", 501, 25, 55, 54, 0.964266, 0.523863, 323.954, 9},
	} {
		frames := clips[want.clip]
		if len(frames) != want.frames || frames[0].ID != "salient360-videos/"+want.clip+"/0001" || frames[1].Time.Value != 1/want.rate {
			t.Fatalf("%s has %d frames, from %s", want.clip, len(frames), frames[0].ID)
		}
		first := frames[0].Fixations[0]
		if math.Abs(float64(first.X)-want.x)+math.Abs(float64(first.Y)-want.y)+math.Abs(float64(first.Duration.Value)-want.milliseconds/1000) > 3e-6 {
			t.Errorf("%s begins with %+v", want.clip, first)
		}
		if !slices.Contains(frames[want.lastFrame-1].Fixations, first) || slices.Contains(frames[want.lastFrame].Fixations, first) {
			t.Errorf("the first fixation of %s does not end in frame %d", want.clip, want.lastFrame)
		}
		seen, people := map[string]bool{}, map[byte]int{}
		for _, frame := range frames {
			for _, point := range slices.Concat(frame.Fixations, frame.Head) {
				if !seen[point.Observer] {
					seen[point.Observer] = true
					people[point.Observer[0]]++
				}
			}
		}
		if people['L'] != want.left || people['R'] != want.right || people['H'] != 57 {
			t.Errorf("%s has %d, %d and %d observers", want.clip, people['L'], people['R'], people['H'])
		}
	}
}

func TestRealHeadsAndRightEyesAreKeptApart(t *testing.T) {
	_, clips := realClips(t)
	for clip, want := range map[string]struct{ headX, headY, rightX, rightY float64 }{
		"1_PortoRiverside": {0.446912, 0.542998, 0.495293, 0.541802}, "2_Diner": {0.001545, 0.521100, 0.007070, 0.513467},
		"4_Ocean": {0.001737, 0.534510, 0.000961, 0.516116}, "5_Waterpark": {0.469002, 0.494390, 0.503890, 0.493317},
		"8_Sofa": {0.006326, 0.526577, 0.010705, 0.527143}, "18_Bar": {0.944816, 0.528336, 0.970604, 0.522106},
	} {
		first := clips[clip][0]
		head, right := first.Head[0], first.Fixations[slices.IndexFunc(first.Fixations, func(p schema.Point) bool { return p.Observer[0] == 'R' })]
		if math.Hypot(float64(head.X)-want.headX, float64(head.Y)-want.headY)+math.Hypot(float64(right.X)-want.rightX, float64(right.Y)-want.rightY) > 3e-6 {
			t.Errorf("%s begins with %+v and %+v", clip, head, right)
		}
	}
}

func TestRealPointsLieOnTheShark(t *testing.T) {
	_, clips := realClips(t)
	frame, hits := clips["4_Ocean"][120], map[byte]int{}
	for _, point := range slices.Concat(frame.Fixations, frame.Head) {
		if point.X > 0.565 && point.X < 0.77 && point.Y > 0.35 && point.Y < 0.51 {
			hits[point.Observer[0]]++
		}
	}
	if hits['L'] != 18 || hits['H'] != 34 {
		t.Errorf("%d left eyes and %d heads are on the shark, want 18 and 34", hits['L'], hits['H'])
	}
}

func TestRealMapsFollowTheRecipe(t *testing.T) {
	dataset, clips := realClips(t)
	porto, ocean := clips["1_PortoRiverside"][75], clips["4_Ocean"][120]
	for index, want := range []struct {
		points    []schema.Point
		recipe    schema.Recipe
		count     int
		top       image.Point
		peak, sum float64
	}{
		{porto.Fixations, *dataset.Info.Recipe, 99, image.Pt(420, 131), 7.3574, 5148.73},
		{porto.Head, *dataset.Info.HeadRecipe, 59, image.Pt(437, 134), 3.6690, 9462.10},
		{ocean.Fixations, *dataset.Info.Recipe, 101, image.Pt(7, 220), 5.1936, 7176.37},
		{ocean.Head, *dataset.Info.HeadRecipe, 90, image.Pt(317, 113), 5.4600, 15535.16},
	} {
		want.recipe.Width, want.recipe.Height = 512, 256
		pixels, err := convert.RenderMap(want.recipe, want.points, image.Point{}, 16)
		if err != nil {
			t.Fatal(err)
		}
		top, sum := sourcetest.PeakAndSum(pixels)
		if len(want.points) != want.count || top != want.top || math.Abs(sum*want.peak/want.sum-1) > 2e-3 {
			t.Errorf("map %d has %d points, its peak at %v and a sum of %.2f", index, len(want.points), top, sum*want.peak)
		}
	}
}

func download(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	builder := fixture.NewBuilder(dir, fixture.Size{})
	for name, content := range files {
		builder.Text(name, content)
	}
	if err := builder.Err(); err != nil {
		t.Fatal(err)
	}
	return dir
}

// film returns maps of 4 by 2 with one pixel lit in each, or none for -1.
func film(lit ...int) string {
	values := make([]float32, 8*len(lit))
	for frame, pixel := range lit {
		if pixel >= 0 {
			values[8*frame+pixel] = 0.5
		}
	}
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

func TestPublishedMapsMeetTheirFrames(t *testing.T) {
	for name, maps := range map[string]map[string]string{
		"from frame 0":  {"HE/SalMaps/4_Ocean_4x2x2_32b.bin": film(1, 6)},
		"after a blank": {"HE/SalMaps/4_Ocean_4x2x3_32b.bin": film(-1, 1, 6)},
	} {
		var peaks []image.Point
		for _, row := range sourcetest.Read(t, download(t, maps), options) {
			top, _ := sourcetest.PeakAndSum(sourcetest.Decode(t, row.Saliency))
			peaks = append(peaks, top)
		}
		if !slices.Equal(peaks, []image.Point{{1, 0}, {2, 1}}) {
			t.Errorf("%s: the peaks are %v", name, peaks)
		}
	}
}

func TestMapsBeyondFourGigabytes(t *testing.T) {
	const name, frameBytes = "HE/SalMaps/4_Ocean_2048x1024x600_32b.bin", 2048 * 1024 * 4
	dir := download(t, map[string]string{name: ""})
	file, err := os.OpenFile(dir+"/"+name, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteAt([]byte(film(7)), 600*frameBytes-32); err != nil { // the rest is a hole
		t.Fatal(err)
	}
	rows, _, err := sourcetest.Samples(t, sourcetest.List(t, dir, options)[0],
		source.Reading{Want: schema.SaliencyLayer, Frames: func(position int) bool { return position >= 598 }})
	if err != nil || len(rows) != 1 {
		t.Fatalf("got %d rows and %v", len(rows), err)
	}
	if top, _ := sourcetest.PeakAndSum(sourcetest.Decode(t, rows[0].Saliency)); top != image.Pt(2047, 1023) {
		t.Errorf("the peak is at %v", top)
	}
}

func TestAFixationOffThePictureCountsOnce(t *testing.T) {
	dir := download(t, map[string]string{"HE/Scanpaths/L/4_Ocean_fixations.csv": "0,.5,.5,0,100,1,3\n1,.5,1.5,100,200,4,9\n"})
	rows, dropped, err := sourcetest.Samples(t, sourcetest.List(t, dir, options)[0], source.Reading{Want: schema.FixationsLayer})
	if err != nil || len(rows) != 9 || dropped["fixations off the picture"] != 1 {
		t.Errorf("got %d rows, %v and %v", len(rows), dropped, err)
	}
}

func TestChallengeWithoutPictures(t *testing.T) {
	dir := download(t, map[string]string{
		"HeadEyeSalMaps/SHE_29.bin": film(5), "Scanpaths/SP29.txt": "1,59.5,1,1\n2,0.75,4,2\n1,10,2,2\n", "Scanpaths/SP31.txt": "1,0,1,1\n",
	})
	want := []schema.Point{
		{Observer: "E01", X: 0.125, Y: 0.25, Start: schema.Some[float32](0)},
		{Observer: "E01", X: 0.875, Y: 0.75, Start: schema.Some[float32](1.25)},
		{Observer: "E02", X: 0.375, Y: 0.75, Start: schema.Some[float32](0)},
	}
	if rows := sourcetest.Read(t, dir, options); len(rows) != 1 || rows[0].Width != 4 || !slices.Equal(rows[0].Fixations, want) {
		t.Errorf("got %d rows, the first %+v", len(rows), rows[0])
	}
	if warnings := sourcetest.List(t, dir, options)[0].Warnings(path.Base); !slices.ContainsFunc(warnings, func(w schema.Finding) bool {
		return w.Code == formats.UnpairedFile && strings.HasSuffix(w.Path, "SP31.txt")
	}) {
		t.Errorf("nothing says that SP31.txt is left out: %v", warnings)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	for name, test := range map[string]struct{ content, code string }{
		"H/SalMaps/4_Ocean_4x2x3_32b.bin":           {film(1, 2), fault.Truncated},
		"H/SalMaps/4_Ocean_200000x200000x1_32b.bin": {film(1), fault.OverLimit},
		"H/SalMaps/Hsalmap_1_4x1_32b.bin":           {film(1), fault.SizeMismatch},
		"HeadSalMaps/SH2.bin":                       {film(1, 2, 3), fault.SizeMismatch},
		"H/Scanpaths/4_Ocean_fixations.csv":         {"0,.5,.5,0,200,1,2000000000\n", fault.OverLimit},
		"H/Scanpaths/2_Diner_fixations.csv":         {"0,.5,.5,0,200,1,5\n1,.5,.5,200,200,9,5\n", fault.BadRow},
		"H/Scanpaths/Hscanpath_1.txt":               {"Idx, longitude, latitude, start timestamp\n", fault.Truncated},
	} {
		dataset := sourcetest.List(t, download(t, map[string]string{name: test.content}), options)[0]
		_, _, err := sourcetest.Samples(t, dataset, source.Reading{Want: schema.AllLayers})
		if err == nil || fault.Describe(err).Code != test.code || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v, want code %s", name, err, test.code)
		}
	}
}
