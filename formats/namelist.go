package formats

import (
	"iter"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/fvbommel/sortorder"
)

// nameList holds file names in natural order. A tree may have millions, nearly all of them
// numbered frames, so of a run such as 0001.png to 0450.png it keeps only the first.
type nameList struct {
	firsts string // the first name of each run, end to end
	runs   []nameRun
}

// nameRun has the totals of a run and those before it.
type nameRun struct{ bytes, names uint32 }

func newNameList(sorted []string) nameList {
	var firsts strings.Builder
	var runs []nameRun
	for index, name := range sorted {
		if index > 0 && countOn(sorted[index-1], 1) == name {
			runs[len(runs)-1].names++
			continue
		}
		firsts.WriteString(name)
		runs = append(runs, nameRun{uint32(firsts.Len()), uint32(index + 1)})
	}
	return nameList{firsts.String(), runs}
}

// countOn adds to the last number in a name's stem. It returns "" if the sum does not fit in that number's digits.
func countOn(name string, steps int) string {
	if steps == 0 {
		return name
	}
	isDigit := func(at int) bool { return '0' <= name[at] && name[at] <= '9' }
	at := len(name) - len(path.Ext(name)) - 1
	for at >= 0 && !isDigit(at) {
		at--
	}
	next := []byte(name)
	for ; steps > 0; at, steps = at-1, steps/10 {
		if at < 0 || !isDigit(at) {
			return ""
		}
		steps += int(name[at] - '0')
		next[at] = byte('0' + steps%10)
	}
	return string(next)
}

func (l nameList) run(index int) (first string, count int) {
	var before nameRun
	if index > 0 {
		before = l.runs[index-1]
	}
	return l.firsts[before.bytes:l.runs[index].bytes], int(l.runs[index].names - before.names)
}

func (l nameList) count() int {
	if len(l.runs) == 0 {
		return 0
	}
	return int(l.runs[len(l.runs)-1].names)
}

// where yields the names of each run whose first passes a test, which must not depend on the number.
func (l nameList) where(test func(first string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for index := range l.runs {
			first, count := l.run(index)
			if !test(first) {
				continue
			}
			for steps := range count {
				if !yield(countOn(first, steps)) {
					return
				}
			}
		}
	}
}

// ending yields the names that have one of the endings, or all if there are none.
func (l nameList) ending(endings []string) iter.Seq[string] {
	// Only an ending's extension is common to a run: "_25.txt" reaches into the number.
	mayEnd := func(first string) bool {
		return len(endings) == 0 || slices.ContainsFunc(endings, func(ending string) bool { return HasExtension(first, path.Ext(ending)) })
	}
	return func(yield func(string) bool) {
		for name := range l.where(mayEnd) {
			if (len(endings) == 0 || HasExtension(name, endings...)) && !yield(name) {
				return
			}
		}
	}
}

func (l nameList) contains(name string) bool {
	after := sort.Search(len(l.runs), func(index int) bool {
		first, _ := l.run(index)
		return sortorder.NaturalLess(name, first)
	})
	if after == 0 {
		return false
	}
	first, count := l.run(after - 1)
	_, found := sort.Find(count, func(steps int) int { return sortorder.NaturalCompare(name, countOn(first, steps)) })
	return found
}
