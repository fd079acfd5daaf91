package all_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/all"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
	"go.yaml.in/yaml/v3"
)

// realData has the dataset and the number of rows in each folder of real files. Zero rows are not counted.
var realData = map[string]struct {
	dataset string
	rows    int
}{
	"cat2000": {"cat2000", 1}, "cosal2015": {"cosal2015", 6}, "davis2016": {"davis2016", 6}, "davis2016-davsod-repack": {"davis2016", 3},
	"davis2016-mga": {"davis2016", 1}, "davis2017": {"davis2017", 4}, "dhf1k": {"dhf1k", 783 + 20}, "dhf1k-frames": {"dhf1k", 20},
	"diem": {"diem", 3667 + 2785}, "emod": {"emod", 1019}, "fbms-59": {"fbms", 2}, "icoseg": {"icoseg", 12}, "image-pair": {"image-pair", 2},
	"lay": {"lay", 42}, "mit1003": {"mit1003", 6}, "mit300": {"mit300", 1}, "mit300-demo": {"mit300", 1}, "msrc": {"msrc", 4},
	"omniattention": {"omniattention", 0}, "osie": {"osie", 700}, "rgbd-cosal150": {"rgbd-cosal150", 3}, "salicon": {"salicon", 10},
	"salicon-lsun2017": {"salicon-2017", 1}, "salient360": {"salient360-videos", 500 + 3*600 + 480 + 501}, "segtrack-v2": {"segtrack-v2", 3},
	"stavis": {"avad", 1}, "svr-generated": {"svr", 1}, "toronto": {"toronto", 5}, "toronto-repack": {"toronto", 3},
	"ucf-sports": {"ucf-sports", 54}, "visal": {"visal", 14}, "wallflower": {"wallflower", 3},
}

// withoutData has what the error says of each folder that holds only lists and the like.
var withoutData = map[string]string{
	"ledov":     "the closest is ledov, but it lacks the clips' folders",
	"wild360":   "the closest is wild360",
	"coca":      "the closest is coca, but it lacks files like",
	"davsod":    "the closest is davsod, but it lacks files like",
	"_matfiles": "`salpack datasets` lists the known ones",
}

func TestEveryRealFolderIsAccountedFor(t *testing.T) {
	entries, err := os.ReadDir(testenv.Sample(t))
	if err != nil {
		t.Fatal(err)
	}
	tested := map[string]bool{}
	for _, entry := range entries {
		if tested[realData[entry.Name()].dataset] = true; entry.IsDir() && realData[entry.Name()].dataset == "" && withoutData[entry.Name()] == "" {
			t.Errorf("no test reads %s", entry.Name())
		}
	}
	for _, adapter := range all.Adapters() {
		if info := adapter.Info(); info.Evidence == schema.RealFiles && !tested[info.Name] {
			t.Errorf("%s claims to be tested on real files, and has none", info.Name)
		}
	}
}

func TestRealFoldersAreRecognisedAndReadThrough(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	for folder, want := range realData {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			datasets := sourcetest.List(t, testenv.Sample(t, folder), source.Options{})
			if len(datasets) != 1 || datasets[0].Info.Name != want.dataset {
				t.Fatalf("recognised as %s, among %d datasets", datasets[0].Info.Name, len(datasets))
			}
			// The adapters' own tests render maps; here only published ones are read.
			var published schema.Layers
			for item := range datasets[0].Items.Values() {
				published |= item.Has
			}
			rows := 0
			err := source.Stream(t.Context(), datasets[0], datasets[0].Items, source.Reading{Want: published}, source.Consumer[struct{}]{
				Work: func(sample *schema.Sample) (struct{}, error) { return struct{}{}, decode(sample) },
				Take: func(struct{}) error { rows++; return nil },
			})
			if err != nil || rows == 0 || want.rows > 0 && rows != want.rows {
				t.Errorf("%d rows, want %d; %v", rows, want.rows, err)
			}
		})
	}
}

func decode(sample *schema.Sample) error {
	for _, layer := range schema.PictureLayers {
		if picture := *sample.Picture(layer); picture != nil {
			if _, err := source.Pixels(picture); err != nil {
				return err
			}
		}
	}
	return nil
}

