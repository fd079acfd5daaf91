package spool

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// Codec passes each field of a value to a Coder. The one function both packs and unpacks.
type Codec[T any] func(c *Coder, value *T)

// Coder packs the fields that it is given, or fills in those of a zero value.
type Coder struct {
	unpacking bool
	packed    []byte
	// record is unpacked from at on.
	record string
	at     int
}

// Unpacking reports whether the fields are being filled in.
func (c *Coder) Unpacking() bool { return c.unpacking }

// Number codes an integer.
func Number[N ~int | ~int64 | ~uint16](c *Coder, n *N) {
	if c.unpacking {
		*n = N(c.takeNumber())
	} else {
		c.putNumber(uint64(*n))
	}
}

// putNumber and takeNumber code seven bits in a byte. Unlike encoding/binary they read strings, and store no pointer.
func (c *Coder) putNumber(value uint64) {
	for ; value >= 0x80; value >>= 7 {
		c.packed = append(c.packed, byte(value)|0x80)
	}
	c.packed = append(c.packed, byte(value))
}

func (c *Coder) takeNumber() (value uint64) {
	for shift := 0; ; shift += 7 {
		next := c.record[c.at]
		c.at++
		if value |= uint64(next&0x7f) << shift; next < 0x80 {
			return value
		}
	}
}

func (c *Coder) take(size int) string {
	c.at += size
	return c.record[c.at-size : c.at]
}

// Text codes a string. An unpacked one shares the memory of its block.
func Text(c *Coder, text *string) {
	if !c.unpacking {
		c.putNumber(uint64(len(*text)))
		c.packed = append(c.packed, *text...)
	} else if size := c.takeNumber(); size > 0 {
		*text = c.take(int(size))
	}
}

// Texts codes several strings.
func Texts(c *Coder, texts ...*string) {
	for _, text := range texts {
		Text(c, text)
	}
}

// Bytes codes a slice of bytes. An empty one comes back as nil.
func Bytes[B ~[]byte](c *Coder, data *B) {
	size := len(*data)
	if Number(c, &size); !c.unpacking {
		c.packed = append(c.packed, *data...)
	} else if size > 0 {
		*data = B(c.take(size))
	}
}

// Array codes bytes whose number is fixed.
func Array[B byte | int8](c *Coder, values []B) {
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
	if c.unpacking {
		copy(data, c.take(len(data)))
	} else {
		c.packed = append(c.packed, data...)
	}
}

// Word is quicker than Number for one that uses all its bits, as a hash does.
func Word(c *Coder, word *uint64) {
	if c.unpacking {
		*word = binary.LittleEndian.Uint64([]byte(c.take(8)))
	} else {
		c.packed = binary.LittleEndian.AppendUint64(c.packed, *word)
	}
}

// Flag codes a bool.
func Flag(c *Coder, flag *bool) {
	bit := 0
	if *flag {
		bit = 1
	}
	if Number(c, &bit); c.unpacking {
		*flag = bit == 1
	}
}

// Float codes a float64.
func Float(c *Coder, value *float64) {
	bits := math.Float64bits(*value)
	if Word(c, &bits); c.unpacking {
		*value = math.Float64frombits(bits)
	}
}

// Slice codes a slice. An empty one comes back as nil.
func Slice[T any](c *Coder, values *[]T, codec Codec[T]) {
	count := len(*values)
	if Number(c, &count); c.unpacking && count > 0 {
		*values = make([]T, count)
	}
	for index := range *values {
		codec(c, &(*values)[index])
	}
}

// Nothing is the codec of an index that has only keys.
func Nothing(*Coder, *struct{}) {}

// packer keeps what a codec is given, so that it need not be allocated for each value.
type packer[T any] struct {
	codec Codec[T]
	coder Coder
	value T
}

func (p *packer[T]) pack(to []byte, value T) []byte {
	p.coder, p.value = Coder{packed: to}, value
	p.codec(&p.coder, &p.value)
	return p.coder.packed
}

func (p *packer[T]) unpack(record string) T {
	p.coder, p.value = Coder{unpacking: true, record: record}, *new(T)
	p.codec(&p.coder, &p.value)
	return p.value
}
