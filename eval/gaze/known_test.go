package gaze

import (
	"image"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/eval/plane"
	"github.com/salpack/salpack/eval/prior"
	"github.com/salpack/salpack/internal/matfile"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/testenv"
)

// A known case has scores from the MIT benchmark's functions under Octave, from pysaliency, and for EMD from a linear program.
type known struct {
	prediction, truth, baseline plane.Plane
	fixated, others             Pixels
	emd                         func(prediction, truth plane.Plane) float64
}

var mit, tuebingen = Conventions{}, Conventions{PopulationDeviation: true, Densities: true}

// The columns are the cases A, B, C, D and T.
var knownScores = map[string][5]float64{
	"Judd, ties unhandled": {0.872949, 0.277508, 0.478105, 0.908835, 0.851852},
	"Judd":                 {0.874013, 0.579590, 0.619585, 0.939705, 0.851852},
	"rank":                 {0.872767, 0.579494, 0.618782, 0.938610, 0.722222},
	"Borji":                {0.867966, 0.583400, 0.516012, 0.836708, 0.722222},
	"shuffled":             {0.699485, 0.568279, 0.310569, 0.355674, 0.777778},
	"shuffled rank":        {0.693728, 0.588024, 0.304902, 0.345394, 0.777778},
	"NSS":                  {2.042579, 1.381819, 0.058845, 3.798038, 0.921285},
	"NSS by N":             {2.042581, 1.381820, 0.058845, 3.798046, 0.962250},
	"CC":                   {0.506401, 0.312970, 0.032458, 0.492747, 0.827996},
	"SIM":                  {0.318535, 0.211375, 0.214713, 0.362975, 0.773333},
	"SIM unstretched":      {0.318535, 0.211375, 0.214713, 0.362975, 0.708571},
	"KL":                   {1.452756, 17.421482, 11.729543, 3.657354, 0.283723},
	"IG":                   {0.093760, -23.159998, -14.791009, -0.354885, -0.516916},
	"EMD":                  {6.0940, 3.8938, 3.5072, 0.8530, 0.3919},
}

func (k known) scores() map[string]float64 {
	predicted, baseline := &Map{Plane: k.prediction}, &Map{Plane: k.baseline}
	all, fixated, others := predicted.All(), predicted.Sample(k.fixated), predicted.Sample(k.others)
	pair := Join(predicted, &Map{Plane: k.truth})
	return map[string]float64{
		"Judd, ties unhandled": juddWithoutTies(predicted, k.fixated), "Judd": AUCJudd(all, fixated), "rank": AUCRank(fixated, all),
		"Borji": AUCStepped(all, fixated, all, 10), "shuffled": AUCStepped(all, fixated, others, 10), "shuffled rank": AUCRank(fixated, others),
		"NSS": mit.NSS(all, fixated), "NSS by N": tuebingen.NSS(all, fixated), "CC": mit.CC(pair),
		"SIM": mit.SIM(pair), "SIM unstretched": tuebingen.SIM(pair), "KL": mit.KL(pair), "EMD": k.emd(k.prediction, k.truth),
		"IG": mit.LogLikelihood(all, fixated) - mit.LogLikelihood(baseline.All(), baseline.Sample(k.fixated)),
	}
}

// juddWithoutTies is MIT's own formula, which salpack does not use because it needs noise to be right.
func juddWithoutTies(m *Map, fixated Pixels) float64 {
	var thresholds, hits []float64
	for i, place := range fixated.Places {
		thresholds, hits = append(thresholds, m.At(int(place))), append(hits, float64(len(fixated.Places)-i))
	}
	slices.Sort(thresholds)
	alarms := m.All().atLeast(thresholds)
	for i := range alarms {
		alarms[i] -= hits[i]
	}
	return area(hits, alarms, hits[0], m.All().size()-hits[0])
}

// check scores a case both from its joint histogram and pixel by pixel.
func (k known) check(t *testing.T, column int) {
	floats := k
	floats.prediction = k.prediction.ScaleRows(slices.Repeat([]float64{1}, k.prediction.Height))
	for _, scores := range []map[string]float64{k.scores(), floats.scores()} {
		for name, want := range knownScores {
			tolerance := 1e-6
			if name == "EMD" {
				tolerance = 1e-3
			}
			if !(math.Abs(scores[name]-want[column]) <= tolerance) {
				t.Errorf("%s is %.7f, not %v", name, scores[name], want[column])
			}
		}
	}
}

