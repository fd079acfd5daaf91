package similar

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/testenv"
	scale "golang.org/x/image/draw"
)

func anyItems(_, _ int) bool { return true }

func matchesOf(t testing.TB, index *Index, cores int, allowed func(first, second int) bool) []Match {
	t.Helper()
	matches, err := index.Matches(t.Context(), cores, allowed)
	if err != nil {
		t.Fatal(err)
	}
	return matches
}

// printOf decodes as validation does.
func printOf(t *testing.T, file []byte) *Print {
	t.Helper()
	pixels, err := picture.DecodeAtLeast(file, DecodedSide, DecodedSide)
	if err != nil {
		t.Fatal(err)
	}
	return NewPrint(pixels)
}

// recoded resizes and encodes a picture with other code than salpack's.
func recoded(t *testing.T, original image.Image, width, height, quality int) []byte {
	resized := image.NewRGBA(image.Rect(0, 0, width, height))
	scale.BiLinear.Scale(resized, resized.Rect, original, original.Bounds(), draw.Src, nil)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, resized, &jpeg.Options{Quality: quality}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestRealPhotographsMatchTheirCopiesAndNoOthers(t *testing.T) {
	var index Index
	var names []string
	for _, dataset := range []string{"salicon", "cosal2015", "cat2000", "osie", "mit1003", "toronto"} {
		filepath.WalkDir(testenv.Sample(t, dataset), func(path string, _ fs.DirEntry, _ error) error {
			file, _ := os.ReadFile(path)
			original, err := jpeg.Decode(bytes.NewReader(file))
			if err != nil || strings.Contains(strings.ToLower(path), "map") {
				return nil
			}
			copied := printOf(t, recoded(t, original, 224, 224, 60))
			index.Add(Picture{Print: printOf(t, file), Item: uint64(len(names))})
			index.Add(Picture{Print: copied, Item: uint64(len(names) + 1), Side: 1})
			names = append(names, path, path)
			return nil
		})
	}
	matches := matchesOf(t, &index, 0, anyItems)
	for _, match := range matches {
		if names[match.First] != names[match.Second] {
			t.Errorf("%s matches %s", names[match.First], names[match.Second])
		}
	}
	if len(names) < 50 || len(matches) != len(names)/2 {
		t.Errorf("%d matches among %d photographs and their copies", len(matches), len(names)/2)
	}
}

func TestBlankPicturesAndBarsMatchNothing(t *testing.T) {
	barred := func(name string) *image.RGBA {
		canvas := image.NewRGBA(image.Rect(0, 0, 320, 320))
		draw.Draw(canvas, image.Rect(0, 80, 320, 240), image.White, image.Point{}, draw.Src)
		if name != "" {
			draw.Draw(canvas, image.Rect(0, 80, 320, 240), fixture.NewScene(name, 0, 320, 160).Picture(), image.Point{}, draw.Src)
		}
		return canvas
	}
	if NewPrint(image.NewGray(image.Rect(0, 0, 64, 64))) != nil || NewPrint(barred("")) != nil || NewPrint(image.NewGray16(image.Rect(0, 0, 1, 1))) != nil {
		t.Error("a blank picture has a print")
	}
	if likeness := NewPrint(barred("one")).Likeness(NewPrint(barred("other"))); likeness > 0.6 {
		t.Errorf("two pictures between the same bars have likeness %.2f", likeness)
	}
}

// blurred returns a print whose likeness with base is about 1/sqrt(1+noise²). Without a base it is a stranger.
func blurred(random *rand.Rand, base *Print, noise float64) *Print {
	p := new(Print)
	for index := range p.detail {
		value := 25 * noise * random.NormFloat64()
		if base != nil {
			value += float64(base.detail[index])
		}
		p.detail[index] = int8(max(-127, min(127, value)))
	}
	p.seal()
	return p
}

// crowd has strangers or look-alikes of one picture on side 0 and 1, and ends with copies of its first ones.
// Those of the given numbers have one file.
func crowd(count, copies int, lookAlike float64, sameFile ...int) *Index {
	random := rand.New(rand.NewPCG(3, 4))
	index, common := new(Index), blurred(random, nil, 1)
	var originals []*Print
	for number := range count {
		next := Picture{Item: uint64(number), Side: 2 * number / count}
		switch original := number - (count - copies); {
		case original >= 0:
			next.Print = blurred(random, originals[original], 0.2)
		case lookAlike > 0:
			next.Print = blurred(random, common, lookAlike)
		default:
			next.Print = blurred(random, nil, 1)
		}
		if number < copies {
			originals = append(originals, next.Print)
		}
		if slices.Contains(sameFile, number) {
			next.Content = 1 << 40
		}
		index.Add(next)
	}
	return index
}

func TestCopiesAreFoundInACrowd(t *testing.T) {
	const count, copies = 6000, 300
	for name, lookAlike := range map[string]float64{"strangers": 0, "look-alikes": 0.45} {
		matches := matchesOf(t, crowd(count, copies, lookAlike), 0, anyItems)
		for _, match := range matches {
			if match.Second-match.First != count-copies {
				t.Errorf("among %s, %d matches %d", name, match.Second, match.First)
			}
		}
		if len(matches) < copies*98/100 {
			t.Errorf("among %s, %d of %d copies are found", name, len(matches), copies)
		}
	}
}

func TestMatchesDoNotDependOnTheCores(t *testing.T) {
	index := crowd(3000, 100, 0.25)
	if one, seven := matchesOf(t, index, 1, anyItems), matchesOf(t, index, 7, anyItems); len(one) < 100 || !slices.Equal(one, seven) {
		t.Errorf("one core finds %d matches, and seven find others: %d", len(one), len(seven))
	}
}

func TestCopiesAreFoundAmongMoreSidesThanAByteCounts(t *testing.T) {
	random, index := rand.New(rand.NewPCG(5, 6)), new(Index)
	const pairs = 300
	for pair := range pairs {
		shared := blurred(random, nil, 1)
		for side := 2 * pair; side < 2*pair+2; side++ {
			index.Add(Picture{Print: shared, Item: uint64(side), Side: side})
		}
	}
	if matches := matchesOf(t, index, 0, anyItems); len(matches) != pairs {
		t.Errorf("%d of %d copies are found", len(matches), pairs)
	}
}

func TestAFloodOfCopiesGivesAFewMatchesEach(t *testing.T) {
	const count = 4000
	index := crowd(count, 0, 0.05, 17, count-1)
	asked := 0
	matches := matchesOf(t, index, 0, func(_, _ int) bool { asked++; return true })
	if len(matches) < count/2 || asked > maxPartners*count/2 {
		t.Errorf("%d matches, of %d that were considered", len(matches), asked)
	}
	exact := 0
	for _, match := range matches {
		if match.Exact && match.First == 17 {
			exact++
		}
	}
	if exact != 1 {
		t.Errorf("the exact copy is found %d times", exact)
	}
}

// BenchmarkIndex searches 500,000 prints, and reports the memory that they and the search take.
func BenchmarkIndex(b *testing.B) {
	for name, lookAlike := range map[string]float64{"strangers": 0, "look-alikes": 0.45, "copies": 0.05} {
		b.Run(name, func(b *testing.B) {
			index := crowd(500_000, 1000, lookAlike)
			var matches []Match
			for b.Loop() {
				matches = matchesOf(b, index, 0, anyItems)
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapSys)/1e6, "peak-heap-MB")
			b.ReportMetric(float64(len(matches)), "matches")
		})
	}
}
