package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/salpack/salpack/internal/fault"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxLineBytes is the length of the longest line, or row with quoted line breaks.
const MaxLineBytes = 1 << 20

// The head of a table, in which its layout is looked for, ends at either bound.
const (
	headLines = 64
	headBytes = 256 << 10
)

type line struct {
	number int
	text   []byte
}

// lineReader yields the lines that hold more than separators.
type lineReader struct {
	scanner *bufio.Scanner
	count   int
	ahead   []line
	err     error
}

func newLineReader(r io.Reader) *lineReader {
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(make([]byte, 16<<10), MaxLineBytes+len("\r\n"))
	scanner.Split(splitLines)
	return &lineReader{scanner: scanner}
}

// splitLines ends a line at LF, CRLF or CR.
func splitLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	end := lineEnd(data)
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0 || (data[end] == '\r' && end+1 == len(data) && !atEOF):
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

// lineEnd searches by windows, so that a file without LF is not searched to its end for every line.
func lineEnd(data []byte) int {
	const window = 256
	for start := 0; start < len(data); start += window {
		part := data[start:min(start+window, len(data))]
		end := bytes.IndexByte(part, '\n')
		if end >= 0 {
			part = part[:end]
		}
		if carriageReturn := bytes.IndexByte(part, '\r'); carriageReturn >= 0 {
			end = carriageReturn
		}
		if end >= 0 {
			return start + end
		}
	}
	return -1
}

// next returns a line that is valid until the next call.
func (r *lineReader) next() (line, bool) {
	if len(r.ahead) > 0 {
		first := r.ahead[0]
		r.ahead = r.ahead[1:]
		return first, true
	}
	return r.scan()
}

func (r *lineReader) scan() (line, bool) {
	for r.err == nil && r.scanner.Scan() {
		r.count++
		text := r.scanner.Bytes()
		if bytes.IndexByte(text, 0) >= 0 {
			r.err = badLine(r.count, "has zero bytes, so the file is damaged, is an old .xls workbook or is not UTF-8 text").WithHint(saveAsUTF8)
		} else if !isEmptyRow(text) {
			return line{r.count, text}, true
		}
	}
	if r.err == nil {
		if r.err = r.scanner.Err(); errors.Is(r.err, bufio.ErrTooLong) {
			r.err = tooLong(r.count + 1)
		}
	}
	return line{}, false
}

// hasMoreRows looks ahead for a line that is no comment.
func (r *lineReader) hasMoreRows() bool {
	for {
		next, ok := r.next()
		if !ok {
			return false
		}
		if !isComment(next.text) {
			r.ahead = slices.Insert(r.ahead, 0, line{next.number, bytes.Clone(next.text)})
			return true
		}
	}
}

// head returns the first lines, which next will yield again.
func (r *lineReader) head() ([]line, error) {
	for size := 0; len(r.ahead) < headLines && size < headBytes; {
		next, ok := r.scan()
		if !ok {
			break
		}
		r.ahead = append(r.ahead, line{next.number, bytes.Clone(next.text)})
		size += len(next.text)
	}
	return r.ahead, r.err
}

func isEmptyRow(text []byte) bool {
	for _, c := range text {
		switch c {
		case ' ', '\t', ',', ';', '|', '"':
		default:
			return false
		}
	}
	return true
}

func isComment(text []byte) bool {
	text = trim(text)
	return len(text) > 0 && text[0] == '#' && !failedFormula.Match(text)
}

// failedFormula is what a spreadsheet leaves in a cell. It starts a damaged row, not a comment.
var failedFormula = regexp.MustCompile(`^#(N/A|NAME\?|(DIV/0|VALUE|REF|NUM|NULL)!)`)

const saveAsUTF8 = "save the file as UTF-8 text, or download it again"

func badLine(number int, format string, args ...any) *fault.Error {
	return fault.Dataf(fault.BadRow, format, args...).At("line %d", number).
		WithHint("correct the line, or download the file again")
}

func tooLong(number int) error {
	return fault.Dataf(fault.OverLimit, "is longer than the limit of %d bytes", MaxLineBytes).At("line %d", number).
		WithHint("check that the file is a table with one row on each line")
}
