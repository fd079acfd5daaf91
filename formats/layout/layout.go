// Package layout reads datasets that are pictures or videos with annotations in
// folders or points in tables. Each is described by a short YAML file, and one engine runs them all:
// the built-in ones in datasets/, and those that users write. docs/layouts.md
// describes the format.
package layout

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/salpack/salpack/formats"
)

// engineVersion grows whenever the engine gives other rows for the same files and layout.
const engineVersion = 2

// layout is a checked layout file. It is a formats.Adapter.
type layout struct {
	info       formats.Info
	packagings []*packaging
	splits     []split
	known      names
	// folders are the squashed folder names that point to a built-in dataset.
	folders []string
	// origin is the template of Item.Origin.
	origin  string
	setup   *setup
	builtIn bool
}

func (l *layout) Info() formats.Info { return l.info }

// Parse returns the adapter that a user's layout file describes. A mistake is
// reported with the file's name and its line.
func Parse(fileName string, data []byte) (formats.Adapter, error) {
	l, err := parse(fileName, data, false)
	if err != nil {
		return nil, err
	}
	return l, nil
}

//go:embed datasets shared.yaml
var embedded embed.FS

func datasetFiles() []string {
	return append(must(fs.Glob(embedded, "datasets/video-objects/*.yaml")), must(fs.Glob(embedded, "datasets/co-saliency/*.yaml"))...)
}

// catalog is parsed on first need, so that commands that read no dataset start at once.
var catalog = sync.OnceValue(func() []*layout {
	var layouts []*layout
	for _, name := range datasetFiles() {
		layouts = append(layouts, must(parse(name, must(embedded.ReadFile(name)), true)))
	}
	return layouts
})

// must is for embedded files, whose mistakes any test finds.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprint("built-in layout: ", err))
	}
	return value
}

// Adapters returns an adapter for each built-in layout, family by family.
func Adapters() []formats.Adapter {
	adapters := make([]formats.Adapter, len(datasetFiles()))
	for index := range adapters {
		adapters[index] = builtIn(index)
	}
	return adapters
}

// describe fills in what users are told of the accepted files.
func (l *layout) describe() {
	var lines []string
	for index, p := range l.packagings {
		if index > 0 {
			lines = append(lines, "or")
		}
		for _, s := range p.sources {
			lines = append(lines, fmt.Sprintf("%-13s %s", s.kind.key, s.pattern.text))
		}
	}
	l.info.Layout = strings.Join(lines, "\n")
}
