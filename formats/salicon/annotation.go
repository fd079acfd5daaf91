package salicon

import (
	"bytes"
	"math"
	"strconv"

	"github.com/salpack/salpack/internal/fault"
)

// annotation is one worker's track on one picture, with its points still unparsed.
type annotation struct {
	imageID int64
	worker  []byte
	points  cursor
}

func (c *cursor) annotation() (a annotation) {
	hasImage := false
	c.expect('{')
	for first := true; c.more(first, '}'); first = false {
		switch string(c.key()) {
		case "image_id":
			a.imageID, hasImage = int64(c.number()), true
		case "worker_id":
			a.worker = c.name()
		case "fixations":
			a.points = c.skipPoints()
		default:
			c.value(0)
		}
	}
	if c.err == nil && (!hasImage || a.points.data == nil) {
		c.fail(fault.Dataf(fault.Unreadable, `not SALICON's JSON: an annotation lacks "image_id" or "fixations"`))
	}
	return a
}

// name returns a string or number as text, and null as nothing.
func (c *cursor) name() []byte {
	if c.peek() == '"' {
		return c.text()
	}
	if word := c.word(); string(word) != "null" {
		return word
	}
	return nil
}

// skipPoints returns a cursor on an array of points without looking inside it.
// It holds only numbers, so it ends at the last bracket before a brace or quote.
func (c *cursor) skipPoints() cursor {
	if c.peek() != '[' {
		c.expected("a list of points")
		return cursor{}
	}
	rest := c.data[c.at:]
	brace := bytes.IndexByte(rest, '}')
	if brace < 0 {
		c.fail(errShort)
		return cursor{}
	}
	rest, _, _ = bytes.Cut(rest[:brace], []byte{'"'})
	start := c.at
	c.at += bytes.LastIndexByte(rest, ']') + 1
	return cursor{data: c.data[:c.at], at: start}
}

func (c *cursor) number() float64 {
	word := c.word()
	number, err := strconv.ParseFloat(string(word), 64)
	if c.err == nil && (err != nil || math.IsNaN(number) || math.IsInf(number, 0)) {
		c.at -= len(word)
		c.expected("a number")
	}
	return number
}

// pairs appends the numbers of an array of points, two for each.
func (c *cursor) pairs(numbers []float64) []float64 {
	c.expect('[')
	for first := true; c.more(first, ']'); first = false {
		c.expect('[')
		numbers = append(numbers, c.number())
		c.expect(',')
		numbers = append(numbers, c.number())
		c.expect(']')
		if c.err == nil {
			numbers, c.at = plainPairs(numbers, c.data, c.at)
		}
	}
	if c.at < len(c.data) {
		c.expected("the end of the points")
	}
	return numbers
}

// plainPairs reads on for as long as pairs are written as ", [12, 345]", with or
// without the spaces, and returns where it stopped. Nearly every byte of a file passes through here.
func plainPairs(numbers []float64, data []byte, at int) ([]float64, int) {
	for len(data)-at >= lookahead {
		ahead := (*[lookahead]byte)(data[at:])
		if ahead[0] != ',' {
			break
		}
		i := pastSpace(ahead, 1)
		if ahead[i&aheadMask] != '[' {
			break
		}
		first, comma := smallNumber(ahead, i+1)
		j := pastSpace(ahead, comma+1)
		second, end := smallNumber(ahead, j)
		if comma == i+1 || end == j || ahead[comma&aheadMask] != ',' || ahead[end&aheadMask] != ']' {
			break
		}
		numbers, at = append(numbers, float64(first), float64(second)), at+end+1
	}
	return numbers, at
}

// The bytes ahead hold the longest plain pair, so masking an index only spares its bounds check.
const (
	lookahead = 16
	aheadMask = lookahead - 1
	maxDigits = 4
)

func pastSpace(ahead *[lookahead]byte, at int) int {
	if ahead[at&aheadMask] == ' ' {
		at++
	}
	return at
}

func smallNumber(ahead *[lookahead]byte, at int) (number, end int) {
	for end = at; end < at+maxDigits && ahead[end&aheadMask]-'0' <= 9; end++ {
		number = number*10 + int(ahead[end&aheadMask]-'0')
	}
	return number, end
}
