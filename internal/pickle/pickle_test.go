package pickle

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/internal/fault"
	py "github.com/salpack/salpack/internal/pickle/pickletest"
)

func writtenByPython(t testing.TB, protocol int) []byte {
	data, err := os.ReadFile(fmt.Sprintf("testdata/protocol%d.pickle", protocol))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(t *testing.T, data []byte) Value {
	t.Helper()
	value, err := Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func elements(array Array) (values []float64) {
	for i := range array.Len() {
		values = append(values, array.Float(i/array.Columns, i%array.Columns))
	}
	return values
}

func TestEveryProtocol(t *testing.T) {
	for protocol := range highestProtocol + 1 {
		t.Run(fmt.Sprint(protocol), func(t *testing.T) {
			values := decode(t, writtenByPython(t, protocol))
			equal(t, "plain", Get(values, "plain"), Tuple{
				nil, true, false, int64(7), int64(300), int64(-70000), int64(-1 << 40), 0x1p70, 0.25, "é\n\\€😀", "\x00\xff'", "",
			})
			equal(t, "scalar", Get(values, "scalar"), 2.5)
			if shared := Items(Get(values, "shared")); shared[0] != shared[1] {
				t.Error("a shared list became two")
			}
			for _, key := range []string{"c", "fortran", "big-endian"} {
				array, err := AsArray(Get(values, key))
				equal(t, key, []any{array.Rows, elements(array), err}, []any{2, []float64{1.5, -2, 3, 4, 5, 6}, nil})
			}
			frame, err := AsFrame(Get(values, "frame"))
			equal(t, "frame error", err, nil)
			equal(t, "frame", frame, Frame{
				"a": {&Dict{Pairs: []Value{"k", int64(1)}}, &Dict{Pairs: []Value{"k", int64(2)}}}, "n": {10.0, 20.0}, "b": {"x", "y"}, "c": {"z", nil},
			})
		})
	}
}

func TestPython2Strings(t *testing.T) {
	every := make([]byte, 256*2000) // longer than the reader's buffer once escaped
	for i := range every {
		every[i] = byte(i)
	}
	equal(t, "every byte", decode(t, py.String(string(every)).File()) == string(every), true)
	equal(t, "letters", decode(t, []byte(`S"it's\t\r\n\\x41"`+"\n.")), "it's\t\r\n\\x41")
	equal(t, "CRLF", decode(t, []byte("(S'a'\r\np1\r\nL5L\r\ng1\r\nt.")), Tuple{"a", int64(5), "a"})
}

func TestCallsAreOnlyRecorded(t *testing.T) {
	equal(t, "call", decode(t, py.Call("builtins", "print", py.String("hello")).File()), &Object{Class: Global{"builtins", "print"}, Args: Tuple{"hello"}})
}

func TestEveryCutIsTruncated(t *testing.T) {
	for _, protocol := range []int{0, 4} {
		data := writtenByPython(t, protocol)
		for length := 0; length < len(data); length += 7 {
			if _, err := Decode(bytes.NewReader(data[:length])); err == nil || fault.Describe(err).Code != fault.Truncated {
				t.Fatalf("protocol %d cut at %d: got %v", protocol, length, err)
			}
		}
	}
}

// endless repeats an opcode for ever.
type endless byte

func (e endless) ReadAt(buffer []byte, _ int64) (int, error) {
	for i := range buffer {
		buffer[i] = byte(e)
	}
	return len(buffer), nil
}

func TestRefusals(t *testing.T) {
	for name, test := range map[string]struct {
		input io.ReaderAt
		code  string
	}{
		"nesting":                          {endless('('), fault.OverLimit},
		"pending values":                   {endless('N'), fault.OverLimit},
		"opcodes":                          {endless(0x98), fault.OverLimit},
		"a value for each byte":            {strings.NewReader("N" + strings.Repeat("\x85", 3*freeOpcodes) + "."), fault.OverLimit},
		"one text encoded again and again": {strings.NewReader("c_codecs\nencode\nq\x00V" + strings.Repeat("a", 999) + "\n\x85q\x01" + strings.Repeat("h\x00h\x01R", 99) + "."), fault.Unreadable},
		"claimed length":                   {strings.NewReader("\x8e\xff\xff\xff\xff\xff\xff\xff\xff"), fault.OverLimit},
		"memo number":                      {strings.NewReader("Nr\xff\xff\xff\x7f."), fault.Unreadable},
		"unknown memo":                     {strings.NewReader("g4\n."), fault.Unreadable},
		"empty stack":                      {strings.NewReader("N(a."), fault.Unreadable},
		"bad escape":                       {strings.NewReader("S'\\xZ1'\n."), fault.Unreadable},
		"other format":                     {strings.NewReader("<html>"), fault.Unreadable},
	} {
		if _, err := Decode(test.input); err == nil || fault.Describe(err).Code != test.code {
			t.Errorf("%s: got %v, want code %s", name, err, test.code)
		}
	}
}

func TestLargeArraysAreReadOnRequest(t *testing.T) {
	values := make([]float64, 20_000) // longer than the reader's buffer once escaped
	for i := range values {
		values[i] = float64(i) / 7
	}
	file := py.List(py.Array(values[:999], 999), py.Array(values, 10_000, 2)).File()
	arrays := Items(decode(t, bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))))
	for index, want := range map[int][]float64{1: values, 0: values[:999]} {
		if array, err := AsArray(arrays[index]); err != nil || !reflect.DeepEqual(elements(array), want) {
			t.Errorf("array %d differs: %v", index, err)
		}
	}
	damaged := Items(decode(t, bytes.Replace(file, []byte(`\x00`), []byte(`\xZZ`), 1)))
	if _, err := AsArray(damaged[0]); err == nil {
		t.Error("a damaged array was read")
	}
}

