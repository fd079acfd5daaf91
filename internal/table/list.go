package table

import (
	"bytes"
	"io"
	"unicode/utf8"

	"github.com/salpack/salpack/internal/fault"
)

// Entry is one line of a list.
type Entry struct {
	Line int
	Text string
}

// List reads one name from each line; a name may hold spaces and commas. A
// title cannot be told from a name, so callers report the entries that name nothing.
func List(r io.Reader, name string, visit func(Entry)) error {
	lines, begun := newLineReader(r), false
	for {
		line, ok := lines.next()
		if !ok {
			return fault.InFile(name, lines.err)
		}
		if _, declares := declaredSeparator(line.text); declares && !begun || isComment(line.text) {
			continue
		}
		text := trim(bytes.Trim(line.text, " \t,;|"))
		if len(text) > 1 && text[0] == '"' && closingQuote(text, 0) == len(text)-1 {
			text = unquote(text)
		}
		if !utf8.Valid(text) {
			return badLine(line.number, "%.80q is not UTF-8 text", text).WithHint(saveAsUTF8).In(name)
		}
		if len(text) > 0 {
			begun = true
			visit(Entry{line.number, string(text)})
		}
	}
}
