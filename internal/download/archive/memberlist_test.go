package archive

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMemberListAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() int64 { return int64(random.Uint64()) >> random.IntN(64) }
	name := func() string { // few letters, so that names repeat and overlap
		letters := make([]byte, 1+random.IntN(8))
		for i := range letters {
			letters[i] = "ab"[random.IntN(2)]
		}
		return string(letters)
	}
	for _, count := range []int{0, 1, membersPerPage, membersPerPage + 1, 500} {
		var list memberList
		want := map[string]Member{}
		for index := range count {
			m := Member{name(), number(), number(), number() < 0, number() < 0, number() < 0, index, number(), number()}
			list.add(m)
			want[m.Name] = m
		}
		list.replace(slices.Collect(list.from(0)))
		var names []string
		for m := range list.from(0) {
			names = append(names, m.Name)
		}
		if !slices.Equal(names, slices.Sorted(maps.Keys(want))) {
			t.Fatalf("%d members are listed as %q", count, names)
		}
		for range 200 {
			names = append(names, name())
		}
		for _, name := range names {
			got, found := list.find(name)
			if m, known := want[name]; found != known || found && got != m {
				t.Fatalf("%s is %+v (%v), not %+v", name, got, found, m)
			}
		}
	}
}