func TestLongDictionary(t *testing.T) {
	var entries []py.Value
	for i := range 100 {
		entries = append(entries, py.Entry(fmt.Sprint(i%90), py.Int(i)))
	}
	dict := decode(t, py.Dict(entries...).File())
	for range 2 {
		equal(t, "values", []Value{Get(dict, "3"), Get(dict, "50"), Get(dict, "x")}, []Value{int64(93), int64(50), nil})
	}
}

func TestTooManyColumns(t *testing.T) {
	names, row := make([]string, MaxFrameColumns+1), slices.Repeat([]py.Value{py.None}, MaxFrameColumns+1)
	if _, err := AsFrame(decode(t, py.Frame(names, row).File())); err == nil || fault.Describe(err).Code != fault.OverLimit {
		t.Errorf("got %v", err)
	}
}

func TestArrayMustFillItsShape(t *testing.T) {
	if _, err := AsArray(decode(t, py.Array([]float64{1, 2, 3}, 2, 2).File())); err == nil {
		t.Error("three values were taken for two by two")
	}
}

// interpret tries every reading of a value and of what it holds, until the budget is spent.
func interpret(v Value, budget *int) {
	if *budget--; *budget < 0 {
		return
	}
	Number(v)
	inner := Items(v)
	if array, err := AsArray(v); err == nil {
		elements(array)
	}
	if _, err := AsFrame(v); err != nil && fault.KindOf(err) != fault.Data {
		panic(err)
	}
	switch v := v.(type) {
	case *Dict:
		inner = v.Pairs
	case *Object:
		inner = []Value{v.Args, v.State}
	}
	for _, member := range inner {
		interpret(member, budget)
	}
}

func FuzzDecode(f *testing.F) {
	for protocol := range highestProtocol + 1 {
		f.Add(writtenByPython(f, protocol))
	}
	f.Add(py.Frame([]string{"a"}, []py.Value{py.Scalar(1)}, []py.Value{py.Array([]float64{1, 2}, 2)}).File())
	f.Add(py.Array(make([]float64, smallestDeferred/32), smallestDeferred/32).File())
	f.Fuzz(func(t *testing.T, data []byte) {
		value, err := Decode(bytes.NewReader(data))
		if err != nil && fault.KindOf(err) != fault.Data {
			t.Fatalf("got %v, which is not bad data", err)
		}
		interpret(value, new(2000))
	})
}

// BenchmarkDecode reads runs of the size of SVR's: 3,600 samples in 35 columns, 9 of them wanted, and a dictionary for most samples.
func BenchmarkDecode(b *testing.B) {
	values, random := make([]float64, 3600*35), rand.New(rand.NewPCG(1, 2))
	for i := range values {
		values[i] = random.NormFloat64()
	}
	records := []py.Value{py.Array(values[:3600*9], 3600, 9), py.Array(values[3600*9:], 3600, 26)}
	for _, value := range values[:2000] {
		records = append(records, py.Dict(py.Entry("timestamp", py.Float(value)), py.Entry("norm_pos", py.Tuple(py.Scalar(value), py.Scalar(value)))))
	}
	run := py.List(records...)
	data := py.List(run, run, run, run).File()
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		runs, err := Decode(bytes.NewReader(data))
		if err != nil {
			b.Fatal(err)
		}
		for _, run := range Items(runs) {
			if _, err := AsArray(at(run, 0)); err != nil {
				b.Fatal(err)
			}
		}
	}
}
