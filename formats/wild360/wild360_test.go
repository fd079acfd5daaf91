package wild360_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/wild360"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

func list(t *testing.T, names ...string) (*formats.Listing, error) {
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{}
	}
	_, listing, err := sourcetest.ListFiles(t, files, wild360.Adapters()[0], formats.ListOptions{})
	return listing, err
}

func TestRealIDsAndOverlap(t *testing.T) {
	var videos []string
	for split, file := range map[string]string{"train": "train_60.txt", "test": "test_25.txt"} {
		ids, err := os.ReadFile(testenv.Sample(t, "wild360", file))
		if err != nil {
			t.Fatal(err)
		}
		for id := range strings.FieldsSeq(string(ids)) {
			videos = append(videos, "360_Discovery/"+split+"/"+id+".mp4")
		}
	}
	listing, err := list(t, videos...)
	if err != nil {
		t.Fatal(err)
	}
	splits := map[string]int{}
	for item := range listing.Items.Values() {
		if splits[item.Split]++; item.Name == "1_ifgJqLqTY_8" && item.Origin != "wild360/1_ifgJqLqTY" {
			t.Errorf("%s has the origin %s", item.Name, item.Origin)
		}
	}
	if splits[schema.Train] != 58 || splits[schema.Test] != 24 || len(listing.Warnings) != 2 {
		t.Errorf("got the splits %v and the warnings %v; the two shared clips belong to test", splits, listing.Warnings)
	}
}

func TestMapsWithoutVideos(t *testing.T) {
	listing, err := list(t, "Wild360_GT_29/abcdefghijk_1.mp4/00000.npy", "Wild360_GT_29/abcdefghijk_1.mp4/00002.npy")
	if err != nil {
		t.Fatal(err)
	}
	item := listing.Items.At(0)
	if item.Split != schema.Test || item.Frames != 2 || !slices.ContainsFunc(listing.Warnings, func(w schema.Finding) bool { return w.Code == formats.FrameGap }) {
		t.Errorf("got %+v and the warnings %v", item, listing.Warnings)
	}
}

func TestWhatIsNotTheDataset(t *testing.T) {
	for want, files := range map[string][]string{
		"lacks the videos": {"data/train_60.txt", "data/test_25.txt"},
		"no name shows":    {"predictions/abcdefghijk_1/00000.npy"},
	} {
		if _, err := list(t, files...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", files, err, want)
		}
	}
}
