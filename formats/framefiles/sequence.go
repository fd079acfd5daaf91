package framefiles

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/schema"
)

const restore = "download or extract the clip again"

// sequence is the files of one folder, by rising number.
type sequence struct {
	dir   *formats.Dir
	layer schema.Layers
	files []numberedFile
	// strays are named unlike the rest, or repeat a number.
	strays []string
	// fromZero is true if the numbers were raised by one.
	fromZero bool
}

type numberedFile struct {
	number  int
	name    string
	pattern pattern
}

// pattern is the text around the number in a stem.
type pattern struct{ before, after string }

func scanSequence(dir *formats.Dir, layer schema.Layers) (sequence, error) {
	s := sequence{dir: dir, layer: layer, files: make([]numberedFile, 0, dir.FileCount())}
	extensions := formats.PictureExtensions
	if layer == schema.FixationsLayer && holdsMatrices(dir) {
		extensions = []string{".mat"}
	}
	for name := range dir.Files(extensions...) {
		if file, ok := parseName(name); ok {
			s.files = append(s.files, file)
		}
	}
	s.dropStrays(extensions)
	if last := len(s.files) - 1; last >= 0 && s.files[last].number > formats.MaxFrames {
		return s, fault.Dataf(fault.OverLimit, "its frame number is over the limit of %d", formats.MaxFrames).
			In(dir.Join(s.files[last].name)).WithHint("remove the file, or number the frames from 1")
	}
	return s, nil
}

// holdsMatrices reports whether a folder has numbered MAT files. Pictures beside them may be the frames.
func holdsMatrices(dir *formats.Dir) bool {
	for name := range dir.Files(".mat") {
		if _, numbered := parseName(name); numbered {
			return true
		}
	}
	return false
}

func parseName(name string) (numberedFile, bool) {
	stem := name[:strings.LastIndexByte(name, '.')]
	end := len(strings.TrimRightFunc(stem, func(r rune) bool { return !isDigit(r) }))
	start := len(strings.TrimRightFunc(stem[:end], isDigit))
	number := 0
	for _, digit := range stem[start:end] {
		number = min(number*10+int(digit-'0'), formats.MaxFrames+1)
	}
	return numberedFile{number, name, pattern{stem[:start], stem[end:]}}, start < end
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

// dropStrays keeps one file for each number, among those named as most are, so
// that a copy such as "0005 (1).png" does not pass for frame 1.
func (s *sequence) dropStrays(extensions []string) {
	usual := usualPattern(s.files)
	rank := func(file numberedFile) int {
		return slices.IndexFunc(extensions, func(e string) bool { return formats.HasExtension(file.name, e) })
	}
	slices.SortStableFunc(s.files, func(a, b numberedFile) int {
		if a.number != b.number {
			return cmp.Compare(a.number, b.number)
		}
		return cmp.Compare(rank(a), rank(b))
	})
	kept := s.files[:0]
	for _, file := range s.files {
		if file.pattern.matches(usual) && (len(kept) == 0 || kept[len(kept)-1].number != file.number) {
			kept = append(kept, file)
		} else {
			s.strays = append(s.strays, file.name)
		}
	}
	s.files = kept
}

func (p pattern) matches(other pattern) bool {
	return strings.EqualFold(p.before, other.before) && strings.EqualFold(p.after, other.after)
}

// usualPattern returns the commonest pattern, and of equally common ones the shortest.
func usualPattern(files []numberedFile) (usual pattern) {
	counts := map[pattern]int{}
	most := 0
	for _, file := range files {
		p := file.pattern
		counts[p]++
		if count := counts[p]; count > most || count == most && len(p.before)+len(p.after) < len(usual.before)+len(usual.after) {
			usual, most = p, count
		}
	}
	return usual
}

// countFromOne renumbers frames that somebody extracted counting from 0.
func (s *sequence) countFromOne() {
	if s.fromZero = len(s.files) > 0 && s.files[0].number == 0; s.fromZero {
		for index := range s.files {
			s.files[index].number++
		}
	}
}

// path returns the file of a number, or "".
func (s *sequence) path(number int) string {
	index, found := slices.BinarySearchFunc(s.files, number, func(file numberedFile, number int) int { return cmp.Compare(file.number, number) })
	if !found {
		return ""
	}
	return s.dir.Join(s.files[index].name)
}

func (s *sequence) warnOfOddFiles(listing *formats.Listing) {
	for _, name := range s.strays {
		listing.Warn(formats.UnpairedFile, s.dir.Join(name), "remove or rename it",
			"is left out: it repeats a frame, or is not named like %s", s.files[0].name)
	}
	if s.fromZero {
		listing.Warn(formats.Assumed, s.dir.Path, "if that is wrong, number the files from 1",
			"the files count from 0, so %s is taken as the first frame", s.files[0].name)
	}
}

// warnOfMissing reports the frames that other folders of the clip have and this one lacks.
func (s *sequence) warnOfMissing(all []int, listing *formats.Listing) {
	for index, number := range all {
		if index == len(s.files) || s.files[index].number != number {
			listing.Warn(formats.MissingPart, s.dir.Path, restore+"; if you extracted the frames, keep every frame of the video, once",
				"has %d of the clip's %d frames; the first that it lacks is %d", len(s.files), len(all), number)
			return
		}
	}
}
