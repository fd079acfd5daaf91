package objects

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func draw(width, height int, level func(x, y int) int) *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(level(i%width, i/width))
	}
	return picture
}

func box(left, top, right, bottom int) func(x, y int) int {
	return func(x, y int) int {
		if image.Pt(x, y).In(image.Rect(left, top, right, bottom)) {
			return 255
		}
		return 0
	}
}

var shapes = map[string]func(x, y int) int{
	"box": box(4, 3, 11, 8), "shift": box(6, 3, 13, 8), "zero": box(0, 0, 0, 0), "full": box(0, 0, 16, 12), "edge": box(15, 0, 16, 12),
	"blob": func(x, y int) int { return max(0, 255-6*((y-5)*(y-5)+(x-8)*(x-8))) },
	"ramp": func(x, _ int) int { return 17 * x },
}

func curve(pair *Pair, of func(Confusion) float64) (values []float64) {
	for _, c := range pair.Sweep() {
		values = append(values, of(c))
	}
	return values
}

func foregroundOf(picture *image.Gray) Mask { return Select(picture, Middle+1, 255) }

// The values are those of PySODMetrics 1.6.2 and the DAVIS 2017 toolkit, but for S of ramp/edge, where PySODMetrics gives NaN.
func TestKnownValues(t *testing.T) {
	names := strings.Fields("MAE maxF meanF adaptiveF S maxE meanE adaptiveE weightedF openROC PR ROC J boundaryF")
	for name, want := range map[string][]float64{
		"blob/box":  {0.223346, 0.915493, 0.553341, 0.702703, 0.703981, 0.934556, 0.633090, 0.884857, 0.543065, 0.964695, 0.874558, 0.971247, 0.507246, 0.470588},
		"ramp/box":  {0.512153, 0.294498, 0.147178, 0, 0.357082, 0.684199, 0.377519, 0.533236, 0.211069, 0.461783, 0.150954, 0.461783, 0.129310, 0.333333},
		"box/box":   {0, 1, 0.996971, 1, 1, 1.005236, 1.002291, 1.005236, 1, 1, 0, 1, 1, 1},
		"shift/box": {0.104167, 0.714286, 0.712373, 0.714286, 0.711700, 0.909186, 0.906616, 0.909186, 0.755918, 0.802548, 0.128082, 0.825296, 0.555556, 0.666667},
		"zero/box":  {0.182292, 0.224691, 0.000878, 0.224691, 0.408854, 0.251309, 0.251309, 0.251309, 0, 0.5, 0.091146, 0.5, 0, 0},
		"zero/zero": {0, 0, 0, 0, 1, 1.005236, 1.001309, 0, 0, 0, 0, 0, 1, 1},
		"blob/zero": {0.345588, 0, 0, 0, 0.654412, 1, 0.655268, 0.769634, 0, 0, 0, 0, 0, 0},
		"full/full": {0, 1, 1, 1, 1, 1.005236, 1.005236, 1.005236, 1, 0, 0, 0, 1, 1},
		"ramp/edge": {0.4375, 1, 0.253198, 1, 0.399321, 1.005236, 0.366966, 1.005236, 0.162530, 1, 0, 1, 0.125, 0},
	} {
		first, second, _ := strings.Cut(name, "/")
		prediction, truth := draw(16, 12, shapes[first]), draw(16, 12, shapes[second])
		p, a, b := PySODMetrics.Join(prediction, truth), foregroundOf(prediction), foregroundOf(truth)
		f, e, recall, falseRate := curve(p, Confusion.F), curve(p, Confusion.E), curve(p, Confusion.Recall), curve(p, Confusion.FalseRate)
		for i, got := range []float64{
			p.MAE(), slices.Max(f), Mean(f), p.Adaptive().F(), p.S(), slices.Max(e), Mean(e), p.Adaptive().E(), p.WeightedF(),
			Area(falseRate, recall), Area(recall, curve(p, Confusion.Precision)), ROCArea(falseRate, recall), J(a, b), BoundaryF(a.Boundary(), b.Boundary()),
		} {
			if !(math.Abs(got-want[i]) <= 1e-6) {
				t.Errorf("%s of %s is %.7f, not %v", names[i], name, got, want[i])
			}
		}
	}
}

func TestFloatsAndIntegersDisagreeOnLevelsAsInTheReference(t *testing.T) {
	differing := 0
	for least := range Levels {
		for greatest := least + 1; greatest < Levels; greatest++ {
			for level := least; level <= greatest; level++ {
				if int(PySODMetrics.grade(stretch64(float64(level), float64(least), float64(greatest)))) != 255*(level-least)/(greatest-least) {
					differing++
					break
				}
			}
		}
	}
	if differing != 8726 {
		t.Errorf("they differ for %d ranges", differing)
	}
}

func TestAveragePrecisionTakesTheBestPrecisionFurtherOn(t *testing.T) {
	if got := AveragePrecision([]float64{0.9, 0.6, 0.5, 0.2}, []float64{0.3, 0.8, 0.7, 1}); math.Abs(got-(0.2*1+0.4*0.8+0.3*0.3)) > 1e-12 {
		t.Errorf("AP is %v", got)
	}
}

func TestRecallAndDecayOfALongClip(t *testing.T) {
	scores := make([]float64, 301)
	for i := range scores {
		scores[i] = 1 - float64(i)/300
	}
	if recall, decay := Recall(scores), Decay(scores); recall != 150./301 || math.Abs(decay-0.75) > 1e-12 {
		t.Errorf("recall %v, decay %v", recall, decay)
	}
}

