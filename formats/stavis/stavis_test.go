package stavis_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/stavis"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

func TestRealFrame(t *testing.T) {
	rows := sourcetest.Read(t, testenv.Sample(t, "stavis"), source.Options{Adapters: stavis.Adapters()})
	if len(rows) != 1 {
		t.Fatalf("%d rows", len(rows))
	}
	row := rows[0]
	got := fmt.Sprint(row.ID, " ", row.Width, row.Height, sourcetest.Decode(t, row.Saliency).Bounds().Max, row.SaliencySource)
	if got != "avad/V18_Soccer2/img_00001 340 256 (640,480)published" || row.Split == schema.Unsplit || row.Fixations != nil {
		t.Errorf("got %s in %s", got, row.Split)
	}
}

// list lists the given fold lists, with one frame for each of the clips.
func list(t *testing.T, adapter formats.Adapter, folder string, fold int, lists map[string]string, clips ...string) (*formats.Listing, error) {
	files := fstest.MapFS{}
	for name, text := range lists {
		files["fold_lists/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	for _, clip := range clips {
		files["video_frames/"+folder+"/"+clip+"/img_00001.jpg"] = &fstest.MapFile{}
	}
	_, listing, err := sourcetest.ListFiles(t, files, adapter, formats.ListOptions{Fold: fold})
	return listing, err
}

func TestRealFolds(t *testing.T) {
	adapters := append(stavis.Adapters(), stavis.DIEM())
	// Clips for training, for testing and in neither list, fold by fold.
	for index, test := range []struct{ folder, want string }{
		{"AVAD", "30/15/0 30/15/0 30/15/0"}, {"Coutrot_db1", "40/20/0 40/20/0 40/20/0"}, {"Coutrot_db2", "10/5/0 10/5/0 10/5/0"},
		{"ETMD_av", "8/4/0 8/4/0 8/4/0"}, {"SumMe", "17/8/0 17/7/1 16/8/1"}, {"DIEM", "64/17/0"},
	} {
		paths, _ := filepath.Glob(testenv.Sample(t, "stavis", "fold_lists", test.folder+"_list_*"))
		lists := map[string]string{}
		var clips, got []string
		for _, path := range paths {
			text, _ := os.ReadFile(path)
			lists[filepath.Base(path)] = string(text)
			for line := range strings.Lines(string(text)) {
				if fields := strings.Fields(line); len(fields) > 0 {
					clips = append(clips, fields[0])
				}
			}
		}
		for fold := range max(adapters[index].Info().Folds, 1) {
			listing, err := list(t, adapters[index], test.folder, fold+1, lists, clips...)
			if err != nil {
				t.Fatal(err)
			}
			counts := map[string]int{}
			for item := range listing.Items.Values() {
				if counts[item.Split]++; item.Key == "V18_Soccer2" && item.Rate != 29.970030 {
					t.Errorf("the rate of %s is %v", item.Key, item.Rate)
				}
			}
			got = append(got, fmt.Sprintf("%d/%d/%d", counts[schema.Train], counts[schema.Test], counts[schema.Unsplit]))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s has the folds %v, want %s", test.folder, got, test.want)
		}
	}
}

func TestFolds(t *testing.T) {
	lists := map[string]string{
		"AVAD_list_train_1_fps.txt": "a 1 25\n", "AVAD_list_test_1_fps.txt": "b 1 25\n",
		"AVAD_list_train_2_fps.txt": "\ufeffMy list\r\nB;1;24,99975\r\n", "avad_list_test_2_fps.TXT": "name,frames,fps\na,1,25",
	}
	leaking := maps.Clone(lists)
	leaking["AVAD_list_test_1_fps.txt"] = "b 1 25\na 1 25\n"
	for _, test := range []struct {
		fold  int
		lists map[string]string
		want  string
	}{
		{0, lists, "train test"}, {2, lists, "test train"}, {0, nil, "unsplit unsplit"},
		{3, lists, "fold 3 needs AVAD_list_train_3_fps.txt"}, {1, leaking, `line 2: "a" is also in AVAD_list_train_1_fps.txt`},
	} {
		listing, err := list(t, stavis.Adapters()[0], "AVAD", test.fold, test.lists, "a", "b")
		got := fmt.Sprint(err)
		if err == nil {
			got = listing.Items.At(0).Split + " " + listing.Items.At(1).Split
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("fold %d: got %s, want %s", test.fold, got, test.want)
		}
	}
}

func TestFramesAtAnotherRateAreRefused(t *testing.T) {
	const annotated = 100
	for _, test := range []struct {
		pictures, listed int
		refused          bool
	}{{96, annotated, true}, {120, annotated, true}, {99, annotated, false}, {120, 120, false}} {
		files := fstest.MapFS{"fold_lists/AVAD_list_train_1_fps.txt": {Data: fmt.Appendf(nil, "a %d 25", test.listed)}}
		for pattern, count := range map[string]int{"video_frames/AVAD/a/img_%05d.jpg": test.pictures, "annotations/AVAD/a/fixMap_%05d.mat": annotated} {
			for position := range count {
				files[fmt.Sprintf(pattern, position+1)] = &fstest.MapFile{}
			}
		}
		adapter := stavis.Adapters()[0]
		tree, listing, err := sourcetest.ListFiles(t, files, adapter, formats.ListOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := adapter.Open(t.Context(), tree, listing.Items.At(0), schema.AllLayers); (err != nil) != test.refused {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
