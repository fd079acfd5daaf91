package matfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"unicode/utf16"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/inflate"
)

// Array classes and flags of level 5.
const (
	classCell    = 1
	classStruct  = 2
	classObject  = 3 // of the old kind: a struct with a class name
	classChar    = 4
	classSparse  = 5
	classDouble  = 6
	classUint64  = 15
	classOpaque  = 17
	flagComplex  = 0x800
	tagSize      = 8
	subsystemPos = 116 // where the header says where the objects are
)

// elements is a run of tagged data elements. After an error it yields empty ones.
type elements struct {
	order binary.ByteOrder
	rest  []byte
	err   error
}

func (e *elements) next() (storage, []byte) {
	if e.err == nil && len(e.rest) >= tagSize {
		word := e.order.Uint32(e.rest)
		kind, start, size := storage(word), tagSize, int(e.order.Uint32(e.rest[4:]))
		if word>>16 != 0 { // up to four bytes share the tag
			kind, start, size = storage(word&0xffff), 4, int(word>>16)
		}
		if end := start + size; end <= len(e.rest) {
			data := e.rest[start:end]
			if kind != miCompressed {
				end = min((end+7)&^7, len(e.rest))
			}
			e.rest = e.rest[end:]
			return kind, data
		}
	}
	e.err = fault.Dataf(fault.Truncated, "the MAT file ends in the middle of a variable")
	return 0, nil
}

func (e *elements) numbers() numbers {
	kind, data := e.next()
	return numbersIn(e.order, kind, data)
}

func (e *elements) bytes() []byte {
	_, data := e.next()
	return data
}

type level5Reader struct {
	*budget
	order binary.ByteOrder
}

func readLevel5(data []byte, order binary.ByteOrder) (*File, error) {
	r, file := level5Reader{newBudget(len(data)), order}, &File{}
	for top := (elements{order: order, rest: data[headerSize:]}); len(top.rest) > 0; {
		isSubsystem := uint64(len(data)-len(top.rest)) == order.Uint64(data[subsystemPos:])
		if err := r.spendArrays(1, 0); err != nil {
			return nil, err
		}
		name, variable, err := r.nextArray(&top, 0)
		if err != nil {
			return nil, err
		}
		if !isSubsystem {
			file.add(string(name), variable)
		} else if file.objects, err = r.subsystem(variable.numbers.data); err != nil {
			return nil, err
		}
	}
	return file, nil
}

// subsystem reads the small MAT file within the file that holds the objects.
func (r *level5Reader) subsystem(data []byte) (*array, error) {
	_, root, err := r.nextArray(&elements{order: r.order, rest: data[min(len(data), tagSize):]}, 0)
	if err != nil {
		return nil, err
	}
	wrapper := Value{array: root}.Field("MCOS")
	if wrapper.err != nil || len(wrapper.array.children) != 1 {
		return nil, nil // Java objects, which no accessor reads
	}
	return wrapper.array.children[0], nil
}

func (r *level5Reader) nextArray(from *elements, depth int) (name []byte, a *array, err error) {
	kind, data := from.next()
	if from.err != nil {
		return nil, nil, from.err
	}
	if kind == miCompressed && depth == 0 {
		if data, err = r.unpack(data); err != nil {
			return nil, nil, err
		}
		return r.nextArray(&elements{order: r.order, rest: data}, 1)
	}
	if kind != miMatrix {
		return nil, nil, damaged("data of type %d stands where an array should", kind)
	}
	if len(data) == 0 {
		a, err = shaped(Numeric, 0, 0)
		return nil, a, err
	}
	parts := elements{order: r.order, rest: data}
	name, a, err = r.array(&parts, depth)
	if parts.err != nil {
		err = parts.err
	}
	return name, a, err
}

// unpack returns the one element in a compressed one.
func (r *level5Reader) unpack(packed []byte) ([]byte, error) {
	return inflate.Sized(packed, tagSize, func(tag []byte) (int, error) {
		size := tagSize + int(r.order.Uint32(tag[4:]))
		if r.order == binary.BigEndian { // its numbers will be copied
			return size, r.spendBytes(2 * size)
		}
		return size, r.spendBytes(size)
	})
}

