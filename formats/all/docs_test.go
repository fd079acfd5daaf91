package all_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/all"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/schema"
)

var update = flag.Bool("update", false, "write the tables of docs/datasets.md")

const (
	page        = "../../docs/datasets.md"
	tablesStart = "<!-- Generated from the registry by: go test ./formats/all -run TestManual -update -->\n"
	tablesEnd   = "<!-- End of the generated tables. -->\n"
)

func TestManualListsTheRegistry(t *testing.T) {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, hasStart := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), tablesStart)
	written, after, hasEnd := strings.Cut(rest, tablesEnd)
	if !hasStart || !hasEnd {
		t.Fatalf("%s lacks the comments around its tables", page)
	}
	switch current := tables(t); {
	case *update:
		if err := os.WriteFile(page, []byte(before+tablesStart+current+tablesEnd+after), 0o644); err != nil {
			t.Fatal(err)
		}
	case written != current:
		t.Errorf("%s is stale; run this test with -update", page)
	}
}

func tables(t *testing.T) string {
	layers := layersInDownloads(t)
	var text strings.Builder
	for _, f := range families {
		fmt.Fprintf(&text, "\n### %s\n\n| Name | Title and link | Evidence | Has | Items by split | Licence |\n|---|---|---|---|---|---|\n", f.heading)
		for name := range strings.FieldsSeq(f.names) {
			adapter, err := formats.Named(all.Adapters(), name)
			if err != nil {
				t.Fatal(err)
			}
			info := adapter.Info()
			fmt.Fprintf(&text, "| `%s` | [%s](%s) | %s | %s | %s | %s |\n",
				name, info.Title, info.URL, info.Evidence, strings.Join(layers[name].Names(), ", "), splitsOf(info), info.Licence)
		}
	}
	return text.String() + "\n"
}

// layersInDownloads returns what any packaging of each dataset gives without rendering.
func layersInDownloads(t *testing.T) map[string]schema.Layers {
	layers := map[string]schema.Layers{}
	for _, fixtures := range rounds() {
		parent, _ := generateSideBySide(t, fixtures)
		for _, dataset := range sourcetest.List(t, parent, source.Options{}) {
			for item := range dataset.Items.Values() {
				layers[dataset.Info.Name] |= item.Has
			}
		}
	}
	return layers
}

func splitsOf(info formats.Info) string {
	var splits []string
	for _, count := range info.Expected {
		splits = append(splits, fmt.Sprint(count.Split, " ", count.Items))
	}
	if info.Folds > 0 {
		splits = append(splits, fmt.Sprint(info.Folds, " folds"))
	}
	if len(splits) == 0 {
		return "not checked"
	}
	return strings.Join(splits, ", ")
}
