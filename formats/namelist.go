package formats

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/fvbommel/sortorder"
	"github.com/salpack/salpack/internal/spool"
)

// nameList holds file names in natural order. A tree may have millions, nearly all of them
// numbered frames, so of a run such as 0001.png to 0450.png it keeps only the first.
type nameList struct {
	runs  spool.List[nameRun]
	count int
	// extensions holds those of the names, so that most searches for what is not here read no name.
	extensions []string
}

// maxExtensions is more than a folder of a dataset has. A list with as many may have any other.
const maxExtensions = 16

// nameRun is a name, and the number of those that count on from it, with itself.
type nameRun struct {
	first string
	count int
}

func codeRun(c *spool.Coder, run *nameRun) {
	spool.Text(c, &run.first)
	spool.Number(c, &run.count)
}

func newNameList(store *spool.Store, sorted iter.Seq[string]) (list nameList) {
	runs, run := spool.NewWriterIn(store, codeRun), nameRun{}
	for name := range sorted {
		if run.count > 0 && countOn(run.first, run.count) != name {
			runs.Add(run)
			run = nameRun{}
		}
		if extension := path.Ext(name); run.count == 0 && !list.mayHave(extension) {
			list.extensions = append(list.extensions, strings.Clone(extension))
		}
		run, list.count = nameRun{cmp.Or(run.first, name), run.count + 1}, list.count+1
	}
	if run.count > 0 {
		runs.Add(run)
	}
	list.runs = runs.Finish()
	return list
}

func (l nameList) mayHave(extension string) bool {
	return len(l.extensions) == maxExtensions || slices.ContainsFunc(l.extensions, func(known string) bool { return strings.EqualFold(known, extension) })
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

// where yields the names of each run whose first passes a test, which must not depend on the number.
func (l nameList) where(test func(first string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run := range l.runs.Values() {
			if !test(run.first) {
				continue
			}
			for steps := range run.count {
				if !yield(countOn(run.first, steps)) {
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
		if len(endings) > 0 && !slices.ContainsFunc(endings, func(ending string) bool { return path.Ext(ending) == "" || l.mayHave(path.Ext(ending)) }) {
			return
		}
		for name := range l.where(mayEnd) {
			if (len(endings) == 0 || HasExtension(name, endings...)) && !yield(name) {
				return
			}
		}
	}
}

func (l nameList) contains(name string) bool {
	after := sort.Search(l.runs.Len(), func(index int) bool { return sortorder.NaturalLess(name, l.runs.At(index).first) })
	if after == 0 {
		return false
	}
	run := l.runs.At(after - 1)
	_, found := sort.Find(run.count, func(steps int) int { return sortorder.NaturalCompare(name, countOn(run.first, steps)) })
	return found
}