// speckled pictures are wider than one word of a Mask.
func speckled(random *rand.Rand, oneIn int) *image.Gray {
	picture := draw(60+random.IntN(80), 9, func(int, int) int { return 255 * (1 - min(random.IntN(oneIn), 1)) })
	picture.Pix[random.IntN(len(picture.Pix))] = 255
	return picture
}

func TestNearestAgreesWithASearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 20 {
		picture := speckled(random, 3+10*trial)
		nearest(picture, func(y int, places []image.Point) {
			for x, got := range places {
				want, least := image.Point{}, math.MaxInt
				for column := range places {
					for row := range picture.Rect.Dy() {
						if d := (column-x)*(column-x) + (row-y)*(row-y); picture.GrayAt(column, row).Y > 0 && d < least {
							want, least = image.Pt(column, row), d
						}
					}
				}
				if got != want {
					t.Fatalf("nearest to (%d, %d) is %v, not %v", x, y, want, got)
				}
			}
		})
	}
}

func TestBoundariesAgreeWithTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 80 {
		m := foregroundOf(speckled(random, 60))
		var points []image.Point
		for i := range m.width * m.height {
			p := image.Pt(i%m.width, i/m.width)
			if slices.ContainsFunc([]image.Point{{1, 0}, {0, 1}, {1, 1}}, func(step image.Point) bool {
				return p.Add(step).In(image.Rect(0, 0, m.width, m.height)) && m.has(p.Add(step)) != m.has(p)
			}) {
				points = append(points, p)
			}
		}
		var got []image.Point
		if m.Boundary().each(func(p image.Point) { got = append(got, p) }); !slices.Equal(got, points) {
			t.Fatalf("the boundary is %v, not %v", got, points)
		}
		everywhere, near := foregroundOf(draw(m.width, m.height, box(0, 0, m.width, m.height))), 0.0
		everywhere.each(func(p image.Point) {
			if slices.ContainsFunc(points, func(q image.Point) bool { return (p.X-q.X)*(p.X-q.X)+(p.Y-q.Y)*(p.Y-q.Y) <= 25 }) {
				near++
			}
		})
		if got := matched(everywhere, m.Boundary(), 5); got != near/float64(m.width*m.height) {
			t.Fatalf("%v is matched, not %v pixels", got, near)
		}
	}
}

func TestInstabilityIgnoresMovementAndGrowsWithDeformation(t *testing.T) {
	outline := func(level func(x, y int) int) Contour { return foregroundOf(draw(100, 80, level)).Outline() }
	base := outline(box(10, 10, 40, 40))
	if len(base) != 40 || !slices.Contains(base, point{40, 40}) {
		t.Fatalf("a square of side 30 has the outline %v", base)
	}
	from := func(level func(x, y int) int) float64 { return T(base.Shape(), outline(level).Shape()) }
	moved, wider, muchWider := from(box(50, 30, 80, 60)), from(box(10, 10, 46, 40)), from(box(10, 10, 90, 40))
	if moved != 0 || !(wider > 0 && muchWider > wider) || !math.IsNaN(from(shapes["zero"])) {
		t.Errorf("T is %v when moved, %v when wider and %v when much wider", moved, wider, muchWider)
	}
}

func TestEveryMaskHasAnOutline(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for trial := range 30 {
		shape := foregroundOf(speckled(random, 2+trial*trial)).Outline().Shape()
		if got := T(shape, shape); got != 0 {
			t.Fatalf("a shape of %d points differs from itself by %v", len(shape), got)
		}
	}
}

// The values come from a separate NumPy implementation of each program's conventions. The truth's centroid lies between pixels.
func TestTheConventionsOfTheOtherPrograms(t *testing.T) {
	prediction := draw(16, 12, func(x, y int) int { return max(20, 230-6*((y-5)*(y-5)+(x-8)*(x-8))) })
	for _, c := range []struct {
		name string
		Conventions
		want [4]float64 // MAE, mean F, mean E, S
	}{
		{"CoSOD", CoSOD, [4]float64{0.219240, 0.622248, 0.700082, 0.793407}},
		{"DAVSOD", DAVSOD, [4]float64{0.166518, 0.622183, 0.700290, 0.784773}},
	} {
		p := c.Join(prediction, draw(16, 12, box(5, 3, 11, 9)))
		got := []float64{p.MAE(), Mean(curve(p, Confusion.F)), Mean(curve(p, Confusion.E)), p.S()}
		if !slices.EqualFunc(got, c.want[:], func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("%s gives %v, not %v", c.name, got, c.want)
		}
	}
}

func TestShapeCostsAgreeWithTheirFormula(t *testing.T) {
	shapeOf := func(name string) Shape {
		return foregroundOf(draw(160, 120, func(x, y int) int { return shapes[name](x/10, y/10) })).Outline().Shape()
	}
	a, b := shapeOf("blob"), shapeOf("box")
	for cell, got := range chiSquares(a, b) {
		want := 0.0
		for bin, g := range a[cell/len(b)] {
			h := b[cell%len(b)][bin]
			want += share(float64((g-h)*(g-h)), float64(g+h)) / 2
		}
		if !(math.Abs(got-want) < 1e-6) {
			t.Fatalf("cost %d is %v, not %v", cell, got, want)
		}
	}
}
