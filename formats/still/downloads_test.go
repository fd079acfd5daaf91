package still_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/all"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/salicon"
	"github.com/salpack/salpack/formats/still"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	mat "github.com/salpack/salpack/internal/matfile/matfiletest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

const firstCOCO = "COCO_train2014_000000000009"

func TestPartialDownloadsGiveRows(t *testing.T) {
	for _, c := range []struct{ fixture, without, key, want string }{
		{"salicon/download", "images", firstCOCO, "640x480 saliency,fixations"},
		{"salicon-2017/download", "[im]*", firstCOCO, "640x480 saliency,fixations,gaze"},
		{"salicon-2017/download", "fixations", firstCOCO, "640x480 image,saliency"},
		{"mit1003/download", "ALLSTIMULI", "i1000274881", "1024x682 saliency,fixations,gaze"},
		{"mit1003/download", "ALLFIXATIONMAPS", "i1000274881", "1024x682 image,saliency,fixations,gaze"},
		{"cat2000/matrices", "*/Stimuli", "Satelite/001", "96x64 saliency,fixations"},
		{"toronto/download", "*/*/[OD]* *", "3", "96x64 saliency,fixations"},
		{"dut-omron/download", "*[eG]", "im005", "96x64 saliency,fixations"},
		{"dut-omron/download", "DUT*", "im005", "96x64 mask"},
		{"isun/download", "images", "sun_scene1", "96x64 saliency,fixations,gaze"},
	} {
		name, _, _ := strings.Cut(c.fixture, "/")
		row := rowsOf(t, only(t, generate(t, t.TempDir(), c.fixture, c.without), name), everything, c.key)[c.key]
		if got := fmt.Sprintf("%dx%d %v", row.Width, row.Height, row.Layers()); got != c.want {
			t.Errorf("%s without %s gives %s, want %s", c.fixture, c.without, got, c.want)
		}
	}
}

func listingError(t *testing.T, folder string) string {
	opened, err := source.Open(t.Context(), []string{folder}, source.Options{Adapters: all.Adapters()})
	testenv.Check(t, err)
	defer opened.Close()
	_, err = opened.List(t.Context())
	return fmt.Sprint(err)
}

func TestRawGazeAloneSaysWhatItLacks(t *testing.T) {
	if got := listingError(t, generate(t, t.TempDir(), "mit1003/download", "ALL*")); !strings.Contains(got, "mit1003, but it lacks ALLSTIMULI") {
		t.Error(got)
	}
}

func TestAWrongMATFileIsNamed(t *testing.T) {
	folder := generate(t, t.TempDir(), "toronto/download")
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "eyetrackingdata/fixdens/origfixdata.mat"), mat.File(mat.Fields{"black": mat.Row(1)}), 0o644))
	if got := listingError(t, folder); !strings.Contains(got, "origfixdata.mat: it has no cell array white") {
		t.Error(got)
	}
}

func TestTooManyPointsAreRefused(t *testing.T) {
	folder := generate(t, t.TempDir(), "dut-omron/download")
	const rows = 3_000_000
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "DUT-OMRON-eye-fixations/mat/im005.mat"), mat.File(mat.Fields{"s": mat.Bytes(make([]byte, 3*rows), rows, 3)}), 0o644))
	if _, _, err := sourcetest.Samples(t, only(t, folder, "dut-omron"), everything); !strings.Contains(fmt.Sprint(err), "im005.mat: one picture has more than") {
		t.Error(err)
	}
}

