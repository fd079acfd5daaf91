package ingest_test

import (
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/salpack/salpack/ingest"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/training"
	"github.com/salpack/salpack/schema"
)

// emptyStills makes a download that can be planned, though not read.
func emptyStills(t *testing.T, count int) string {
	root := t.TempDir()
	for _, kind := range []string{"image/%d/%x.jpg", "gt/%d/%x.png"} {
		for number := range count {
			name := filepath.Join(root, fmt.Sprintf(kind, number%5, crc32.ChecksumIEEE(fmt.Append(nil, number))))
			if number < 5 {
				os.MkdirAll(filepath.Dir(name), 0o755)
			}
			if err := os.WriteFile(name, nil, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	return root
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAPlanDoesNotHoldItsItems(t *testing.T) {
	options := ingest.Options{
		Source:   source.Options{Datasets: []string{"cosal2015"}},
		Training: &training.Options{Size: training.Size{X: 256, Y: 256}, Shuffle: true, Holdout: 0.2},
	}
	heldFor := func(count int) int {
		plan, err := ingest.NewPlan(t.Context(), []string{emptyStills(t, count)}, newDest(t), options)
		if err != nil {
			t.Fatal(err)
		}
		defer plan.Close()
		items := map[string]int64{}
		for _, split := range plan.Datasets[0].Splits {
			items[split.Split] = split.Items
		}
		if want := map[string]int64{schema.Train: int64(count) * 4 / 5, schema.Validation: int64(count) / 5}; !maps.Equal(items, want) {
			t.Errorf("the splits are %v, not %v", items, want)
		}
		return liveBytes()
	}
	const few, many = 15_000, 45_000
	// An item's two paths alone are longer than this.
	const mostBytes = 50
	if small, large := heldFor(few), heldFor(many); large-small > (many-few)*mostBytes {
		t.Errorf("%d items hold %d bytes, and %d hold %d", few, small, many, large)
	}
}
