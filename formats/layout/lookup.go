package layout

import (
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
)

// recordIndex finds the records that a list or table names. Its keys are folded.
type recordIndex map[string][]*record

// nameKey is the same for each way to spell the name of a stimulus.
func nameKey(name string) string { return formats.Fold(formats.WithoutMediaExtension(name)) }

// numberKey is the same for 007, 7 and 7.0, as programs rewrite a name of digits, and "" for other names.
func numberKey(name string) string {
	if name = strings.TrimSuffix(name, ".0"); name == "" || leadingDigits(name) != name {
		return ""
	}
	return "/" + strings.TrimLeft(name, "0") // no name starts with a slash
}

func (index recordIndex) add(r *record, names ...string) {
	for _, name := range names {
		for _, key := range []string{formats.Fold(name), numberKey(name)} {
			if known := index[key]; key != "" && (known == nil || known[len(known)-1] != r) {
				index[key] = append(known, r)
			}
		}
	}
}

// lookUp takes a name, or the path of a picture or frame. Of a path it tries the
// longest ending first, then those of the folders above it that are clips.
func (index recordIndex) lookUp(name string) []*record {
	if records := index[formats.Fold(name)]; records != nil {
		return records
	}
	const longestKey = 3 // split, group and item
	key := nameKey(name)
	elements := strings.Split(key, "/")
	for end := len(elements); end > 0; end-- {
		for start := max(end-longestKey, 0); start < end; start++ {
			records := index[strings.Join(elements[start:end], "/")]
			if records != nil && (end == len(elements) || records[0].packaging.clips && formats.Fold(records[0].found[itemField]) == elements[end-1]) {
				return records
			}
		}
	}
	return index[numberKey(key)]
}

// lookUpLine takes the longest start of a line that names something, as a name may hold spaces and commas too.
func (index recordIndex) lookUpLine(line string) []*record {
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
		if records := index.lookUp(start); records != nil {
			return records
		}
	}
	return nil
}
