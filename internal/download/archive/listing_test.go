package archive

import (
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"testing"
)

func TestAListingAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() int64 { return int64(random.Uint64()) >> random.IntN(64) }
	name := func() string { // few letters, so that names repeat and overlap
		letters := make([]byte, 1+random.IntN(14))
		for i := range letters {
			letters[i] = "ab"[random.IntN(2)]
		}
		return []string{"", "x/", "x/y/"}[random.IntN(3)] + string(letters)
	}
	for _, count := range []int{0, 1, 500, 40_000} {
		list, want := newListing(newQuota(0)), map[string]Member{}
		for index := range count {
			whole := name()
			m := Member{whole, int64(index % 1000), number(), number() < 0, false, number() < 0, index, number(), number()}
			if err := list.add(m); err != nil {
				t.Fatal(err)
			}
			m.Name = path.Base(whole)
			want[whole] = m
		}
		if err := list.finish(); err != nil {
			t.Fatal(err)
		}
		var names []string
		for prefix, folder := range list.top.Walk() {
			for m := range folder.Files() {
				if names = append(names, prefix+m.Name); m != want[prefix+m.Name] {
					t.Fatalf("%s is listed as %+v", prefix+m.Name, m)
				}
			}
		}
		if !slices.Equal(names, slices.Sorted(maps.Keys(want))) {
			t.Fatalf("%d members are listed as %.200q", count, names)
		}
		for range 200 {
			names = append(names, name())
		}
		for _, name := range names {
			got, found := list.top.Find(name)
			if m, known := want[name]; found != known || got != m {
				t.Fatalf("%s is %+v (%v), not %+v", name, got, found, m)
			}
		}
	}
}
