package eval

import (
	"image"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/salpack/salpack/eval/gaze"
	"github.com/salpack/salpack/eval/prior"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/catalog"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

// ramp is a prediction that has nothing to do with the truth but its size.
func ramp(t testing.TB, layer schema.Layers) func(*schema.Sample) image.Image {
	return func(sample *schema.Sample) image.Image {
		if !sample.Layers().Has(layer) {
			return nil
		}
		size := testenv.Must(source.Size(*sample.Picture(layer)))
		grey := image.NewGray(image.Rectangle{Max: size})
		for i := range grey.Pix {
			grey.Pix[i] = uint8(1 + 170*(i%size.X)/size.X + 80*(i/size.X)/size.Y)
		}
		return grey
	}
}

func TestEveryGazeProtocolKnowsAPerfectPrediction(t *testing.T) {
	for name, protocol := range map[string]string{
		"cat2000": "mit", "osie": "mit", "dhf1k": "dhf1k", "avad": "stavis", "salient360-images": "salient360", "wild360": "wild360", "svr": "mit",
	} {
		t.Run(name, func(t *testing.T) {
			download := catalog.Generate(t, name, fixture.Size{Items: 3, Frames: 3})
			report := evaluate(t, download, predict(t, download, perfect(t, schema.SaliencyLayer)), Options{})
			if expect(t, report.Scores, map[string]Score{"cc": 1, "sim": 1}, 1e-3); report.Protocol != protocol || !(report.Scores["auc_judd"] > 0.85) {
				t.Errorf("the report is %+v", report)
			}
		})
	}
}

func TestShuffledAUCTakesTheProtocolsNegatives(t *testing.T) {
	download := catalog.Generate(t, "dhf1k", fixture.Size{Items: 3, Frames: 3})
	draw := ramp(t, schema.SaliencyLayer)
	predictions := predict(t, download, draw)
	rows := slices.DeleteFunc(sourcetest.Read(t, download, source.Options{}), func(s *schema.Sample) bool { return s.Saliency == nil })
	pixelsOf := func(row *schema.Sample) (places []int32) {
		size := testenv.Must(source.Size(row.Saliency))
		for _, point := range row.Fixations {
			x, y := point.Pixel(size.X, size.Y)
			places = append(places, int32(y*size.X+x))
		}
		return places
	}
	for protocol, takes := range map[string]func(row, other *schema.Sample) bool{
		"mit":       func(row, other *schema.Sample) bool { return row != other },
		"tuebingen": func(row, other *schema.Sample) bool { return row != other },
		"dhf1k":     func(_, _ *schema.Sample) bool { return true },
		"stavis":    func(row, other *schema.Sample) bool { return row.Item == other.Item },
	} {
		var want Score
		for _, row := range rows {
			var negatives []int32
			for _, other := range rows {
				if takes(row, other) {
					negatives = append(negatives, pixelsOf(other)...)
				}
			}
			if protocol == "stavis" {
				slices.Sort(negatives)
				negatives = slices.DeleteFunc(slices.Compact(negatives), func(place int32) bool { return slices.Contains(pixelsOf(row), place) })
			}
			m := gaze.Map{Plane: testenv.Must(planeOf(&schema.Picture{Pixels: draw(row)}))}
			fixated, others := m.Sample(gaze.Pixels{Places: pixelsOf(row)}), m.Sample(gaze.Pixels{Places: negatives})
			if protocol == "tuebingen" {
				want += Score(gaze.AUCRank(fixated, others))
			} else {
				want += Score(gaze.AUCStepped(m.All(), fixated, others, 10))
			}
		}
		report := evaluate(t, download, predictions, Options{Rules: Rules{Protocol: protocol, Metrics: []string{"sauc"}, Average: ByFrame}})
		expect(t, report.Scores, map[string]Score{"sauc": want / Score(len(rows))}, 1e-12)
	}
}

func TestLatitudeWeightsAgreeWithTheirFormulas(t *testing.T) {
	download, draw := catalog.Generate(t, "salient360-images", fixture.Size{Items: 1}), ramp(t, schema.HeadSaliencyLayer)
	report := evaluate(t, download, predict(t, download, draw), Options{Source: source.Options{Limit: 1}, Rules: Rules{Target: Head, Metrics: []string{"cc", "kl"}}})
	row := sourcetest.Read(t, download, source.Options{})[0]
	p, q := testenv.Must(planeOf(&schema.Picture{Pixels: draw(row)})), testenv.Must(planeOf(row.HeadSaliency))
	sum := func(of func(p, q float64) float64) (sum float64) {
		for y := range p.Height {
			weight := math.Sin(math.Pi * float64(y) / float64(p.Height-1))
			for i := y * p.Width; i < (y+1)*p.Width; i++ {
				sum += weight * of(p.At(i), q.At(i))
			}
		}
		return sum
	}
	area, massP, massQ := sum(func(_, _ float64) float64 { return 1 }), sum(func(p, _ float64) float64 { return p }), sum(func(_, q float64) float64 { return q })
	cc := (sum(func(p, q float64) float64 { return p * q }) - massP*massQ/area) /
		math.Sqrt((sum(func(p, _ float64) float64 { return p * p })-massP*massP/area)*(sum(func(_, q float64) float64 { return q * q })-massQ*massQ/area))
	kl := sum(func(p, q float64) float64 { return q / massQ * math.Log(max(q, 1e-300)/massQ/(p/massP)) })
	expect(t, report.Scores, map[string]Score{"cc": Score(cc), "kl": Score(kl)}, 1e-4)
}

func TestInformationGainOverItselfIsZero(t *testing.T) {
	download := catalog.Generate(t, "salicon", fixture.Size{})
	options := only("ig")
	options.Baselines = predict(t, download, ramp(t, schema.SaliencyLayer))
	expect(t, evaluate(t, download, options.Baselines, options).Scores, map[string]Score{"ig": 0}, 1e-9)
}

// The values come from a separate NumPy implementation, for OSIE's first picture.
func TestKnownHumanRows(t *testing.T) {
	download, first := testenv.Sample(t, "osie"), source.Options{Limit: 1}
	centre := prior.Gaussian(image.Pt(800, 600), false)
	folder := filepath.Dir(write(t, filepath.Join(t.TempDir(), "1001.npy"), npyFile(800, 600, centre.Values)))
	for protocol, want := range map[string][]map[string]Score{
		"mit":       {{"nss": 0.910393}, {"nss": 1.414340}, {"nss": 2.218684}, {"nss": 2.966}},
		"tuebingen": {{"auc_judd": 0.737972}, {"auc_judd": 0.787549}, {"auc_judd": 0.887232}},
	} {
		options := Options{Source: first, Rules: Rules{Protocol: protocol}, Humans: []Human{OneHuman, LeaveOneOut, InfiniteHumans}[:len(want)-1]}
		for key := range want[0] {
			options.Metrics = []string{key}
		}
		for index, result := range evaluate(t, download, folder, options).Results {
			expect(t, result.Scores, want[index], []float64{1e-6, 1e-6, 1e-6, 1e-3}[index])
		}
	}
	options := Options{Source: first, Rules: Rules{Protocol: "tuebingen", Metrics: []string{"auc_zhao"}}}
	expect(t, evaluate(t, download, folder, options).Scores, map[string]Score{"auc_zhao": 0.5 + 0.237972/(2*0.387232)}, 1e-5)
}

func TestSpecialCasesAreCounted(t *testing.T) {
	download, rows := catalog.Generate(t, "osie", fixture.Size{Items: 3}), 0
	report := evaluate(t, download, predict(t, download, func(sample *schema.Sample) image.Image {
		if rows++; rows == 1 {
			return image.NewGray(image.Rect(0, 0, 9, 7))
		}
		return picture.RGBA(sourcetest.Decode(t, sample.Saliency))
	}), only("cc", "auc_judd"))
	want := schema.Tally{constantNote: 1, "predictions of another size, resized with MATLAB's bicubic filter": 1}
	if result := report.Results[0]; !maps.Equal(result.Notes, want) || !maps.Equal(result.Undefined, schema.Tally{"cc": 1}) {
		t.Errorf("the result is %+v", result)
	}
	expect(t, report.Scores, map[string]Score{"cc": 1}, 1e-12)
}

func TestABlankBaselineGivesNoInformationGain(t *testing.T) {
	download, options := catalog.Generate(t, "osie", fixture.Size{Items: 1}), only("ig")
	options.Baselines = predict(t, download, func(*schema.Sample) image.Image { return image.NewGray(image.Rect(0, 0, 9, 7)) })
	if gain := evaluate(t, download, predict(t, download, ramp(t, schema.SaliencyLayer)), options).Scores["ig"]; gain.Defined() {
		t.Errorf("the gain is %v", gain)
	}
}
