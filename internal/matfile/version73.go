package matfile

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/salpack/salpack/internal/matfile/hdf5"
)

// hdf5Start is where the HDF5 data follows MATLAB's header.
const hdf5Start = 512

type version73Reader struct {
	*budget
	file *hdf5.File
	// All empty cells refer to one object. Any other is read, and paid for, as often as it is referred to.
	empty map[hdf5.Address]*array
}

func readVersion73(data []byte) (*File, error) {
	r := version73Reader{budget: newBudget(len(data)), empty: map[hdf5.Address]*array{}}
	var err error
	if r.file, err = hdf5.Open(data[min(len(data), hdf5Start):], r.spendBytes); err != nil {
		return nil, err
	}
	root, err := r.file.Object(r.file.Root)
	if err != nil {
		return nil, err
	}
	members, err := r.file.Members(root)
	if err != nil {
		return nil, err
	}
	file := &File{}
	for _, member := range members {
		if member.Name == "#refs#" {
			continue
		}
		variable, err := r.array(member.Address, 0)
		if err != nil {
			return nil, err
		}
		if member.Name == "#subsystem#" {
			file.objects = Value{array: variable}.Field("MCOS").array
		} else {
			file.add(member.Name, variable)
		}
	}
	return file, nil
}

func (r version73Reader) array(address hdf5.Address, depth int) (*array, error) {
	if err := r.spendArrays(1, depth); err != nil {
		return nil, err
	}
	if a := r.empty[address]; a != nil {
		return a, nil
	}
	object, err := r.file.Object(address)
	if err != nil {
		return nil, err
	}
	convert := r.dataset
	if object.IsGroup() {
		convert = r.group
	}
	a, err := convert(object, depth)
	if err == nil && a.count == 0 {
		r.empty[address] = a
	}
	return a, err
}

func classOf(object *hdf5.Object) string { return object.Attributes["MATLAB_class"].Text() }

func kindOf(class string) Kind {
	switch strings.TrimRight(class, "123468") {
	case "double", "single", "logical", "int", "uint", "canonical empty", "":
		return Numeric
	case "char":
		return Char
	case "cell":
		return Cell
	case "struct":
		return Struct
	case mapClass:
		return Map
	}
	return Other
}

func (r version73Reader) dataset(object *hdf5.Object, depth int) (*array, error) {
	data, err := r.file.Data(object)
	if err != nil {
		return nil, err
	}
	kind, stored := kindOf(classOf(object)), numbersOf(object.Type, data)
	dims := append([]int{1, 1}[:max(0, 2-len(object.Dims))], object.Dims...)
	slices.Reverse(dims)
	switch {
	case object.Attributes["MATLAB_empty"] != nil: // the data is the size
		if !slices.Contains(stored.dims(), 0) {
			return shaped(Other, 1, 1) // a struct without fields
		}
		return shaped(kind, stored.dims()...)
	case object.Type.Class == hdf5.Reference && object.Type.Size == 8:
		return r.cells(dims, data, depth)
	case kind == Map:
		dims = []int{1, 1}
	case kind != Numeric && kind != Char || stored.storage == 0:
		kind = Other
	}
	a, err := shaped(kind, dims...)
	if err == nil {
		a.numbers = stored
	}
	return a, err
}

// numbersOf has no storage if the type is not a real number.
func numbersOf(t hdf5.Type, data []byte) numbers {
	var choices []storage
	switch {
	case t.Class == hdf5.Float:
		choices = []storage{miSingle, miDouble}
	case t.Class == hdf5.Integer && t.Signed:
		choices = []storage{miInt8, miInt16, miInt32, miInt64}
	case t.Class == hdf5.Integer:
		choices = []storage{miUint8, miUint16, miUint32, miUint64}
	}
	i := slices.IndexFunc(choices, func(s storage) bool { return s.width() == t.Size })
	switch {
	case i < 0:
		return numbers{}
	case t.BigEndian:
		return numbersIn(binary.BigEndian, choices[i], data)
	}
	return numbers{choices[i], data}
}

func (r version73Reader) cells(dims []int, references []byte, depth int) (*array, error) {
	a, err := shaped(Cell, dims...)
	if err != nil {
		return nil, err
	}
	for reference := range slices.Chunk(references, 8) {
		child, err := r.array(hdf5.Address(binary.LittleEndian.Uint64(reference)), depth+1)
		if err != nil {
			return nil, err
		}
		a.children = append(a.children, child)
	}
	return a, nil
}

// group reads a struct, a struct array or a sparse matrix.
func (r version73Reader) group(object *hdf5.Object, depth int) (*array, error) {
	members, err := r.file.Members(object)
	if err != nil {
		return nil, err
	}
	a := &array{kind: Struct, dims: []int{1, 1}, count: 1}
	for _, member := range members {
		child, err := r.array(member.Address, depth+1)
		if err != nil {
			return nil, err
		}
		a.fields, a.children = append(a.fields, member.Name), append(a.children, child)
	}
	if rows := object.Attributes["MATLAB_sparse"]; len(rows) >= 8 {
		return r.sparse(a, numbers{miUint64, rows}.index(0))
	}
	if len(members) == 0 || a.children[0].kind != Cell {
		return a, nil
	}
	first, err := r.file.Object(members[0].Address)
	if err != nil || classOf(first) != "" {
		return a, err
	}
	return r.structArray(a, depth)
}

// structArray rearranges a group that has, for each field, references to its value in every element.
func (r version73Reader) structArray(byField *array, depth int) (*array, error) {
	first, fields := byField.children[0], byField.fields
	if err := r.spendArrays(first.count*len(fields), depth); err != nil {
		return nil, err
	}
	a := &array{kind: Struct, dims: first.dims, count: first.count, fields: fields, children: make([]*array, first.count*len(fields))}
	for i, field := range byField.children {
		if field.kind != Cell || field.count != a.count {
			return nil, damaged("the fields of a struct array differ in size")
		}
		for element, value := range field.children {
			a.children[element*len(fields)+i] = value
		}
	}
	return a, nil
}

func (r version73Reader) sparse(group *array, rows int) (*array, error) {
	parts := map[string]numbers{} // one without entries has only jc
	for i, name := range group.fields {
		parts[name] = group.children[i].numbers
	}
	a, err := shaped(Numeric, rows, parts["jc"].len()-1)
	if err != nil {
		return nil, err
	}
	data, hasData := parts["data"]
	if a.numbers = data; hasData && data.storage == 0 {
		return shaped(Other, a.dims...) // complex
	}
	return a, a.setSparse(parts["ir"], parts["jc"], r.budget)
}