func TestSmallMATFilesCannotMakeMuchWork(t *testing.T) {
	scene := mat.Struct(mat.Fields{"img": mat.Text("1001.jpg"), "objs": mat.Matrix()})
	for _, c := range []struct {
		fixture, file string
		variables     mat.Fields
		want          string
	}{
		{"osie/download", "data/attrs.mat", mat.Fields{"attrs": mat.Cell(scene, scene)}, "1001 is described twice"},
		{"emod/download", "allfindata1019_renamed.mat", mat.Fields{"allfindata1019": mat.Bytes(make([]byte, 2<<20), 1, 2<<20)}, "the table has more than"},
	} {
		folder := generate(t, t.TempDir(), c.fixture)
		testenv.Check(t, os.WriteFile(filepath.Join(folder, c.file), mat.File(c.variables), 0o644))
		if got := listingError(t, folder); !strings.Contains(got, c.file) || !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestCAT2000IsSplitByItsFoldersAndGaze(t *testing.T) {
	for files, want := range map[string]string{
		"Stimuli/Art/001.jpg Stimuli/Art/002.jpg Stimuli/Art/004.jpg FIXATIONMAPS/Art/002.jpg": "Art/002 train image,saliency; Art/001 unsplit image; Art/004 unsplit image; ",
		"val/Stimuli/Art/001.jpg val/FIXATIONMAPS/Art/001.jpg":                                 "Art/001 validation image,saliency; ",
	} {
		b, got := fixture.NewBuilder(t.TempDir(), fixture.Size{}), ""
		for file := range strings.FieldsSeq(files) {
			b.File(file, nil)
		}
		for item := range only(t, b.Path("."), "cat2000").Items.Values() {
			got += fmt.Sprintf("%s %s %v; ", item.Key, item.Split, item.Has)
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDUTOMRONPlacesFixationsOnTheSizeThatTheyState(t *testing.T) {
	for _, c := range []struct {
		name    string
		stated  []float64
		picture image.Point
	}{
		{"a smaller picture", []float64{400, 200, 0}, image.Pt(96, 48)},
		{"a picture made square", []float64{400, 200, 0}, image.Pt(64, 64)},
		{"the height first", []float64{200, 400, 0}, image.Pt(400, 200)},
		{"the height first, and no picture", []float64{200, 400, 0}, image.Point{}},
	} {
		b := fixture.NewBuilder(t.TempDir(), fixture.Size{})
		b.File("DUT-OMRON-eye-fixations/mat/a.mat", mat.File(mat.Fields{"s": mat.Matrix(c.stated, []float64{299.5, 49.5, 1})}))
		if c.picture.X > 0 {
			b.Picture("DUT-OMRON-image/a.jpg", fixture.NewScene("a", 0, c.picture.X, c.picture.Y).Picture())
		}
		row := rowsOf(t, only(t, b.Path("."), "dut-omron"), everything)["a"]
		if want := []schema.Point{{Observer: "1", X: 0.75, Y: 0.25}}; !slices.Equal(row.Fixations, want) {
			t.Errorf("%s: got %+v", c.name, row.Fixations)
		}
	}
}

func TestThe2015TracksAreRecognisedInMATFiles(t *testing.T) {
	for samples, want := range map[int]string{7_000: "2015", 22_000: "2017"} {
		b := fixture.NewBuilder(t.TempDir(), fixture.Size{})
		file := mat.File(mat.Fields{"gaze": mat.Struct(mat.Fields{"timestamp": mat.Bytes(make([]byte, samples), samples, 1)})})
		for id := range 8 {
			b.File(fmt.Sprintf("train/COCO_train2014_%012d.mat", id), file)
		}
		testenv.Check(t, b.Err())
		if release := only(t, b.Path("."), "salicon-2017").Info.Release; !strings.HasPrefix(release, want) {
			t.Errorf("%d samples a picture are taken for the release %q", samples, release)
		}
	}
}

func TestWhatDownloadsSayBesidesPoints(t *testing.T) {
	box := fixture.NewScene("im005", 0, 96, 64).Look(0)
	for _, c := range []struct{ fixture, key, observers, attributes string }{
		{"salicon/download", firstCOCO, "700 701 702", `"coco_id":9,"licence":"Attribution License"`},
		{"salicon-2017/download", firstCOCO, "2 3 1 2 3", `"coco/9"`},
		{"cat2000/download", "Satelite/001", "ak al am", ""},
		{"dut-omron/download", "im005", "1 2 3", fmt.Sprintf(`"boxes":[[%d,%d,%d,%d]]`, box.X-8, box.Y-8, box.X+9, box.Y+9)},
		{"emod/download", "0002", "1 2 3", `]]}],"ratings":{"valence":0.5}`},
		{"osie/download", "1002", "1 2 3 mouse_amt/47 mouse_amt/47#2", `"objects":[{"attributes":["motion"],"instance":1}]`},
		{"isun/download", "sun_scene0", "2 3 1 2 3", `"category":"hill"`},
	} {
		name, _, _ := strings.Cut(c.fixture, "/")
		row := rowsOf(t, only(t, generate(t, t.TempDir(), c.fixture), name), pointsOnly, c.key)[c.key]
		var observers []string
		for _, point := range slices.Concat(row.Fixations, row.Gaze) {
			observers = append(observers, point.Observer)
		}
		attributes, err := json.Marshal(row.Attributes)
		if got := strings.Join(slices.Compact(observers), " "); err != nil || got != c.observers || !strings.Contains(string(attributes), c.attributes) {
			t.Errorf("%s has the observers %s and the attributes %s; %v", c.fixture, got, attributes, err)
		}
	}
}

func TestMIT1003DropsTheFirstFixationAndMapsTheNextFive(t *testing.T) {
	b := fixture.NewBuilder(t.TempDir(), fixture.Size{Width: 1024, Height: 64})
	var samples [][]float64
	for rest := range 8 {
		for step := range 90 { // 87 samples at rest, then three on the way
			samples = append(samples, []float64{50.75 + 120*float64(rest) + 30*float64(max(step-86, 0)), 20})
		}
	}
	b.Picture("ALLSTIMULI/i12345.jpeg", b.Scene("", 0).Picture())
	b.File("DATA/hp/i12345.mat", mat.File(mat.Fields{"i12345": mat.Struct(mat.Fields{"DATA": mat.Struct(mat.Fields{"eyeData": mat.Matrix(samples[:700]...)})})}))
	testenv.Check(t, b.Err())
	row := rowsOf(t, only(t, b.Path("."), "mit1003"), everything)["i12345"]
	checkPoints(t, "stored", row.Fixations, 1024, 64, summary{points: 7, observers: 1, x: 50.25 + 120*4, y: 19.5})
	checkPoints(t, "mapped", row.Hints.Fixations, 1024, 64, summary{points: 5, x: 49.5 + 120*3, y: 19.5})
	if last := row.Gaze[len(row.Gaze)-1]; len(row.Gaze) != 700 || last.Start.Value != 699.0/240 {
		t.Errorf("%d samples end with %+v", len(row.Gaze), last)
	}
}

func TestMIT1003GazeIsNotPlacedOnAResizedPicture(t *testing.T) {
	folder := generate(t, t.TempDir(), "mit1003/download")
	const key = "i1000274881"
	want := rowsOf(t, only(t, folder, "mit1003"), pointsOnly, key)[key].Fixations
	fixture.NewBuilder(folder, fixture.Size{}).Picture("ALLSTIMULI/"+key+".jpeg", fixture.NewScene(key, 0, 96, 64).Picture())
	if got := rowsOf(t, only(t, folder, "mit1003"), pointsOnly, key)[key].Fixations; len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("beside its published map, the picture has %v, want %v", got, want)
	}
	testenv.Check(t, os.RemoveAll(filepath.Join(folder, "ALLFIXATIONMAPS")))
	if _, _, err := sourcetest.Samples(t, only(t, folder, "mit1003"), pointsOnly); !strings.Contains(fmt.Sprint(err), key+".jpeg: is 96x64") {
		t.Errorf("alone, it gives %v", err)
	}
}

func TestTheReleasesOfSALICONAreKeptApart(t *testing.T) {
	parent := t.TempDir()
	mixed := generate(t, filepath.Join(parent, "a"), "salicon/download")
	generate(t, filepath.Join(parent, "b"), "salicon-2017/download")
	datasets := sourcetest.List(t, parent, source.Options{Adapters: all.Adapters()})
	if len(datasets) != 2 || !strings.Contains(datasets[0].Items.At(0).File(still.Image), "a/download") || !strings.Contains(datasets[1].Items.At(0).File(still.Image), "b/download") {
		t.Errorf("side by side, they give %+v", datasets)
	}

	generate(t, filepath.Join(parent, "a"), "salicon-2017/download")
	if row := rowsOf(t, only(t, mixed, "salicon"), everything)[firstCOCO]; row.SaliencySource != schema.Rendered {
		t.Error("the 2015 tracks got the maps of 2017")
	}
	if row := rowsOf(t, only(t, mixed, "salicon-2017", "salicon-2017"), everything)[firstCOCO]; row.SaliencySource != schema.Published || row.Image == nil {
		t.Errorf("when named, the 2017 release has %v", row.Layers())
	}
}

func TestCOCOPicturesAndMasksAreNotSALICON(t *testing.T) {
	b := fixture.NewBuilder(t.TempDir(), fixture.Size{})
	b.Picture("coco/train2014/"+firstCOCO+".jpg", b.Scene("", 0).Picture())
	b.Picture("coco/masks/val/"+firstCOCO+".png", b.Scene("", 0).Mask())
	testenv.Check(t, b.Err())
	if got := listingError(t, b.Path("coco")); !strings.Contains(got, "no name shows which dataset this is") {
		t.Error(got)
	}
}

func zipped(t *testing.T, folder string) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	testenv.Check(t, errors.Join(writer.AddFS(os.DirFS(folder)), writer.Close()))
	return packed.Bytes()
}

func TestArchivesOfSALICON2017HaveTheSplitsAtTheirTop(t *testing.T) {
	folder, archives := generate(t, t.TempDir(), "salicon-2017/download"), fixture.NewBuilder(filepath.Join(t.TempDir(), "archives"), fixture.Size{})
	for _, c := range []struct{ part, want string }{
		{"maps", "saliency"}, {"images", "image,saliency"}, {"fixations", "image,saliency,fixations,gaze"},
	} {
		archives.File(c.part+".zip", zipped(t, filepath.Join(folder, c.part)))
		row := rowsOf(t, only(t, archives.Path("."), "salicon-2017"), everything, firstCOCO)[firstCOCO]
		if row.Layers().String() != c.want || row.SaliencySource != schema.Published {
			t.Errorf("with %s.zip the row has %v, and its map is %s", c.part, row.Layers(), row.SaliencySource)
		}
	}
}

func TestAZippedJSONIsUnpackedOnce(t *testing.T) {
	folder := generate(t, t.TempDir(), "salicon/download", "images", "annotations/*val*")
	packed := zipped(t, folder)
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	testenv.Check(t, err)
	files := &unpacker{FS: archive, folder: folder}
	tree, adapter := formats.NewTree(files), salicon.Adapters()[0]
	testenv.Check(t, tree.Scan(t.Context()))
	listing, err := adapter.List(t.Context(), tree, adapter.Detect(tree), formats.ListOptions{})
	testenv.Check(t, err)
	for range 3 {
		content, err := adapter.Open(t.Context(), tree, listing.Items.At(0), schema.AllLayers)
		testenv.Check(t, err)
		_, err = content.Sample(0)
		testenv.Check(t, err)
	}
	if testenv.Check(t, tree.Close()); files.unpacked != 1 || files.released != 1 {
		t.Errorf("unpacked %d times and released %d times", files.unpacked, files.released)
	}
}

// unpacker is an archive that counts the local copies that are asked of it.
type unpacker struct {
	fs.FS
	folder             string
	unpacked, released int
}

func (u *unpacker) Local(name string) (string, func(), error) {
	u.unpacked++
	return filepath.Join(u.folder, name), func() { u.released++ }, nil
}

func TestPointsOnAnEdgeFallInTheNextPixel(t *testing.T) {
	grid := still.Grid{Size: image.Pt(800, 600), Edge: still.FromOne}
	for pixel := range 600 {
		edge := float64(pixel) + 0.5
		if x, y := grid.Point("", edge, edge+1-1e-9).Pixel(800, 600); x != pixel || y != pixel {
			t.Fatalf("%v falls in %d, %d", edge, x, y)
		}
	}
}
