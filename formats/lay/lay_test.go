package lay_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/lay"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

// realRows reads the real items that have the keys, or all of them.
func realRows(t *testing.T, want schema.Layers, keys ...string) map[string]*schema.Sample {
	dataset := sourcetest.List(t, testenv.Sample(t, "lay"), source.Options{Adapters: lay.Adapters()})[0]
	if keys != nil {
		dataset.Items = dataset.Items.Where(func(item formats.Item) bool { return slices.Contains(keys, item.Key) })
	}
	rows, dropped, err := sourcetest.Samples(t, dataset, source.Reading{Want: want, Maps: source.Maps{Depth: 16}})
	if err != nil || len(dropped) > 0 {
		t.Fatal(err, dropped)
	}
	byKey := map[string]*schema.Sample{}
	for _, row := range rows {
		byKey[strings.TrimPrefix(row.ID, "lay/")] = row
	}
	return byKey
}

func byObserver(points []schema.Point) map[string][]schema.Point {
	viewings := map[string][]schema.Point{}
	for _, point := range points {
		viewings[point.Observer] = append(viewings[point.Observer], point)
	}
	return viewings
}

func TestRealLogs(t *testing.T) {
	rows, samples := realRows(t, schema.HeadLayer), map[string]int{}
	for _, row := range rows {
		for observer, points := range byObserver(row.Head) {
			samples[observer] += len(points)
		}
	}
	if len(rows) != 42 || len(samples) != 20 {
		t.Fatalf("got %d rows and %d observers", len(rows), len(samples))
	}
	for index, want := range []int{8321, 8516, 8518, 8120, 8000, 8460, 11833, 11993, 12027, 12015, 11956, 11965, 12002, 12037, 11931, 11786} {
		if got := samples[fmt.Sprint("10s-", index+1)]; got != want {
			t.Errorf("participant %d has %d samples, want %d", index+1, got, want)
		}
	}
	if got := []int{samples["20s-1"], samples["20s-2"], samples["20s-4"], samples["20s-8"]}; !slices.Equal(got, []int{16970, 16842, 17083, 24362}) {
		t.Errorf("the 20 s group has %v samples", got)
	}
	// Among these are the log with older names, the picture logged as Fair5, and the clock that jumps back.
	for _, first := range []struct {
		key, observer string
		x, y          float64
	}{
		{"10s/Paris", "10s-1", 0.100042527, 0.058357482}, {"10s/Concert", "10s-9", -0.229167554, -0.030133767},
		{"10s/Paris", "10s-11", -0.320104148, 0.097537511}, {"10s/Talk", "10s-15", -0.297558527, -0.079938814},
		{"20s/Lobby", "20s-2", -0.942397761, 0.025714716}, {"20s/Ski", "20s-4", -0.074955781, 0.297653863},
	} {
		want := schema.Point{Observer: first.observer, X: float32((first.x + 5) / 10), Y: float32((2.5 - first.y) / 5), Start: schema.Some[float32](0)}
		if got := byObserver(rows[first.key].Head)[first.observer][0]; got != want {
			t.Errorf("%s begins with %+v, want %+v", first.key, got, want)
		}
	}
}

// The authors' notebook lists the median over participants of the columns that each covered.
func TestRealRangesAreTheAuthors(t *testing.T) {
	rows := realRows(t, schema.HeadLayer)
	for picture, want := range map[string]float64{
		"Paris": 651.5, "Desert": 721, "Lobby": 713, "Beach": 652, "Office": 703, "Bay": 729, "Wedding": 574, "Snow": 631,
		"Porch": 656.5, "Pool": 662.5, "Talk": 671, "Hike": 733.5, "Game": 769.5, "Church": 670.5, "Cows": 652.5,
		"Kayak": 643, "Gallery": 546.5, "Ski": 789.5, "Fair": 681, "Show": 718, "Concert": 587,
	} {
		var ranges []float64
		for _, points := range byObserver(rows["10s/"+picture].Head) {
			ranges = append(ranges, columnsCovered(points[40:]))
		}
		if slices.Sort(ranges); len(ranges) != 16 || (ranges[7]+ranges[8])/2 != want {
			t.Errorf("%s: the ranges are %v, want a median of %g", picture, ranges, want)
		}
	}
}

func columnsCovered(points []schema.Point) float64 {
	var columns []float64
	for _, point := range points {
		x := math.RoundToEven(1000*float64(point.X)-500) / 100
		columns = append(columns, math.Trunc(float64(x*100)+500))
	}
	slices.Sort(columns)
	span, gap := columns[len(columns)-1]-columns[0], 0.0
	for i := range columns[1:] {
		gap = max(gap, columns[i+1]-columns[i])
	}
	if gap > 999-span {
		return 1000 - gap
	}
	return span
}

func TestRealMapsFollowTheRecipe(t *testing.T) {
	rows := realRows(t, schema.AllLayers, "10s/Desert", "10s/Ski")
	for key, want := range map[string]struct {
		samples   int
		top       image.Point
		peak, sum float64
	}{
		"10s/Desert": {8226, image.Pt(257, 282), 0.010032, 177.312},
		"10s/Ski":    {8290, image.Pt(699, 248), 0.009610, 162.062},
	} {
		row := rows[key]
		top, sum := sourcetest.PeakAndSum(sourcetest.Decode(t, row.HeadSaliency))
		if len(row.Head) != want.samples || top != want.top || math.Abs(sum*want.peak/want.sum-1) > 3e-4 {
			t.Errorf("%s has %d samples, its peak at %v and a sum of %.3f", key, len(row.Head), top, sum*want.peak)
		}
		if row.Saliency != nil || row.Width != 4096 || row.Attributes["picture_author"] == nil {
			t.Errorf("%s is %d wide, with the attributes %v", key, row.Width, row.Attributes)
		}
	}
}
