package layout_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/masks"
	"github.com/salpack/salpack/formats/layout"
	"github.com/salpack/salpack/internal/pool"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

// detected returns each dataset that is found, with the number of its folders.
func detected(t *testing.T, files fs.FS, names ...string) (string, error) {
	matches, err := formats.Detect(scan(t, files), layout.Adapters(), names...)
	var text []string
	for _, match := range matches {
		text = append(text, fmt.Sprint(match.Adapter.Info().Name, ":", len(match.Parts)))
	}
	return strings.Join(text, " "), err
}

// pairs returns a picture and a mask for each "root/group/item", in the commonest packaging.
func pairs(paths ...string) fstest.MapFS {
	var files []string
	for _, name := range paths {
		root := path.Dir(path.Dir(name))
		key := strings.TrimPrefix(name, root+"/")
		files = append(files, root+"/Image/"+key+".jpg", root+"/GroundTruth/"+key+".png")
	}
	return filesAt(files...)
}

func unified(root string, clips ...string) fstest.MapFS {
	var files []string
	for _, clip := range clips {
		files = append(files, path.Join(root, clip, "Imgs/0.jpg"), path.Join(root, clip, "ground-truth/0.png"))
	}
	return filesAt(files...)
}

func TestWhichDatasetItIs(t *testing.T) {
	for _, test := range []struct {
		name  string
		files fstest.MapFS
		want  string
	}{
		{"known names beat the folder's", pairs("CoCA/cat/cat_001"), "cosal2015:2"},
		{"the folder's name", pairs("my CoCA (2)/cat/1"), "coca:2"},
		{"the nearest name", pairs("CoSOD3K/sets/MSRC/cow/1", "CoSOD3K/sets/CoSOD3k/ant/1", "CoSOD3K/sets/WICOS/a/1"), "cosod3k:2 msrc:2"},
		{"several below one root", filesAt("images/CoCA/a/1.jpg", "gts/coca/a/1.png", "images/iCoseg/a/1.jpg", "images/DUTS_class/a/1.jpg", "gts/DUTS_class/a/1.png"), "coca:2 icoseg:1"},
		{"three in one archive", filesAt("ObjectDiscovery-data/Data/Car/1.jpg", "ObjectDiscovery-data/Data/Car/GroundTruth/1.png",
			"ObjectDiscovery-data/Data/MSRC/cow/1.bmp", "ObjectDiscovery-data/Data/MSRC/cow/GroundTruth/1.png"), "internet-images:2 msrc:2"},
		{"a clip of two datasets", unified("MCL", "Car"), "mcl:2"},
		{"clips of one", unified("DAVSOD/Datasets/x", "car", "gokart"), "visal:4"},
		{"unknown clips", unified("UVSD", "mine"), "uvsd:2"},
		{"frames of 2017 alone", filesAt("DAVIS/JPEGImages/480p/judo/00000.jpg"), "davis2017:1"},
	} {
		if got, err := detected(t, test.files); got != test.want {
			t.Errorf("%s: found %q (%v), want %s", test.name, got, err, test.want)
		}
	}
}

func TestNothingIsGuessed(t *testing.T) {
	for name, test := range map[string]struct {
		files   fstest.MapFS
		phrases []string
	}{
		"shape alone":         {pairs("mine/cat/1"), []string{"coca", "cosal2015", "--dataset"}},
		"part of a word":      {unified("Downloads", "mine"), []string{"--dataset"}},
		"a folder of a split": {filesAt("x/JPEGImages/train/1.jpg", "x/Annotations/train/1.png"), []string{"--dataset", "one split or clip"}},
		"clips of two":        {unified("x", "girl"), []string{"segtrack-v1", "segtrack-v2"}},
		"a name and no more":  {filesAt("Cosal2015/readme.txt"), []string{"closest is cosal2015", "{group}/{item}"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := detected(t, test.files)
			wantFault(t, err, test.phrases...)
		})
	}
}

func TestNamingADatasetSettlesIt(t *testing.T) {
	if got, err := detected(t, pairs("mine/cat/1"), "coca"); got != "coca:2" {
		t.Errorf("found %q, %v", got, err)
	}
	if got, err := detected(t, pairs("mine/cat/1", "CoCA/dog/1", "iCoseg/dog/1"), "coca"); got != "coca:2" {
		t.Errorf("beside others, found %q, %v", got, err)
	}
}

func TestRealGazeDatasetsAreNotClaimed(t *testing.T) {
	ours := "cosal2015 coca davis2016 davis2016-mga davis2016-davsod-repack davis2017 davsod fbms-59 icoseg image-pair msrc rgbd-cosal150 segtrack-v2 visal wallflower "
	tree := scan(t, os.DirFS(testenv.Sample(t)))
	for _, adapter := range layout.Adapters() {
		for _, part := range adapter.Detect(tree) {
			if top, _, _ := strings.Cut(part.Path, "/"); part.Certainty > formats.IfNamed && !strings.Contains(ours, top+" ") {
				t.Errorf("%s claims %s", adapter.Info().Name, part.Path)
			}
		}
	}
}

// folders is a file system of names alone, which lists quickly.
type folders struct {
	fs.FS
	entries map[string][]fs.DirEntry
}

func (f folders) ReadDir(name string) ([]fs.DirEntry, error) { return f.entries[name], nil }

type entry struct {
	fs.DirEntry
	name  string
	isDir bool
}

func (e entry) Name() string { return e.name }
func (e entry) IsDir() bool  { return e.isDir }

func (f folders) add(name string, isDir bool) {
	parent := path.Dir(name)
	if parent != "." && f.entries[parent] == nil {
		f.add(parent, true)
	}
	f.entries[parent] = append(f.entries[parent], entry{name: path.Base(name), isDir: isDir})
}

func BenchmarkDetect800kFiles(b *testing.B) {
	for _, shape := range []struct {
		name   string
		frames int
		paths  [2]string
	}{
		{"gaze", 400, [2]string{"DHF1K/%04d/images/%04d.png", "DHF1K/%04d/maps/%04d.png"}},
		{"clips", 40, [2]string{"x/select_%04d/Imgs/%04d.png", "x/select_%04d/GT_object_level/%04d.png"}},
		{"groups", 40, [2]string{"CoCA/Image/%d/%d.jpg", "CoCA/GroundTruth/%d/%d.png"}},
		{"bitmaps", 400, [2]string{"x/a%d/%d.bmp", "x/b%d/%d.bmp"}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			files := folders{fstest.MapFS{}, map[string][]fs.DirEntry{}}
			for number := range 800_000 {
				files.add(fmt.Sprintf(shape.paths[number%2], number/2/shape.frames, number/2%shape.frames), false)
			}
			for b.Loop() {
				b.StopTimer()
				tree := scan(b, files)
				b.StartTimer()
				formats.Detect(tree, layout.Adapters())
			}
		})
	}
}

func BenchmarkReadPictureAndMask(b *testing.B) {
	folder := b.TempDir()
	for _, f := range masks.All() {
		if f.Name() == "cosal2015/download" {
			f.Generate(folder, fixture.Size{Items: 1, Width: 500, Height: 375})
		}
	}
	dataset := must(list(b, os.DirFS(folder), ""))(b)
	tree := formats.NewTree(dataset.files)
	b.ReportAllocs()
	for b.Loop() {
		content := must(dataset.adapter.Open(context.Background(), tree, dataset.Items.At(0), schema.AllLayers))(b)
		pool.Release(must(content.Sample(0))(b).Mask.Pixels)
	}
}