func (r *level5Reader) array(parts *elements, depth int) (name []byte, a *array, err error) {
	flags := parts.bytes()
	if len(flags) < 4 {
		return nil, nil, damaged("an array has no class")
	}
	word := r.order.Uint32(flags)
	class := word & 0xff
	if class == classOpaque {
		return r.opaque(parts, depth)
	}
	if a, err = shaped(Other, parts.numbers().dims()...); err != nil {
		return nil, nil, err
	}
	name = parts.bytes()
	switch {
	case word&flagComplex != 0:
	case class == classCell:
		a.kind, err = Cell, r.children(a, a.count, parts, depth)
	case class == classObject:
		parts.next()
		fallthrough
	case class == classStruct:
		a.kind, err = Struct, r.fields(a, parts, depth)
	case class == classChar:
		a.kind, err = Char, r.text(a, parts.numbers())
	case class == classSparse:
		a.kind, err = Numeric, r.sparse(a, parts)
	case class >= classDouble && class <= classUint64:
		a.kind, a.numbers = Numeric, parts.numbers()
		if a.numbers.len() != a.count {
			err = damaged("an array of %d numbers holds %d", a.count, a.numbers.len())
		}
	}
	return name, a, err
}

func (r *level5Reader) sparse(a *array, parts *elements) error {
	rows, starts := parts.numbers(), parts.numbers()
	a.numbers = parts.numbers()
	if n := starts.len(); n > 0 && len(a.numbers.data) == starts.index(n-1) {
		a.numbers.storage = miUint8 // MATLAB labels the bytes of a logical one as doubles
	}
	return a.setSparse(rows, starts, r.budget)
}

// text turns UTF-8 into the UTF-16 that the sizes of a char array count.
func (r *level5Reader) text(a *array, stored numbers) error {
	if a.numbers = stored; stored.storage != miUTF8 {
		return nil
	}
	const bytesWhileConverting = 8
	if err := r.spendBytes(bytesWhileConverting * len(stored.data)); err != nil {
		return err
	}
	units, err := binary.Append(nil, binary.LittleEndian, utf16.Encode(bytes.Runes(stored.data)))
	a.numbers = numbers{miUint16, units}
	return err
}

func (r *level5Reader) fields(a *array, parts *elements, depth int) error {
	length, names := parts.numbers(), parts.bytes()
	if length.len() != 1 || len(names) > 0 && length.index(0) < 1 {
		return damaged("a struct has no field names")
	}
	for width := length.index(0); len(names) > 0 && len(names) >= width; names = names[width:] {
		name, _, _ := bytes.Cut(names[:width], []byte{0})
		if err := cmp.Or(r.spendArrays(1, depth), r.spendBytes(len(name))); err != nil {
			return err
		}
		a.fields = append(a.fields, string(name))
	}
	if len(a.fields) == 0 { // the elements take no room in the file, but do when listed
		return r.spendArrays(a.count, depth)
	}
	return r.children(a, a.count*len(a.fields), parts, depth)
}

func (r *level5Reader) children(a *array, n int, parts *elements, depth int) (err error) {
	if n > len(parts.rest)/tagSize {
		return damaged("a cell array or struct lacks elements")
	}
	if err := r.spendArrays(n, depth+1); err != nil {
		return err
	}
	a.children = make([]*array, n)
	for i := range a.children {
		if _, a.children[i], err = r.nextArray(parts, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// opaque reads an object: three names, and an array that says where its properties are.
func (r *level5Reader) opaque(parts *elements, depth int) (name []byte, a *array, err error) {
	name, _, class := parts.bytes(), parts.bytes(), parts.bytes()
	a = &array{dims: []int{1, 1}, count: 1}
	if err := r.children(a, 1, parts, depth); err != nil {
		return nil, nil, err
	}
	if string(class) == mapClass {
		a.kind, a.numbers = Map, a.children[0].numbers
	}
	return name, a, nil
}
