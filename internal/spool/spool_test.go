package spool

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/salpack/salpack/internal/download/scratch"
)

type sample struct {
	number int
	text   string
	data   []byte
	flag   bool
	rate   float64
	words  []string
}

func codeSample(c *Coder, s *sample) {
	Number(c, &s.number)
	Text(c, &s.text)
	Bytes(c, &s.data)
	Flag(c, &s.flag)
	Float(c, &s.rate)
	Slice(c, &s.words, Text)
}

func samples(count int) []sample {
	all := []sample{{}, {math.MinInt, "\xff\x00", []byte{0}, true, math.Inf(-1), []string{"", "é"}}, {text: strings.Repeat("long", 3*listBlockBytes)}}
	for number := len(all); number < count; number++ {
		all = append(all, sample{number: number, text: fmt.Sprint("name ", number), flag: number%3 == 0, rate: float64(number) / 7})
	}
	return all
}

// spillEarly makes a few thousand values go through files and several rounds of merging.
func spillEarly(t *testing.T) {
	t.Setenv(scratch.Variable, t.TempDir())
	bytes, runs := memoryBytes, mergedAtOnce
	memoryBytes, mergedAtOnce = 2*listBlockBytes, 3
	t.Cleanup(func() { memoryBytes, mergedAtOnce = bytes, runs })
}

func inFiles(r *records) (count int) {
	for _, b := range r.blocks {
		if b.file != nil {
			count++
		}
	}
	return count
}

func TestAListIsItsSlice(t *testing.T) {
	spillEarly(t)
	want := samples(5000)
	list := Collect(slices.Values(want), codeSample)
	if inFiles(list.records) < 10 {
		t.Fatalf("only %d blocks are in a file", inFiles(list.records))
	}
	if got := slices.Collect(list.Values()); !reflect.DeepEqual(got, want) {
		t.Fatal("the values differ")
	}
	part := list.Slice(1000, 4000).Slice(500, 2500)
	if got := slices.Collect(part.Values()); !reflect.DeepEqual(got, want[1500:3500]) {
		t.Fatal("a slice of a slice differs")
	}
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			for _, position := range rand.Perm(part.Len()) {
				if got := part.At(position); !reflect.DeepEqual(got, want[1500+position]) {
					t.Errorf("at %d is %v", position, got)
				}
			}
		})
	}
	readers.Wait()
	if left, _ := os.ReadDir(os.Getenv(scratch.Variable)); len(left) > 0 {
		t.Errorf("a kill would leave %v", left)
	}
}

func TestAPositionPastASliceIsAPanic(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it gave a value")
		}
	}()
	Collect(slices.Values(samples(9)), codeSample).Slice(0, 4).At(4)
}

func TestWithoutScratchSpaceNothingIsLost(t *testing.T) {
	spillEarly(t)
	notAFolder := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv(scratch.Variable, notAFolder)
	want := samples(5000)
	list := Collect(slices.Values(want), codeSample)
	if got := slices.Collect(list.Values()); !reflect.DeepEqual(got, want) || inFiles(list.records) > 0 {
		t.Fatalf("%d values came back, with %d blocks in a file", len(got), inFiles(list.records))
	}
}

func TestAnIndexIsItsMap(t *testing.T) {
	spillEarly(t)
	backwards := func(a, b string) int { return strings.Compare(b, a) }
	for _, count := range []int{0, 1, 50, 30_000} {
		sorter, want := NewSorterFunc(Number[int], backwards), map[string][]int{}
		for value := range count {
			key := fmt.Sprint(2 * rand.IntN(count/3+1))
			if value%4 == 0 {
				key = "" // whose values span blocks
			}
			sorter.Add(key, value)
			want[key] = append(want[key], value)
		}
		index := sorter.Finish()
		var keys []string
		for key, values := range index.Groups() {
			if keys = append(keys, key); !slices.Equal(values, want[key]) {
				t.Fatalf("%d: the group %q is %v, not %v", count, key, values, want[key])
			}
		}
		if !slices.Equal(keys, slices.SortedFunc(maps.Keys(want), backwards)) || index.Len() != count {
			t.Fatalf("%d: there are %d values, under the keys %.100q", count, index.Len(), keys)
		}
		for key, values := range index.Counts() {
			if values != len(want[key]) {
				t.Fatalf("%d: %q has %d values, not %d", count, key, values, len(want[key]))
			}
		}
		for number := range count + 3 {
			for _, key := range []string{fmt.Sprint(number), "", "~"}[:1+2/(number+1)] {
				if got := slices.Collect(index.Lookup(key)); !slices.Equal(got, want[key]) {
					t.Fatalf("%d: %q gives %v, not %v", count, key, got, want[key])
				}
			}
		}
	}
}

func TestNumberKeysSortAsTheirNumbers(t *testing.T) {
	if keys := []string{NumberKey(0, 300), NumberKey(2, 1), NumberKey(2, 256), NumberKey(256, 0), NumberKey(1 << 30)}; !slices.IsSorted(keys) {
		t.Errorf("%q", keys)
	}
}

func TestALongIndexHoldsLittleMemory(t *testing.T) {
	t.Setenv(scratch.Variable, t.TempDir())
	held := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const count, size = 200_000, 100
	before, sorter := held(), NewSorter(Text)
	for number := range count {
		sorter.Add(fmt.Sprint(number), fmt.Sprintf("%*d", size, number))
	}
	sorting := held() - before
	index := sorter.Finish()
	if value, _ := index.First("123456"); strings.TrimSpace(value) != "123456" {
		t.Errorf("the value is %q", value)
	}
	if most := max(sorting, held()-before); most > count*size/8 {
		t.Errorf("%d bytes are held, of %d", most, count*size)
	}
	runtime.KeepAlive(index)
}
