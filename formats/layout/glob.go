package layout

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// field is a placeholder of a pattern.
type field int

const (
	datasetField field = iota
	splitField
	groupField
	itemField
	frameField
	objectField
	observerField
)

var fieldNames = []string{"dataset", "split", "group", "item", "frame", "object", "observer"}

func (f field) String() string { return "{" + fieldNames[f] + "}" }

// captures holds the text that each placeholder stood for, or "".
type captures [observerField + 1]string

// climbs reports whether an id made of these names would, as a path, leave its folder.
func (c *captures) climbs() bool {
	return slices.Contains(c[:], "..") || slices.Contains(c[:], ".")
}

// glob matches one name of a file, folder or item, in any letter case or Unicode form.
type glob []token

type token struct {
	class tokenClass
	// choices are the texts that a literal may have.
	choices []string
	field   field
}

type tokenClass int

const (
	literal tokenClass = iota
	anyText
	anyCharacter
	anyDigit
	placeholder
)

// These bound the backtracking that one name can cost.
const (
	maxOpenTokens   = 3
	maxCombinations = 64
)

func parseGlob(text string) (glob, error) {
	var g glob
	open, combinations := 0, 1
	for rest := text; rest != ""; {
		next, length, err := parseToken(rest)
		if err != nil {
			return nil, err
		}
		if next.class == anyText || next.class == placeholder && next.field != frameField && !g.has(next.field) {
			open++
		}
		if combinations *= max(len(next.choices), 1); open > maxOpenTokens || combinations > maxCombinations {
			return nil, fmt.Errorf("%q is too loose: a name may have %d stars and placeholders besides {frame}, and %d combinations of choices", text, maxOpenTokens, maxCombinations)
		}
		next.choices = inBothForms(next.choices)
		g, rest = append(g, next), rest[length:]
	}
	return g, nil
}

// inBothForms adds the other way to spell accents, as macOS may split them from their letters in the names of files.
func inBothForms(texts []string) []string {
	for _, text := range texts {
		for _, form := range []norm.Form{norm.NFC, norm.NFD} {
			if spelt := form.String(text); spelt != text {
				texts = append(texts, spelt)
			}
		}
	}
	return texts
}

func parseToken(text string) (next token, length int, err error) {
	switch text[0] {
	case '*':
		return token{class: anyText}, 1, nil
	case '?':
		return token{class: anyCharacter}, 1, nil
	case '#':
		return token{class: anyDigit}, 1, nil
	case '{', '}':
		inside, _, closed := strings.Cut(text[1:], "}")
		if text[0] == '}' || !closed || strings.Contains(inside, "{") {
			return token{}, 0, fmt.Errorf("the braces in %q do not pair", text)
		}
		if strings.Contains(inside, "|") {
			return token{choices: strings.Split(inside, "|")}, len(inside) + 2, nil
		}
		index := slices.Index(fieldNames, inside)
		if index < 0 {
			return token{}, 0, fmt.Errorf("{%s} is not a placeholder; they are {%s}", inside, strings.Join(fieldNames, "}, {"))
		}
		return token{class: placeholder, field: field(index)}, len(inside) + 2, nil
	}
	if length = strings.IndexAny(text, "*?#{}"); length < 0 {
		length = len(text)
	}
	return token{choices: []string{text[:length]}}, length, nil
}

func (g glob) has(f field) bool {
	return slices.ContainsFunc(g, func(t token) bool { return t.class == placeholder && t.field == f })
}

// fixed returns the names that the glob matches, if it is one literal.
func (g glob) fixed() []string {
	if len(g) != 1 {
		return nil
	}
	return g[0].choices
}

// literalLength counts the characters that every match must have.
func (g glob) literalLength() (length int) {
	for _, t := range g {
		if t.class == literal {
			length += len(slices.MinFunc(t.choices, func(a, b string) int { return len(a) - len(b) }))
		}
	}
	return length
}

// match reports whether the whole name fits, and only then adds to found. A
// placeholder that is in found already must stand for the same text again.
func (g glob) match(name string, found *captures) bool {
	if len(g) == 0 {
		return name == ""
	}
	switch t, rest := &g[0], g[1:]; {
	case t.class == literal:
		for _, choice := range t.choices {
			if hasPrefixFold(name, choice) && rest.match(name[len(choice):], found) {
				return true
			}
		}
		return false
	case t.class == anyCharacter:
		_, size := utf8.DecodeRuneInString(name)
		return size > 0 && rest.match(name[size:], found)
	case t.class == anyDigit:
		return name != "" && isDigit(name[0]) && rest.match(name[1:], found)
	case t.class == placeholder && found[t.field] != "":
		return hasPrefixFold(name, found[t.field]) && rest.match(name[len(found[t.field]):], found)
	case t.isFrame():
		digits := leadingDigits(name)
		return digits != "" && g.capture(name, len(digits), found)
	}
	return g.matchOpen(name, found)
}

// matchOpen gives a star or placeholder the longest text that lets the rest fit.
func (g glob) matchOpen(name string, found *captures) bool {
	beforeFrame := len(g) > 1 && g[1].isFrame()
	for end := len(name); end > 0; end-- {
		if beforeFrame && isDigit(name[end-1]) {
			continue // the frame takes the whole number
		}
		if g.capture(name, end, found) {
			return true
		}
	}
	return g[0].class == anyText && g[1:].match(name, found)
}

func (g glob) capture(name string, end int, found *captures) bool {
	if g[0].class == anyText {
		return g[1:].match(name[end:], found)
	}
	found[g[0].field] = name[:end]
	if g[1:].match(name[end:], found) {
		return true
	}
	found[g[0].field] = ""
	return false
}

func (t *token) isFrame() bool { return t.class == placeholder && t.field == frameField }

func hasPrefixFold(name, prefix string) bool {
	return len(name) >= len(prefix) && strings.EqualFold(name[:len(prefix)], prefix)
}

func isDigit(character byte) bool { return '0' <= character && character <= '9' }

func leadingDigits(text string) string {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[:end]
}
