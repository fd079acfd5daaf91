package matfile

import (
	"encoding/binary"
	"math"
)

// Kind is the sort of thing that an array holds.
type Kind uint8

// The kinds. Numeric includes logical and sparse arrays; Other is what cannot
// be read, such as complex numbers, function handles and most objects.
const (
	Other Kind = iota
	Numeric
	Char
	Cell
	Struct
	Map
)

func (k Kind) String() string {
	return [...]string{"unsupported", "numeric", "char", "cell", "struct", "containers.Map"}[k]
}

// array is one MATLAB array. Everything in it is in column-major order.
type array struct {
	kind     Kind
	dims     []int
	count    int      // the product of dims
	numbers  numbers  // numbers, UTF-16 code units, or the reference to an object
	sparse   *sparse  // where numbers belong, if not everywhere
	fields   []string // of a struct
	children []*array // cells, or the fields of each struct element in turn
}

const maxDimensions = 32

// shaped returns an array without content.
func shaped(kind Kind, dims ...int) (*array, error) {
	if len(dims) < 2 || len(dims) > maxDimensions {
		return nil, damaged("an array has %d dimensions", len(dims))
	}
	count, span := 1, 1 // span bounds the other dimensions of an empty array too
	for _, n := range dims {
		if n < 0 {
			return nil, damaged("an array has a negative size")
		}
		if n > MaxBytes/span {
			return nil, overLimit("an array of the MAT file has more than %d elements", MaxBytes)
		}
		count, span = count*n, span*max(n, 1)
	}
	return &array{kind: kind, dims: dims, count: count}, nil
}

// sparse places numbers[starts[c]:starts[c+1]] in column c, at the same entries of rows.
type sparse struct{ rows, starts numbers }

// setSparse makes the array sparse, after checking that every entry falls inside it.
func (a *array) setSparse(rows, starts numbers, b *budget) error {
	if len(a.dims) != 2 || starts.len() != a.dims[1]+1 || starts.index(0) != 0 {
		return damaged("a sparse matrix has the wrong number of columns")
	}
	for column := range a.dims[1] {
		from, to := starts.index(column), starts.index(column+1)
		if to < from || to > min(rows.len(), a.numbers.len()) {
			return damaged("a sparse matrix lacks entries")
		}
		for i := from; i < to; i++ {
			if row := rows.index(i); row < 0 || row >= a.dims[0] {
				return damaged("a sparse matrix has an entry outside it")
			}
		}
	}
	a.sparse = &sparse{rows, starts}
	return b.spendBytes(a.count) // its zeros take no room in the file, but may when it is used
}

// storage is a data type code of level 5. MATLAB stores whole doubles in the
// smallest integer type that holds them, so storage says nothing of class.
type storage uint32

const (
	miInt8       storage = 1
	miUint8      storage = 2
	miInt16      storage = 3
	miUint16     storage = 4
	miInt32      storage = 5
	miUint32     storage = 6
	miSingle     storage = 7
	miDouble     storage = 9
	miInt64      storage = 12
	miUint64     storage = 13
	miMatrix     storage = 14
	miCompressed storage = 15
	miUTF8       storage = 16
	miUTF16      storage = 17
	miUTF32      storage = 18
)

// width returns the bytes in one number, or 0 for what is not a number.
func (s storage) width() int {
	switch s {
	case miInt8, miUint8, miUTF8:
		return 1
	case miInt16, miUint16, miUTF16:
		return 2
	case miInt32, miUint32, miSingle, miUTF32:
		return 4
	case miDouble, miInt64, miUint64:
		return 8
	}
	return 0
}

// numbers are left as they were stored, in little-endian order, and converted when asked for.
type numbers struct {
	storage storage
	data    []byte
}

// numbersIn leaves data unchanged, copying it if its order is big-endian.
func numbersIn(order binary.ByteOrder, s storage, data []byte) numbers {
	width := s.width()
	if order == binary.LittleEndian || width < 2 {
		return numbers{s, data}
	}
	swapped := make([]byte, len(data)/width*width)
	for i := range swapped {
		swapped[i] = data[i^(width-1)]
	}
	return numbers{s, swapped}
}

func (n numbers) len() int {
	if width := n.storage.width(); width > 0 {
		return len(n.data) / width
	}
	return 0
}

func (n numbers) at(i int) float64 {
	le := binary.LittleEndian
	switch n.storage {
	case miDouble:
		return math.Float64frombits(le.Uint64(n.data[8*i:]))
	case miSingle:
		return float64(math.Float32frombits(le.Uint32(n.data[4*i:])))
	case miInt8:
		return float64(int8(n.data[i]))
	case miInt16:
		return float64(int16(le.Uint16(n.data[2*i:])))
	case miUint16, miUTF16:
		return float64(le.Uint16(n.data[2*i:]))
	case miInt32:
		return float64(int32(le.Uint32(n.data[4*i:])))
	case miUint32, miUTF32:
		return float64(le.Uint32(n.data[4*i:]))
	case miInt64:
		return float64(int64(le.Uint64(n.data[8*i:])))
	case miUint64:
		return float64(le.Uint64(n.data[8*i:]))
	}
	return float64(n.data[i])
}

// index returns number i as a size or position, or -1 if it cannot be one.
func (n numbers) index(i int) int {
	if v := n.at(i); v >= 0 && v <= math.MaxUint32 {
		return int(v)
	}
	return -1
}

// dims reads the sizes of an array, stopping once there are too many.
func (n numbers) dims() []int {
	all := make([]int, min(n.len(), maxDimensions+1))
	for i := range all {
		all[i] = n.index(i)
	}
	return all
}
