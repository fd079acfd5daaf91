package audit_test

import (
	"fmt"
	"image"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/salpack/salpack/audit"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/ingest"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/testenv"
)

var (
	mirrored = study{sigma: 5, place: func(_ int, x, y float64) (float64, float64) { return studyWidth - 1 - x, y }}
	shifted  = study{sigma: 5, place: func(_ int, x, y float64) (float64, float64) { return x + 6, y - 3 }}
	early    = study{sigma: 5, source: func(frame int) int { return frame + 1 }}
	foreign  = study{sigma: 3, source: func(frame int) int { return frame + 50 }}
	blurry   = study{sigma: 9, header: "recipe: {kernel: flat-gaussian, sigma: 5px}"}
)

func TestMapsAreComparedWithTheirPoints(t *testing.T) {
	for name, c := range map[string]struct {
		study
		code, says string
	}{
		"sound": {study: study{sigma: 5, header: blurry.header}},
		"noisy": {study: study{sigma: 5, place: func(_ int, x, y float64) (float64, float64) {
			return x + 3*math.Sin(7*x+y), y + 3*math.Cos(x+5*y)
		}}},
		"mirrored": {mirrored, audit.FlippedMap, "mirrored left to right against their points, in 12 of 12 rows"},
		"one clip upside down": {study{sigma: 5, place: func(clip int, x, y float64) (float64, float64) {
			return x, []float64{y, y, studyHeight - 1 - y}[clip]
		}}, audit.FlippedMap, "upside down against their points, in 6 of 12 rows compared, such as study/clip2"},
		"shifted":     {shifted, audit.ShiftedMap, "6 px right and 3 px up"},
		"far shifted": {study{sigma: 3, place: func(_ int, x, y float64) (float64, float64) { return x - 18, y + 10 }}, audit.ShiftedMap, "18 px left and 10 px down"},
		"early":       {early, audit.FrameOffset, "1 frame later"},
		"late":        {study{sigma: 5, source: func(frame int) int { return frame - 2 }}, audit.FrameOffset, "2 frames earlier"},
		"foreign":     {foreign, audit.UnrelatedMap, "do not show their points"},
		"blurry":      {blurry, audit.WrongBlur, "σ 9px, but the dataset's recipe gives 5px"},
	} {
		t.Run(name, func(t *testing.T) {
			report := c.validate(t)
			found := withCode(report, c.code)
			if len(found) != len(report.Findings) || c.code != "" && (len(found) == 0 || !strings.Contains(found[0].Message, c.says)) {
				t.Errorf("want only %s with %q, got %+v", c.code, c.says, report.Findings)
			}
			if fit := report.Maps[0]; c.code != audit.UnrelatedMap && name != "noisy" && math.Abs(fit.Sigma.Value-c.sigma) > 0.03*c.sigma {
				t.Errorf("σ is %g, but %s fits", c.sigma, fit.Sigma)
			}
		})
	}
}

func TestAStoreShowsTheFaultsOfItsDownloadOnAnyNumberOfCores(t *testing.T) {
	folder, options := early.write(t)
	store := ingested(t, ingest.Options{Source: options}, folder)
	if report := validate(t, audit.Options{}, store); !report.OK || !strings.Contains(strings.Join(report.Unchecked, "\n"), "--deep") {
		t.Errorf("without --deep: %+v", report)
	}
	one := validate(t, audit.Options{Deep: true, Source: source.Options{Jobs: 1}}, store)
	if many := validate(t, audit.Options{Deep: true, Source: source.Options{Jobs: 7}}, store); !reflect.DeepEqual(one, many) {
		t.Errorf("one core gives %+v, and seven %+v", one, many)
	}
	if one.OK || len(withCode(one, audit.FrameOffset)) != 2 {
		t.Errorf("with --deep: %+v", one)
	}
}

// album writes stills of named scenes. A name that starts with "small" is at half size.
func album(t testing.TB, dataset string, scenes map[string]string) (string, source.Options) {
	b := fixture.NewBuilder(filepath.Join(t.TempDir(), dataset), fixture.Size{})
	for file, name := range scenes {
		scene := fixture.NewScene(name, 0, 320, 240)
		if strings.HasPrefix(filepath.Base(file), "small") {
			scene = fixture.NewScene(name, 0, 160, 120)
		}
		b.Picture(file+".jpg", scene.Picture())
		b.Picture(file+".png", scene.Mask())
	}
	testenv.Check(t, b.Err())
	return b.Path("."), layout("name: " + dataset + "\nimage: '{split}/{item}.jpg'\nmask: '{split}/{item}.png'\n")
}

