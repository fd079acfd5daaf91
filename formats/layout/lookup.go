package layout

import (
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/spool"
)

// recordIndex finds the records that a list or table names. Its keys are folded.
type recordIndex struct {
	spool.Index[identity]
	clips bool
}

// nameKey is the same for each way to spell the name of a stimulus.
func nameKey(name string) string { return formats.Fold(formats.WithoutMediaExtension(name)) }

// numberKey is the same for 007, 7 and 7.0, as programs rewrite a name of digits, and "" for other names.
func numberKey(name string) string {
	if name = strings.TrimSuffix(name, ".0"); name == "" || leadingDigits(name) != name {
		return ""
	}
	return "/" + strings.TrimLeft(name, "0") // no name starts with a slash
}

// indexRecords files each record under its key, its item and, if groups is true, its group.
func (g *gathering) indexRecords(groups bool) recordIndex {
	index := spool.NewSorter(codeIdentity)
	var keys []string
	for r := range g.records.Values() {
		names := []string{r.key, r.found[itemField], r.found[groupField]}
		if keys = keys[:0]; !groups {
			names = names[:2]
		}
		for _, name := range names {
			for _, key := range []string{formats.Fold(name), numberKey(name)} {
				if key != "" && !slices.Contains(keys, key) {
					keys = append(keys, key)
					index.Add(key, r.identity)
				}
			}
		}
	}
	return recordIndex{index.Finish(), g.packaging.clips}
}

// keyFor returns the index's key for a name, or for the path of a picture or frame; "" if there is none.
// Of a path it tries the longest ending first, then those of the folders above it that are clips.
func (index recordIndex) keyFor(name string) string {
	if key := formats.Fold(name); index.Has(key) {
		return key
	}
	const longestKey = 3 // split, group and item
	whole := nameKey(name)
	elements := strings.Split(whole, "/")
	for end := len(elements); end > 0; end-- {
		for start := max(end-longestKey, 0); start < end; start++ {
			key := strings.Join(elements[start:end], "/")
			if first, found := index.First(key); found && (end == len(elements) || index.clips && formats.Fold(first.found[itemField]) == elements[end-1]) {
				return key
			}
		}
	}
	if key := numberKey(whole); index.Has(key) {
		return key
	}
	return ""
}

// keyForLine takes the longest start of a line that names something, as a name may hold spaces and commas too.
func (index recordIndex) keyForLine(line string) string {
	const mostWords = 32
	var starts []string
	for at, character := range line + " " {
		if strings.ContainsRune(" \t,;", character) {
			// What follows a file's extension is another column, such as the path of its mask.
			if starts = append(starts, line[:at]); len(formats.WithoutMediaExtension(line[:at])) < at || len(starts) == mostWords {
				break
			}
		}
	}
	for _, start := range slices.Backward(starts) {
		if key := index.keyFor(start); key != "" {
			return key
		}
	}
	return ""
}