func TestRealFoldersWithoutDataSayWhatToDo(t *testing.T) {
	for folder, want := range withoutData {
		opened, err := source.Open(t.Context(), []string{testenv.Sample(t, folder)}, source.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer opened.Close()
		if _, err := opened.List(t.Context()); err == nil || !strings.Contains(err.Error()+fault.Describe(err).Hint, want) {
			t.Errorf("%s: got %v, want %q", folder, err, want)
		}
	}
}

func TestAllRealFoldersTogetherGiveTheirDatasets(t *testing.T) {
	tree := formats.NewTree(os.DirFS(testenv.Sample(t)))
	if err := tree.Scan(t.Context()); err != nil {
		t.Fatal(err)
	}
	matches, err := formats.Detect(tree, all.Adapters())
	got, want := map[string]bool{}, map[string]bool{}
	for _, match := range matches {
		got[match.Adapter.Info().Name] = true
	}
	for _, data := range realData {
		want[data.dataset] = true
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("found %v, want %v; %v", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)), err)
	}
}

func readSample(t *testing.T, path ...string) []byte {
	data, err := os.ReadFile(testenv.Sample(t, path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// checkCounts lists a download that has one empty file for each item, and
// compares the dataset's expected counts with the true lengths of its items.
func checkCounts(t *testing.T, name string, files []string, rowsOf func(formats.Item) int) []formats.Item {
	b := fixture.NewBuilder(t.TempDir(), fixture.Size{})
	for _, file := range files {
		b.File(file, nil)
	}
	dataset := sourcetest.List(t, b.Path("."), source.Options{Datasets: []string{name}})[0]
	for _, want := range dataset.Info.Expected {
		got := schema.Count{Split: want.Split}
		for item := range dataset.ItemsOf(want.Split).Values() {
			got.Items, got.Rows = got.Items+1, got.Rows+int64(rowsOf(item))
		}
		if got != want {
			t.Errorf("%s expects %+v, but has %+v", name, want, got)
		}
	}
	return slices.Collect(dataset.Items.Values())
}

func TestDHF1KExpectsTheRealLengths(t *testing.T) {
	var files []string
	lengths := map[string]int{}
	for index, line := range strings.Fields(string(readSample(t, "dhf1k", "_reference", "dhf1k_n_images.dat"))) {
		files = append(files, fmt.Sprintf("DHF1K/video/%03d.AVI", index+1))
		lengths[fmt.Sprintf("%04d", index+1)], _ = strconv.Atoi(line)
	}
	checkCounts(t, "dhf1k", files, func(item formats.Item) int { return lengths[item.Key] })
}

func TestDAVISHasTheSplitsOfTheAuthorsToolkit(t *testing.T) {
	var toolkit struct {
		Sequences []struct {
			Name, Set string
			Frames    int `yaml:"num_frames"`
			Year      int
		}
	}
	if err := yaml.Unmarshal(readSample(t, "davis2017", "toolkit-metadata", "db_info.yaml"), &toolkit); err != nil || len(toolkit.Sequences) != 120 {
		t.Fatalf("%d clips, %v", len(toolkit.Sequences), err)
	}
	for _, year := range []int{2016, 2017} {
		var files []string
		lengths, splits := map[string]int{}, map[string]string{}
		for _, clip := range toolkit.Sequences {
			if clip.Year <= year {
				files = append(files, "DAVIS/JPEGImages/480p/"+clip.Name+"/00000.jpg")
				lengths[clip.Name], splits[clip.Name] = clip.Frames, map[string]string{"train": "train", "val": "validation", "test-dev": "test_dev"}[clip.Set]
			}
		}
		for _, item := range checkCounts(t, fmt.Sprint("davis", year), files, func(item formats.Item) int { return lengths[item.Key] }) {
			if item.Split != splits[item.Key] {
				t.Errorf("%d: %s is in %s, not %s", year, item.Key, item.Split, splits[item.Key])
			}
		}
	}
}

func TestCoCAKeepsAPhotographThatIsInTwoGroups(t *testing.T) {
	var files []string
	for line := range strings.FieldsSeq(string(readSample(t, "coca", "listings", "CoCA256.txt"))) {
		name := strings.Replace(line, "_", "/", 1)
		files = append(files, "CoCA/image/"+name+".jpg", "CoCA/binary/"+name+".png")
	}
	groups, origins := map[string]bool{}, map[string]bool{}
	for _, item := range checkCounts(t, "coca", files, func(formats.Item) int { return 0 }) {
		groups[item.Group], origins[item.Origin] = true, true
	}
	if len(groups) != 80 || len(origins) != 1285 {
		t.Errorf("%d groups of %d photographs", len(groups), len(origins))
	}
}
