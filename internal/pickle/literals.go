package pickle

import (
	"bytes"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"
)

// maxIntegerBytes is enough for any integer that a float64 can hold.
const maxIntegerBytes = 128

// decimal reads a protocol 0 integer, of which "00" and "01" are the booleans.
func (d *decoder) decimal() Value {
	text := bytes.TrimSuffix(d.line(), []byte{'L'})
	if string(text) == "00" || string(text) == "01" {
		return text[1] == '1'
	}
	if number, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return number
	}
	return d.float(text)
}

func (d *decoder) float(text []byte) float64 {
	number, err := strconv.ParseFloat(string(text), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		d.damaged("%.20q is not a number", text)
	}
	return number
}

// twosComplement reads a little-endian integer of any length.
func (d *decoder) twosComplement(data []byte) Value {
	if len(data) > maxIntegerBytes {
		d.overLimit(maxIntegerBytes, "bytes in one integer")
		return nil
	}
	slices.Reverse(data)
	number := new(big.Int).SetBytes(data)
	if len(data) > 0 && data[0] >= 0x80 {
		number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	if number.IsInt64() {
		return number.Int64()
	}
	nearest, _ := number.Float64()
	return nearest
}

// deferred is the content of an array that is still in the file.
type deferred func() (string, error)

// smallestDeferred is the length of text from which reading it again costs little beside unquoting it.
const smallestDeferred = 4096

// quotedString reads a Python 2 string. One that holds an array is put off,
// as unquoting is slow and a caller may want few of a file's arrays.
func (d *decoder) quotedString() Value {
	offset := d.offset
	quoted := d.line()
	length := len(quoted)
	if length < smallestDeferred || !d.awaitsArrayContent() {
		return d.keep(d.unquote(quoted))
	}
	return deferred(sync.OnceValues(func() (string, error) {
		d.long = slices.Grow(d.long[:0], length)[:length]
		if _, err := d.file.ReadAt(d.long, offset); err != nil {
			d.fail(err)
		}
		return d.keep(d.unquote(d.long)), d.err
	}))
}

// awaitsArrayContent reports whether the next value is the fifth of an ndarray's state.
func (d *decoder) awaitsArrayContent() bool {
	floor := d.floor()
	if floor == 0 || len(d.stack) != floor+4 {
		return false
	}
	_, ok := objectOf(d.stack[floor-1], "ndarray")
	return ok
}

const invalid = 0xff

var hexValues, escapedBytes = escapeTables()

func escapeTables() (hex, escaped [256]byte) {
	for c := range hex {
		hex[c] = invalid
		if value, err := strconv.ParseUint(string(rune(c)), 16, 8); err == nil {
			hex[c] = byte(value)
		}
	}
	for i, letter := range []byte(`\'"abfnrtv`) {
		escaped[letter] = "\\'\"\a\b\f\n\r\t\v"[i]
	}
	return hex, escaped
}

// unquote decodes, in place, a Python 2 string as repr wrote it.
func (d *decoder) unquote(quoted []byte) []byte {
	if len(quoted) < 2 || quoted[0] != quoted[len(quoted)-1] || quoted[0] != '\'' && quoted[0] != '"' {
		d.damaged("a string lacks its quotes")
		return nil
	}
	text, length := quoted[1:len(quoted)-1], 0
	for i := 0; i < len(text); length++ {
		c := text[i]
		switch {
		case c != '\\':
			i++
		case i+3 < len(text) && text[i+1] == 'x' && hexValues[text[i+2]]|hexValues[text[i+3]] != invalid:
			c = hexValues[text[i+2]]<<4 | hexValues[text[i+3]]
			i += 4
		case i+1 < len(text) && escapedBytes[text[i+1]] != 0:
			c = escapedBytes[text[i+1]]
			i += 2
		default:
			d.damaged("a string has the unknown escape %.4q", text[i:])
			return nil
		}
		text[length] = c
	}
	return text[:length]
}

// rawUnicode turns protocol 0 text, which is Latin-1 with \u and \U escapes, into UTF-8.
func (d *decoder) rawUnicode(raw []byte) []byte {
	text := make([]byte, 0, len(raw))
	for len(raw) > 0 {
		character, size := rune(raw[0]), 1
		if bytes.HasPrefix(raw, []byte(`\u`)) || bytes.HasPrefix(raw, []byte(`\U`)) {
			if size = 6; raw[1] == 'U' {
				size = 10
			}
			code, err := strconv.ParseUint(string(raw[2:min(size, len(raw))]), 16, 31)
			if err != nil || size > len(raw) {
				d.damaged("a string has the unknown escape %.10q", raw)
				return nil
			}
			character = rune(code)
		}
		text, raw = utf8.AppendRune(text, character), raw[size:]
	}
	return text
}

func latin1(text string) []byte {
	data := make([]byte, 0, len(text))
	for _, character := range text {
		data = append(data, byte(character))
	}
	return data
}