func small(levels ...uint8) plane.Plane { return plane.Plane{Width: 4, Height: 3, Bytes: levels} }

func TestASmallKnownCase(t *testing.T) {
	known{
		small(1, 2, 3, 2, 2, 9, 7, 3, 1, 4, 7, 1), small(0, 4, 1, 0, 1, 8, 6, 1, 0, 2, 2, 0), small(1, 2, 2, 1, 2, 4, 4, 2, 1, 2, 2, 1),
		Pixels{Places: []int32{1, 5, 6}}, Pixels{Places: []int32{4, 8, 10}},
		func(a, b plane.Plane) float64 {
			return moverDistance(a.ScaleRows([]float64{1, 1, 1}), b.ScaleRows([]float64{1, 1, 1}))
		},
	}.check(t, 4)
}

func readMap(t *testing.T, path string) plane.Plane {
	if strings.HasSuffix(path, ".jpg") && picture.Codec() != "libjpeg-turbo" {
		testenv.Missing(t, "these scores are of JPEG files as libjpeg-turbo decodes them")
	}
	return plane.OfLevels(testenv.Must(picture.DecodeGray(testenv.Must(os.ReadFile(testenv.Sample(t, path))))))
}

// readPixels keeps those that lie within a picture of the given size.
func readPixels(t *testing.T, path string, size image.Point) (pixels Pixels) {
	data := testenv.Must(os.ReadFile(testenv.Sample(t, path)))
	var points []image.Point
	if strings.HasSuffix(path, ".mat") {
		points = testenv.Must(testenv.Must(matfile.Read(data)).Only().Nonzero())
	} else {
		points, _, _ = picture.NonZero(data, 127)
	}
	for _, p := range points {
		if p.In(image.Rectangle{Max: size}) {
			pixels.Places = append(pixels.Places, int32(p.Y*size.X+p.X))
		}
	}
	return pixels
}

const (
	demoFixations, demoMap, demoOthers = "mit300-demo/FIXATIONLOCS/i210.mat", "mit300-demo/FIXATIONMAPS/i210.jpg", "mit1003/ALLFIXATIONMAPS/i2201034412_fixPts.jpg"
	toronto, dhf1k                     = "toronto-repack/", "dhf1k/annotation/0601/"
)

func TestKnownCasesOfRealFiles(t *testing.T) {
	for column, c := range []struct {
		prediction, fixations, truth, others string
		// noisy is the range of 20 runs of MIT's AUC-Judd.
		noisy [2]float64
	}{
		{"mit300-demo/MODELS/Judd_i210.jpg", demoFixations, demoMap, demoOthers, [2]float64{0.8745, 0.8747}},
		{"mit300-demo/MODELS/ittikoch_i210.jpg", demoFixations, demoMap, demoOthers, [2]float64{0.571, 0.601}},
		{toronto + "dmaps/test/2.png", toronto + "bmaps/test/1.png", toronto + "dmaps/test/1.png", toronto + "bmaps/test/3.png", [2]float64{0.608, 0.649}},
		{dhf1k + "maps/0001.png", dhf1k + "fixation/0020.png", dhf1k + "maps/0020.png", dhf1k + "fixation/0010.png", [2]float64{0.935, 0.954}},
	} {
		t.Run(string(rune('A'+column)), func(t *testing.T) {
			truth := readMap(t, c.truth)
			size := truth.Size()
			k := known{readMap(t, c.prediction), truth, prior.Gaussian(size, false), readPixels(t, c.fixations, size), readPixels(t, c.others, size), EMD}
			k.check(t, column)

			const runs = 5
			noisy, random, mean := Map{Plane: plane.New(size.X, size.Y)}, rand.New(rand.NewPCG(1, 1)), 0.0
			for range runs {
				for i := range noisy.Values {
					noisy.Values[i] = k.prediction.At(i) + 1e-7*random.Float64()
				}
				mean += AUCJudd(noisy.All(), noisy.Sample(k.fixated)) / runs
			}
			if rounded := math.Round(mean*1e4) / 1e4; rounded < c.noisy[0] || rounded > c.noisy[1] {
				t.Errorf("with noise AUC-Judd is %v, outside %v", mean, c.noisy)
			}
		})
	}
}

