// Package matfile reads MATLAB's MAT files: level 5 (saved as -v6 or -v7) and 7.3.
//
// Accessors chain, and the first error travels down the chain with the path
// of the variable that caused it:
//
//	xs, err := file.Var("trials").At(3).Field("x").Floats()
package matfile

import (
	"encoding/binary"
	"strings"

	"github.com/salpack/salpack/internal/fault"
)

const (
	headerSize = 128
	level5     = 0x0100
	version73  = 0x0200
)

// File is the variables of a MAT file. It is safe for concurrent use.
type File struct {
	names     []string
	variables map[string]*array
	objects   *array // the cell array in which MATLAB keeps the properties of objects
}

// Read parses a whole file. The result may refer to data.
func Read(data []byte) (*File, error) {
	order, version, err := readHeader(data)
	switch {
	case err != nil:
		return nil, err
	case version == level5:
		return readLevel5(data, order)
	}
	return readVersion73(data)
}

func readHeader(data []byte) (order binary.ByteOrder, version uint16, err error) {
	if len(data) < headerSize {
		return nil, 0, fault.Dataf(fault.Truncated, "%d bytes are too few for a MAT file", len(data))
	}
	mark := string(data[headerSize-2 : headerSize])
	if order = binary.LittleEndian; mark == "MI" {
		order = binary.BigEndian
	}
	version = order.Uint16(data[headerSize-4:])
	if mark != "IM" && mark != "MI" || version != level5 && version != version73 {
		return nil, 0, fault.Dataf(fault.Unreadable, "not a MAT file of version 5 to 7.3").
			WithHint("%s; if it is whole, load it in MATLAB or Octave and save it again with -v7", fault.Redownload)
	}
	return order, version, nil
}

func (f *File) add(name string, variable *array) {
	if f.variables == nil {
		f.variables = map[string]*array{}
	}
	f.names, f.variables[name] = append(f.names, name), variable
}

// Names lists the variables: in the file's order, or by name for version 7.3.
func (f *File) Names() []string { return f.names }

// Has reports whether there is a variable of that name.
func (f *File) Has(name string) bool { return f.variables[name] != nil }

// Var returns the variable of that name.
func (f *File) Var(name string) Value {
	if !f.Has(name) {
		return Value{err: fault.Dataf(fault.Unreadable, "no variable %q; the file has %s", name, listed(f.names))}
	}
	return Value{file: f, array: f.variables[name], path: name}
}

// Only returns the variable of a file that has just one.
func (f *File) Only() Value {
	if len(f.names) != 1 {
		return Value{err: fault.Dataf(fault.Unreadable, "expected one variable; the file has %s", listed(f.names))}
	}
	return f.Var(f.names[0])
}

func listed(names []string) string {
	const shown = 12
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > shown:
		return strings.Join(names[:shown], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

func damaged(format string, args ...any) error {
	return fault.Dataf(fault.Unreadable, "damaged MAT file: "+format, args...)
}
