package npy

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/salpack/salpack/internal/fault"
)

// Type is a numeric element type.
type Type struct {
	// Size is in bytes.
	Size      int
	kind      byte
	bigEndian bool
}

var numericTypes = []string{"f8", "f4", "f2", "i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1", "b1"}

// ParseType reads NumPy's name for a type, such as "<f8" or "|u1".
func ParseType(name string) (Type, error) {
	code := name
	if len(name) == len("<f8") {
		code = strings.TrimLeft(name, "<>|=")
	}
	if !slices.Contains(numericTypes, code) {
		return Type{}, fault.Dataf(fault.Unreadable, "holds elements of type %.40q, which are not plain numbers", name)
	}
	return Type{Size: int(code[1] - '0'), kind: code[0], bigEndian: name[0] == '>'}, nil
}

// Value decodes the element at the start of data.
func (t Type) Value(data []byte) float64 {
	var bits uint64
	for i := range t.Size {
		if !t.bigEndian {
			i = t.Size - 1 - i
		}
		bits = bits<<8 | uint64(data[i])
	}
	switch {
	case t.kind == 'i':
		unused := 64 - 8*t.Size
		return float64(int64(bits<<unused) >> unused)
	case t.kind != 'f':
		return float64(bits)
	case t.Size == 2:
		return half(bits)
	case t.Size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// Float32s fills values with the elements at the start of data.
func (t Type) Float32s(values []float32, data []byte) {
	switch t {
	case Type{Size: 4, kind: 'f'}:
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	case Type{Size: 8, kind: 'f'}:
		for i := range values {
			values[i] = float32(math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:])))
		}
	case Type{Size: 1, kind: 'u'}:
		for i := range values {
			values[i] = float32(data[i])
		}
	default:
		for i := range values {
			values[i] = float32(t.Value(data[t.Size*i:]))
		}
	}
}

// half decodes a 16-bit float. npyio misreads the subnormal ones, which are most of a map that sums to 1.
func half(bits uint64) float64 {
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	value := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		value = math.Ldexp(fraction, -24)
	case exponent == 0x1f && fraction == 0:
		value = math.Inf(1)
	case exponent == 0x1f:
		value = math.NaN()
	}
	if bits>>15 != 0 {
		return -value
	}
	return value
}
