package eval

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/catalog"
	"github.com/salpack/salpack/ingest"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

func baseline(t *testing.T, download string, options BaselineOptions) string {
	out := t.TempDir()
	testenv.Must(WriteBaseline(t.Context(), download, out, options))
	return out
}

func readPrediction(folder, id string) *image.Gray {
	return testenv.Must(picture.DecodeGray(testenv.Must(os.ReadFile(fileOf(folder, id, ".png")))))
}

func TestBaselinesScoreAsTheyShould(t *testing.T) {
	download := catalog.Generate(t, "salicon", fixture.Size{Items: 6})
	expect(t, evaluate(t, download, baseline(t, download, BaselineOptions{Kind: Chance}), only("cc")).Scores, map[string]Score{"cc": 0}, 0.03)

	rows := sourcetest.Read(t, download, source.Options{Splits: []string{schema.Train}})
	centre := readPrediction(baseline(t, download, BaselineOptions{}), rows[0].ID)
	if width, height := rows[0].Width, rows[0].Height; centre.GrayAt(width/2, height/2).Y < 254 || centre.GrayAt(width/4, height/2).Y/10 != 15 {
		t.Errorf("the Gaussian's middle row is %v", centre.Pix[height/2*width:][:width])
	}

	other := readPrediction(baseline(t, download, BaselineOptions{Kind: Other}), rows[0].ID)
	if !slices.Equal(other.Pix, sourcetest.Decode(t, rows[len(rows)/2].Saliency).(*image.Gray).Pix) {
		t.Error("the first row does not get the map of the one half way round")
	}

	// A prior that is fitted on one picture is that picture's map.
	splits := write(t, filepath.Join(t.TempDir(), "splits.csv"), []byte("item,split\n"+rows[0].Item+",train\n"+rows[1].Item+",test\n"))
	fitted := baseline(t, download, BaselineOptions{Kind: Prior, Source: source.Options{SplitFile: splits}})
	options := only("cc")
	options.Source = source.Options{SplitFile: splits, Splits: []string{schema.Train}}
	expect(t, evaluate(t, download, fitted, options).Scores, map[string]Score{"cc": 1}, 0.02)
}

func TestThePriorOfASphereDependsOnLatitudeAlone(t *testing.T) {
	download := catalog.Generate(t, "salient360-images", fixture.Size{Items: 2})
	row := sourcetest.Read(t, download, source.Options{Limit: 1})[0]
	bias := readPrediction(baseline(t, download, BaselineOptions{Kind: Prior, FitSplit: row.Split}), row.ID)
	for y := range bias.Rect.Dy() {
		if levels := bias.Pix[y*bias.Stride:][:bias.Rect.Dx()]; slices.Min(levels) != slices.Max(levels) {
			t.Fatalf("row %d varies", y)
		}
	}
	if slices.Min(bias.Pix) == 255 {
		t.Error("all latitudes are alike")
	}
}

func TestABaselineHarmsNoFiles(t *testing.T) {
	download := catalog.Generate(t, "osie", fixture.Size{})
	model := write(t, filepath.Join(t.TempDir(), "1001.png"), []byte("a model's"))
	for _, out := range []string{filepath.Dir(model), filepath.Join(download, "baseline")} {
		if _, err := WriteBaseline(t.Context(), download, out, BaselineOptions{}); err == nil {
			t.Errorf("wrote to %s", out)
		}
	}
	if _, err := WriteBaseline(t.Context(), download, t.TempDir(), BaselineOptions{Kind: Prior}); err == nil {
		t.Error("fitted a prior without a training split")
	}
}

func TestABaselineCoversSparseMasks(t *testing.T) {
	download := catalog.Generate(t, "fbms", fixture.Size{})
	report := evaluate(t, download, baseline(t, download, BaselineOptions{}), Options{Rules: Rules{Protocol: "pysodmetrics"}})
	if report.Rows == 0 || report.Notes["rows without a label, left out"] == 0 {
		t.Errorf("the report is %+v", report)
	}
}

// A store lists each item with all the layers of its shard, and a third of these pictures have no eye map.
func TestOnlyLabelledItemsOfAStoreLendTheirMaps(t *testing.T) {
	store := filepath.Join(t.TempDir(), "store")
	testenv.Must(ingest.Run(t.Context(), []string{catalog.Generate(t, "salient360-2017", fixture.Size{Items: 4})}, store, ingest.Options{}))
	if report := evaluate(t, store, baseline(t, store, BaselineOptions{Kind: Other}), only("cc")); report.Rows != 3 || report.Results[0].Notes[constantNote] > 0 {
		t.Errorf("the report is %+v", report)
	}
}

func TestARefusedBaselineWritesNothing(t *testing.T) {
	download, out := catalog.Generate(t, "avad", fixture.Size{}), t.TempDir() // two clips to train on, and then one to test
	_, err := WriteBaseline(t.Context(), download, out, BaselineOptions{Kind: Other})
	if written := testenv.Must(filepath.Glob(filepath.Join(out, "*", "*.png"))); err == nil || len(written) > 0 {
		t.Errorf("the error is %v, after %v", err, written)
	}
}
