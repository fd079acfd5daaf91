package sourcetest

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

// Conform generates a fixture, and checks that its dataset alone among the
// adapters claims it, and reads it as the contract of rows demands. A fixture
// with a layout is read by that instead.
func Conform(t *testing.T, f fixture.Fixture, adapters ...formats.Adapter) {
	if f.NeedsFFmpeg {
		testenv.Program(t, "ffmpeg")
	}
	top := filepath.Join(t.TempDir(), "Téléchargements 1")
	folder, expected, err := f.Generate(filepath.Join(top, "extra"), fixture.Size{})
	if err != nil {
		t.Fatal(err)
	}
	options := source.Options{Adapters: adapters}
	if f.Layout != "" {
		options.Layout = source.Layout{File: fixture.LayoutFile, Text: []byte(f.Layout)}
	}
	datasets := List(t, folder, options)
	index := slices.IndexFunc(datasets, func(d *source.Dataset) bool { return d.Info.Name == f.Dataset })
	if index < 0 || len(datasets) > 1 {
		t.Fatalf("recognised as %s, among %d datasets", datasets[0].Info.Name, len(datasets))
	}
	dataset := datasets[index]
	rows, _, err := Samples(t, dataset, source.Reading{Want: schema.AllLayers})
	if err != nil {
		t.Fatal(err)
	}
	checkExpected(t, rows, expected)
	checkItems(t, dataset, rows)
	for _, row := range rows {
		CheckRow(t, row)
	}
	checkAnotherProcess(t, folder, options, dataset, rows)
	checkSingleLayers(t, dataset, rows, expected.Layers)

	// Litter and extra folders above change neither rows nor stored paths.
	for _, litter := range []string{"Thumbs.db", ".DS_Store", "__MACOSX/._0001.png"} {
		os.MkdirAll(filepath.Dir(filepath.Join(folder, litter)), 0o755)
		if err := os.WriteFile(filepath.Join(folder, litter), []byte("litter"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	sameRows(t, "from two folders above", Read(t, top, options), rows)
}

func checkExpected(t *testing.T, rows []*schema.Sample, expected fixture.Expected) {
	counts, ids := map[string]int{}, map[string]bool{}
	var layers schema.Layers
	for _, row := range rows {
		if ids[row.ID] {
			t.Errorf("%s occurs twice", row.ID)
		}
		counts[row.Split]++
		ids[row.ID], layers = true, layers|row.Layers()
	}
	if !maps.Equal(counts, expected.Rows) {
		t.Errorf("rows by split are %v, want %v", counts, expected.Rows)
	}
	if layers != expected.Layers {
		t.Errorf("layers are %v, want %v", layers, expected.Layers)
	}
	if len(expected.IDs) == 0 {
		t.Error("the fixture expects no id")
	}
	for _, id := range expected.IDs {
		if !ids[id] {
			t.Errorf("no row is %s; the first is %s", id, rows[0].ID)
		}
	}
}

// checkItems compares what the listing promised with the rows that came.
func checkItems(t *testing.T, dataset *source.Dataset, rows []*schema.Sample) {
	for item := range dataset.Items.Values() {
		id, count := dataset.ID(item), 0
		var layers schema.Layers
		for ; count < len(rows) && (rows[count].ID == id || item.Clip && filepath.ToSlash(filepath.Dir(rows[count].ID)) == id); count++ {
			if layers |= rows[count].Layers(); count > 0 && rows[count].Frame.Value <= rows[count-1].Frame.Value {
				t.Errorf("%s is out of order", rows[count].ID)
			}
		}
		if item.Clip && item.Video == "" && item.Frames > 0 && count != item.Frames || !item.Clip && count != 1 {
			t.Errorf("%s has %d rows, but lists %d frames", id, count, item.Frames)
		}
		if listed := source.Layers(item); layers&^listed != 0 || item.Has&^layers != 0 {
			t.Errorf("%s has the layers %v, but lists %v", id, layers, listed)
		}
		rows = rows[count:]
	}
}

// checkAnotherProcess reads the items as a worker does: from JSON, on a tree that nobody has listed.
func checkAnotherProcess(t *testing.T, folder string, options source.Options, dataset *source.Dataset, rows []*schema.Sample) {
	type message struct {
		Reference source.Reference
		Items     formats.Items
	}
	sent, err := json.Marshal(message{dataset.Reference(), dataset.Items})
	var received message
	if err == nil {
		err = json.Unmarshal(sent, &received)
	}
	if err != nil {
		t.Fatal(err)
	}
	opened, err := source.Open(t.Context(), []string{folder}, options)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	resolved, err := opened.Resolve(received.Reference)
	if err != nil {
		t.Fatal(err)
	}
	resolved.Items = received.Items
	again, _, err := Samples(t, resolved, source.Reading{Want: schema.AllLayers})
	if err != nil {
		t.Fatal(err)
	}
	sameRows(t, "in another process", again, rows)
}

// checkSingleLayers asks for one layer at a time, which must not change it.
func checkSingleLayers(t *testing.T, dataset *source.Dataset, rows []*schema.Sample, layers schema.Layers) {
	byID := map[string]*schema.Sample{}
	for _, row := range rows {
		byID[row.ID] = row
	}
	first := *dataset
	first.Items = dataset.Items.Slice(0, 1)
	for _, layer := range []schema.Layers{schema.SaliencyLayer, schema.HeadSaliencyLayer, schema.MaskLayer, schema.InstancesLayer} {
		if !layers.Has(layer) {
			continue
		}
		alone, _, err := Samples(t, &first, source.Reading{Want: layer})
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range alone {
			if whole := byID[row.ID]; whole == nil || !reflect.DeepEqual(*row.Picture(layer), *whole.Picture(layer)) {
				t.Errorf("%s of %s differs when it alone is wanted", layer, row.ID)
			}
		}
	}
}

func sameRows(t *testing.T, how string, got, want []*schema.Sample) {
	if len(got) != len(want) {
		t.Fatalf("%s there are %d rows, not %d", how, len(got), len(want))
	}
	columns := schema.StoreColumns()
	for index := range got {
		gotRow, _ := got[index].Row()
		wantRow, _ := want[index].Row()
		for column := range wantRow {
			if !reflect.DeepEqual(gotRow[column], wantRow[column]) {
				t.Fatalf("%s, %s of %s differs", how, columns[column].Name, want[index].ID)
			}
		}
	}
}
