package matfile_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/matfile"
	mat "github.com/salpack/salpack/internal/matfile/matfiletest"
	"github.com/salpack/salpack/internal/testenv"
)

func version73File() []byte {
	var w hdf5Writer
	one, two := w.doubles(1), w.doubles(2, 3)
	return w.file(map[string]uint64{
		"cells":   w.references(class("cell"), one, two, one),
		"chunked": w.chunked(),
		"empty":   w.object(class("cell"), attribute("MATLAB_empty", uint8(1)), shape(1, 2), compact([]float64{0, 3})),
		"records": w.group(class("struct"), map[string]uint64{"a": w.references(nil, one, two), "b": w.references(nil, two, one)}),
		"single":  w.group(class("struct"), map[string]uint64{"a": w.references(class("cell"), one, two)}),
		"sparse":  w.group(attribute("MATLAB_sparse", uint64(4)), map[string]uint64{"data": two, "ir": two, "jc": w.doubles(0, 0, 2)}),
	})
}

func TestVersion73(t *testing.T) {
	file := testenv.Must(matfile.Read(version73File()))
	for got, want := range map[string]string{
		describe(file.Var("cells")):                            "{[1 1] 1, [2 1] 5, [1 1] 1}",
		describe(file.Var("empty")):                            "{}",
		describe(file.Var("records")):                          "(a=[1 1] 1, b=[2 1] 5, a=[2 1] 5, b=[1 1] 1)",
		describe(file.Var("single")):                           "(a={[1 1] 1, [2 1] 5})",
		fmt.Sprint(testenv.Must(file.Var("chunked").Floats())): "[0 1 2 3 4 5 6 7 8]",
		fmt.Sprint(testenv.Must(file.Var("sparse").Nonzero())): "[(1,2) (1,3)]",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEachCellGivesWhatReadDoes(t *testing.T) {
	for _, data := range [][]byte{trialsFile(), uncompressed(trialsFile()), version73File()} {
		var got, want []string
		err := matfile.EachCell(data, func(variable string, cell matfile.Value) error {
			got = append(got, variable+describe(cell))
			return nil
		})
		file := testenv.Must(matfile.Read(data))
		for _, name := range file.Names() {
			for i := 0; file.Var(name).Kind() == matfile.Cell && i < file.Var(name).Len(); i++ {
				want = append(want, name+describe(file.Var(name).At(i)))
			}
		}
		if err != nil || got == nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
}

func TestHostileFilesAreRefused(t *testing.T) {
	deep := mat.Row(1)
	for range matfile.MaxDepth + 1 {
		deep = mat.Cell(deep)
	}
	flipped := trialsFile()
	flipped[len(flipped)-1] ^= 1
	var circle, vast, unwritten, shared hdf5Writer
	oneMegabyte := mat.File(mat.Fields{"x": mat.Bytes(make([]byte, 1<<20), 1024, 1024)})
	doubling := shared.doubles(1)
	for range 40 {
		doubling = shared.references(class("cell"), doubling, doubling)
	}
	noChunks := message(0x08, []uint8{3, 2, 3}, ^uint64(0), []uint32{2, 2, 8})
	for name, c := range map[string]struct {
		data []byte
		code string
	}{
		"deep cells":                     {mat.File(mat.Fields{"x": deep}), fault.OverLimit},
		"a vast matrix":                  {mat.File(mat.Fields{"x": mat.Doubles(nil, 1<<20, 1<<20)}), fault.OverLimit},
		"a billion empty structs":        {mat.File(mat.Fields{"x": mat.Struct(mat.Fields{}).Reshaped(1<<15, 1<<15)}), fault.OverLimit},
		"a claim of four gigabytes":      {slices.Concat(trialsFile()[:128], compressed(encode([]uint32{14, 0xfffffff0}))), fault.OverLimit},
		"missing numbers":                {mat.File(mat.Fields{"x": mat.Doubles([]float64{1}, 9, 9)}), fault.Unreadable},
		"a wrong checksum":               {flipped, fault.Unreadable},
		"a web page":                     {bytes.Repeat([]byte("<html>"), 40), fault.Unreadable},
		"a cut file":                     {trialsFile()[:200], fault.Truncated},
		"a cut HDF5 file":                {version73File()[:1000], fault.Truncated},
		"a cell that holds itself":       {circle.file(map[string]uint64{"x": circle.references(class("cell"), circle.next(), circle.next())}), ""},
		"a small file of many megabytes": {slices.Concat(oneMegabyte, bytes.Repeat(oneMegabyte[128:], 200)), fault.OverLimit},
		"a vast sparse matrix":           {sparseFile(1 << 28), fault.OverLimit},
		"chunks that were never written": {unwritten.file(map[string]uint64{"x": unwritten.object(class("double"), shape(1, 3000, 3000), noChunks)}), fault.Unreadable},
		"cells that share cells":         {shared.file(map[string]uint64{"x": doubling}), ""},
		"a vast dataset of 7.3":          {vast.file(map[string]uint64{"x": vast.object(class("double"), shape(1, 1<<40, 1<<40))}), fault.OverLimit},
	} {
		if _, err := matfile.Read(c.data); err == nil || fault.KindOf(err) != fault.Data || c.code != "" && fault.Describe(err).Code != c.code {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// sparseFile holds a matrix of two columns, with two entries.
func sparseFile(rows uint32) []byte {
	return encode(trialsFile()[:128], []uint32{14, 104, 6, 8, 5, 2, 5, 8, rows, 2, 1<<16 | 1, 's', 5, 8, 2, 3, 5, 12, 0, 0, 2, 0, 9, 16}, []float64{7, 8})
}

func TestStreamedCellsShareTheLimitOnArrays(t *testing.T) {
	cell := mat.Struct(mat.Fields{}).Reshaped(1000, 100)
	err := matfile.EachCell(mat.File(mat.Fields{"x": mat.Cell(slices.Repeat([]mat.Array{cell}, 30)...)}), func(string, matfile.Value) error { return nil })
	if err == nil || fault.Describe(err).Code != fault.OverLimit {
		t.Errorf("got %v", err)
	}
}

func compressed(data []byte) []byte {
	packed := deflated(data)
	return encode([]uint32{15, uint32(len(packed))}, packed)
}

// uncompressed returns a file as -v6 saves it, which a fuzzer can change without breaking a checksum.
func uncompressed(file []byte) []byte {
	plain := slices.Clone(file[:128])
	for rest := file[128:]; len(rest) > 0; {
		end := 8 + binary.LittleEndian.Uint32(rest[4:])
		if rest[0] == 15 {
			plain = append(plain, testenv.Must(io.ReadAll(testenv.Must(zlib.NewReader(bytes.NewReader(rest[8:end])))))...)
		} else { // the objects
			binary.LittleEndian.PutUint64(plain[116:], uint64(len(plain)))
			plain = append(plain, rest[:end]...)
		}
		rest = rest[end:]
	}
	return plain
}

// explore calls every accessor on a bounded part of a value.
func explore(v matfile.Value, depth int) {
	if v.Err() != nil || depth > 4 || v.Len() > 1<<12 {
		return
	}
	v.Text()
	v.Float()
	v.Floats()
	v.Nonzero()
	entries, _ := v.Entries()
	for _, entry := range entries[:min(len(entries), 4)] {
		explore(entry.Value, depth+1)
	}
	elements, _ := v.Elements()
	for _, element := range elements[:min(len(elements), 4)] {
		explore(element, depth+1)
	}
	for _, field := range v.Fields()[:min(len(v.Fields()), 4)] {
		explore(v.Field(field), depth+1)
	}
}

func readsOrIsBadData(t *testing.T, data []byte) {
	file, err := matfile.Read(data)
	if err == nil {
		for _, name := range file.Names() {
			explore(file.Var(name), 0)
		}
	}
	streamErr := matfile.EachCell(data, func(_ string, cell matfile.Value) error {
		explore(cell, 2)
		return nil
	})
	for _, err := range []error{err, streamErr} {
		if err != nil && fault.KindOf(err) != fault.Data {
			t.Fatal(err)
		}
	}
}

func FuzzLevel5(f *testing.F) {
	for _, file := range [][]byte{trialsFile(), mat.MapFile("m", mat.Fields{"a": mat.Row(1), "b": mat.Text("c")})} {
		f.Add(file)
		f.Add(uncompressed(file))
	}
	f.Add(sparseFile(4))
	f.Fuzz(readsOrIsBadData)
}

func FuzzVersion73(f *testing.F) {
	f.Add(version73File())
	f.Fuzz(readsOrIsBadData)
}
