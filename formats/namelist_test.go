package formats

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fvbommel/sortorder"
	"github.com/salpack/salpack/internal/spool"
)

func TestNameListKeepsEveryNameInFewRuns(t *testing.T) {
	names := []string{"a", "clip1.mp3", "clip1.mp4", "clip2.mp4", "x09_left.png", "x10_left.png", "x10_right.png", "y.1", "y.2"}
	for number := 1; number <= 1200; number++ {
		if number != 500 {
			names = append(names, fmt.Sprintf("%04d.png", number), fmt.Sprintf("frame%d.jpg", number))
		}
	}
	slices.SortFunc(names, sortorder.NaturalCompare)
	list := newNameList(&spool.Store{}, slices.Values(names))
	if got := slices.Collect(list.ending(nil)); !slices.Equal(got, names) || list.count != len(names) {
		t.Fatalf("%d names came back as %d, counted as %d", len(names), len(got), list.count)
	}
	// The gap cuts both series, and the unpadded one also starts anew at 10, 100 and 1000. The other names make 7.
	if list.runs.Len() != 2+5+7 {
		t.Errorf("there are %d runs", list.runs.Len())
	}
	if got := slices.Collect(list.ending([]string{"123.PNG", ".mp3"})); !slices.Equal(got, []string{"0123.png", "1123.png", "clip1.mp3"}) {
		t.Errorf("the endings gave %q", got)
	}
	for _, name := range names {
		if !list.contains(name) {
			t.Errorf("%s is not found", name)
		}
	}
	for _, name := range []string{"", "0000.png", "0500.png", "1201.png", "17.png", "0017.jpg", "frame017.jpg", "z"} {
		if list.contains(name) {
			t.Errorf("%q is found", name)
		}
	}
}