func copies(t testing.TB) *audit.Report {
	folder, options := album(t, "own", map[string]string{
		"train/a": "lake", "train/b": "hill", "train/c": "moor", "train/again": "moor",
		"test/copy": "lake", "test/small": "hill", "test/fresh": "coast",
	})
	return validate(t, audit.Options{Source: options, Deep: true}, folder)
}

func TestDuplicatesBetweenSplits(t *testing.T) {
	report := copies(t)
	exact, near := withCode(report, audit.ExactDuplicate), withCode(report, audit.NearDuplicate)
	names := func(message, one, other string) bool {
		return strings.Contains(message, one) && strings.Contains(message, other)
	}
	if len(report.Findings) != 2 || len(exact) != 1 || !names(exact[0].Message, "own/a (train)", "own/copy (test)") ||
		len(near) != 1 || !names(near[0].Message, "own/b (train)", "own/small (test)") {
		t.Errorf("got %+v", report.Findings)
	}
}

func TestDuplicatesBetweenPaths(t *testing.T) {
	one, oneOptions := album(t, "one", map[string]string{"train/a": "lake", "train/b": "hill"})
	other, otherOptions := album(t, "other", map[string]string{"train/small": "hill", "train/c": "moor"})
	store := ingested(t, ingest.Options{Source: oneOptions}, one)
	report := validate(t, audit.Options{Deep: true}, store, ingested(t, ingest.Options{Source: otherOptions}, other))
	if len(report.Findings) != 1 || !strings.HasPrefix(report.Findings[0].Message, "other/small (train) looks the same") {
		t.Errorf("two stores give %+v", report.Findings)
	}
	if report := validate(t, audit.Options{Deep: true, Source: oneOptions}, store, one); len(report.Findings) != 0 || len(report.Checked) != 2 {
		t.Errorf("a store and its own download give %+v", report)
	}
}

// Longitude that counts from the middle in one file and from the edge in another is a common slip.
func TestASphereThatIsTurnedHalfWayIsShifted(t *testing.T) {
	b := fixture.NewBuilder(filepath.Join(t.TempDir(), "own"), fixture.Size{})
	const width, height, sigma = 256, 128, 6 * math.Pi / 180
	direction := func(x, y int) [3]float64 {
		longitude, polar := 2*math.Pi*(float64(x)+0.5)/width, math.Pi*(float64(y)+0.5)/height
		return [3]float64{math.Sin(polar) * math.Cos(longitude), math.Sin(polar) * math.Sin(longitude), math.Cos(polar)}
	}
	for item := range 3 {
		hits, turned := image.NewGray(image.Rect(0, 0, width, height)), image.NewGray(image.Rect(0, 0, width, height))
		for _, pixel := range looks(item, 0) {
			hits.Pix[pixel.Y*width+pixel.X] = 255
			centre := direction(pixel.X+width/2, pixel.Y)
			for index := range turned.Pix {
				at := direction(index%width, index/width)
				turned.Pix[index] += uint8(100 * math.Exp((at[0]*centre[0]+at[1]*centre[1]+at[2]*centre[2]-1)/(sigma*sigma)))
			}
		}
		b.Picture(fmt.Sprintf("points/%d.png", item), hits)
		b.Picture(fmt.Sprintf("maps/%d.png", item), turned)
	}
	options := layout("name: own\nprojection: equirectangular\nsaliency: maps/{item}.png\nfixation_map: points/{item}.png")
	report := validate(t, audit.Options{Source: options, Deep: true}, b.Path("."))
	if found := withCode(report, audit.ShiftedMap); len(found) != 1 || !strings.Contains(found[0].Message, "lie 180°") || !near(report.Maps[0].Sigma.Value, 6, 0.2) {
		t.Errorf("got %+v", report)
	}
}

func TestGeneratedDownloadsOfTheSphereHaveNoErrors(t *testing.T) {
	for _, name := range []string{"salient360-videos/download", "salient360-2017"} {
		if report := validate(t, audit.Options{Deep: true}, generate(t, name)); !report.OK || len(report.Maps) == 0 {
			t.Errorf("%s gives %+v", name, report)
		}
	}
}