func TestAnEnlargedPrediction(t *testing.T) {
	truth := &Map{Plane: readMap(t, demoMap)}
	enlarged := &Map{Plane: plane.MATLABBicubic.Resize(readMap(t, "mit300-demo/FIXATIONHISTOGRAM/i210.jpg"), truth.Size())}
	nss, cc := mit.NSS(enlarged.All(), enlarged.Sample(readPixels(t, demoFixations, truth.Size()))), mit.CC(Join(enlarged, truth))
	if least := slices.Min(enlarged.Values); !(math.Abs(nss-1.506563) < 1e-6 && math.Abs(cc-0.422394) < 1e-6 && math.Abs(least+0.2275) < 1e-4) {
		t.Errorf("NSS %v, CC %v, least value %v", nss, cc, least)
	}
}

func TestConstantPredictionsFollowTheConventions(t *testing.T) {
	nan, truth := math.NaN(), small(0, 0, 0, 0, 0, 6, 6, 0, 0, 0, 0, 0)
	for _, c := range []struct {
		Conventions
		level uint8
		want  [5]float64 // CC, NSS, SIM, KL, AUC-Judd
	}{
		{mit, 7, [5]float64{nan, nan, nan, math.Log(6), 0.5}},
		{mit, 0, [5]float64{nan, nan, 0, 51 * math.Ln2, 0.5}},
		{tuebingen, 0, [5]float64{0, 0, 1. / 6, math.Log(6), 0.5}},
		{Conventions{EmptyIsUndefined: true}, 0, [5]float64{nan, nan, nan, nan, 0.5}},
	} {
		m := &Map{Plane: small(slices.Repeat([]uint8{c.level}, 12)...)}
		pair, fixated := Join(m, &Map{Plane: truth}), m.Sample(Pixels{Places: []int32{5, 6}})
		got := [5]float64{c.CC(pair), c.NSS(m.All(), fixated), c.SIM(pair), c.KL(pair), AUCJudd(m.All(), fixated)}
		if !slices.EqualFunc(got[:], c.want[:], func(a, b float64) bool { return math.Abs(a-b) < 1e-9 || math.IsNaN(a) && math.IsNaN(b) }) {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

func TestThePowerLawOfObservers(t *testing.T) {
	law := FitPowerLaw([]float64{1.163305, 1.655801, 1.881993, 1.979323, 2.115457, 2.172225, 2.220624})
	if !(math.Abs(law.Scale+1.801) < 1e-3 && math.Abs(law.Exponent+0.455) < 1e-3 && math.Abs(law.Limit-2.966) < 1e-3) {
		t.Errorf("the fit is %+v", law)
	}
	if law := FitPowerLaw([]float64{1, 2, 3, 4}); !math.IsInf(law.Limit, 1) {
		t.Errorf("a straight line has the limit %v", law.Limit)
	}
}

func TestEMDOfAShiftIsItsLength(t *testing.T) {
	from, to := plane.New(32, 24), plane.New(32, 24)
	random := rand.New(rand.NewPCG(2, 2))
	for y := range 20 {
		for x := range 29 {
			from.Values[y*32+x] = random.Float64()
			to.Values[(y+4)*32+x+3] = from.Values[y*32+x]
		}
	}
	if got := moverDistance(from, to); !(math.Abs(got-5) < 1e-6) {
		t.Errorf("a shift by (3, 4) costs %v", got)
	}
}

// BenchmarkEMD has pairs that share no structure, which is the hardest kind.
func BenchmarkEMD(b *testing.B) {
	coarse, random := plane.New(8, 6), rand.New(rand.NewPCG(3, 3))
	for i := range coarse.Values {
		coarse.Values[i] = random.Float64()
	}
	for _, size := range []image.Point{{1024, 768}, {1920, 1080}} {
		b.Run(size.String(), func(b *testing.B) {
			prediction, truth := plane.PillowBilinear.Resize(coarse, size), prior.Gaussian(size, false)
			for b.Loop() {
				EMD(prediction, truth)
			}
		})
	}
}
