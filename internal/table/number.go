package table

import (
	"bytes"
	"regexp"
	"strconv"
)

// maxExact bounds the whole numbers that a float64 holds exactly.
const maxExact = 1 << 53

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// minusSign is what programs write for a hyphen under some locales, such as Sweden's.
var minusSign = []byte("\u2212")

// mark is the point or comma in a number.
type mark struct {
	char byte
	// mayGroup is true where it could separate thousands, as in 1,234.
	mayGroup bool
}

// parseNumber reads a finite decimal number with a point or a comma.
func parseNumber(cell []byte) (value float64, found mark, ok bool) {
	digits := cell
	if len(cell) > 0 && (cell[0] == '-' || cell[0] == '+') {
		digits = cell[1:]
	}
	var mantissa uint64
	markAt, hasExponent := -1, false
	for at, c := range digits {
		switch {
		case c-'0' <= 9:
			mantissa = mantissa*10 + uint64(c-'0')
		case (c == '.' || c == ',') && markAt < 0:
			markAt = at
		case c == 'e' || c == 'E' || c == '-' || c == '+':
			hasExponent = true
		case bytes.HasPrefix(digits[at:], minusSign):
			return parseNumber(bytes.ReplaceAll(cell, minusSign, []byte("-")))
		default:
			return 0, mark{}, false
		}
	}
	count, decimals := len(digits), 0
	if markAt >= 0 {
		count, decimals = count-1, count-markAt-1
		found = mark{digits[markAt], !hasExponent && decimals == 3 && markAt >= 1 && markAt <= 3 && digits[0] != '0'}
	}
	if hasExponent || count == 0 || count >= len(powersOfTen) {
		value, ok = parseLongNumber(cell, found)
		return value, found, ok
	}
	// Both operands are exact, so the quotient is correctly rounded.
	if value = float64(mantissa) / powersOfTen[decimals]; cell[0] == '-' {
		value = -value
	}
	return value, found, true
}

func parseLongNumber(cell []byte, found mark) (float64, bool) {
	if found.char == ',' {
		var buffer [32]byte
		cell = append(buffer[:0], cell...)
		cell[bytes.IndexByte(cell, ',')] = '.'
	}
	value, err := strconv.ParseFloat(string(cell), 64)
	return value, err == nil
}

// grouped fits numbers such as 1,234.5 and 1 234.
var grouped = regexp.MustCompile(`^[-+]?\d{1,3}([.,'\pZ]\d{3})+([.,]\d+)?$`)

func isNumber(cell []byte) bool {
	_, _, ok := parseNumber(cell)
	return ok
}

func isMissing(cell []byte) bool {
	if len(cell) == 0 || cell[len(cell)-1] <= '9' {
		return len(cell) == 0
	}
	for _, word := range []string{"nan", "-nan", "na", "n/a", "#n/a"} {
		if bytes.EqualFold(cell, []byte(word)) {
			return true
		}
	}
	return false
}

// decimalMarks collects what a table's numbers show about its decimal mark.
type decimalMarks struct{ point, comma markEvidence }

type markEvidence struct {
	// decimal is true once the mark has stood where it cannot separate thousands.
	decimal bool
	// doubt describes the first number in which it could.
	doubt error
}

func (m *decimalMarks) note(found mark, row *Row, column int) {
	evidence := &m.point
	if found.char == ',' {
		evidence = &m.comma
	}
	if !found.mayGroup {
		evidence.decimal = true
	} else if !evidence.decimal && evidence.doubt == nil {
		evidence.doubt = row.cellError(column, "%q may have a decimal mark or a thousands separator, and no other number settles which", row.cell(column)).
			WithHint("save the numbers with decimal points and without thousands separators")
	}
}

// ambiguity reports a number such as 1,234 that the whole table leaves in doubt.
// A point is decimal unless the table has decimal commas.
func (m *decimalMarks) ambiguity() error {
	switch {
	case !m.comma.decimal:
		return m.comma.doubt
	case !m.point.decimal:
		return m.point.doubt
	}
	return nil
}
