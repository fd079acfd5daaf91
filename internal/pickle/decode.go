package pickle

import (
	"bufio"
	"io"
	"math"
	"math/bits"

	"github.com/salpack/salpack/internal/fault"
)

// Limits of one pickle.
const (
	// MaxDepth is the number of containers that may be open at once.
	MaxDepth = 256
	// MaxPending is the number of values that may wait for their container.
	MaxPending = 1 << 20
	// MaxOpcodes bounds the number of values, and so their memory.
	MaxOpcodes = 16_000_000
	// MaxStringBytes bounds one string or array, as written.
	MaxStringBytes = 128 << 20
	// MaxTotalBytes bounds the strings and arrays that are read, together.
	MaxTotalBytes = 384 << 20
)

// A value takes some forty bytes of memory, so past its first opcodes a pickle must be
// long enough for them. Those of NumPy and pandas average well over two bytes each.
const (
	freeOpcodes    = 1 << 20
	bytesPerOpcode = 2
)

const highestProtocol = 5

// decoder is the pickle machine, as Python's pickletools module describes it.
type decoder struct {
	input
	file           io.ReaderAt
	stack, memo    []Value
	marks          []int
	opcodes, total int
}

// Decode reads one pickle. Large arrays of protocol 0 stay in the file until AsArray
// asks for them, so it must stay open, and the result is for one goroutine.
func Decode(file io.ReaderAt) (Value, error) {
	d := decoder{file: file, input: input{reader: bufio.NewReaderSize(io.NewSectionReader(file, 0, math.MaxInt64), bufferSize)}}
	for {
		start := d.offset
		opcode := d.byte()
		if opcode == '.' && len(d.stack) > 0 { // STOP
			return d.pop(), d.err
		}
		if d.opcodes++; d.opcodes > MaxOpcodes {
			d.overLimit(MaxOpcodes, "opcodes")
		} else if most := freeOpcodes + int(start/bytesPerOpcode); d.opcodes > most {
			d.overLimit(most, "opcodes for its length")
		}
		if d.step(opcode); d.err != nil {
			return nil, fault.Describe(d.err).At("byte %d", start)
		}
	}
}

func (d *decoder) step(opcode byte) {
	if !d.stackStep(opcode) && !d.containerStep(opcode) && !d.literalStep(opcode) && !d.objectStep(opcode) {
		d.damaged("unexpected opcode %#02x", opcode)
	}
}

func (d *decoder) stackStep(opcode byte) (known bool) {
	switch opcode {
	case '(': // MARK
		if d.marks = append(d.marks, len(d.stack)); len(d.marks) > MaxDepth {
			d.overLimit(MaxDepth, "levels of nesting")
		}
	case '0': // POP
		if len(d.marks) > 0 && d.floor() == len(d.stack) {
			d.popMarked()
		} else {
			d.pop()
		}
	case '1': // POP_MARK
		d.popMarked()
	case '2': // DUP
		d.push(d.top())
	case 'p': // PUT
		d.remember(d.memoIndex())
	case 'q': // BINPUT
		d.remember(d.unsigned(1))
	case 'r': // LONG_BINPUT
		d.remember(d.unsigned(4))
	case 0x94: // MEMOIZE
		d.remember(uint64(len(d.memo)))
	case 'g': // GET
		d.recall(d.memoIndex())
	case 'h': // BINGET
		d.recall(d.unsigned(1))
	case 'j': // LONG_BINGET
		d.recall(d.unsigned(4))
	case 0x80: // PROTO
		if protocol := d.byte(); protocol > highestProtocol {
			d.damaged("protocol %d is unknown", protocol)
		}
	case 0x95: // FRAME
		d.unsigned(8)
	case 0x98: // READONLY_BUFFER
	default:
		return false
	}
	return true
}

func (d *decoder) containerStep(opcode byte) (known bool) {
	switch opcode {
	case ')': // EMPTY_TUPLE
		d.push(Tuple{})
	case 't': // TUPLE
		d.push(newTuple(d.popMarked()))
	case 0x85, 0x86, 0x87: // TUPLE1, TUPLE2, TUPLE3
		d.push(newTuple(d.popLast(int(opcode - 0x84))))
	case ']', 0x8f: // EMPTY_LIST, EMPTY_SET
		d.push(&List{})
	case 'l', 0x91: // LIST, FROZENSET
		d.push(&List{newTuple(d.popMarked())})
	case 'a': // APPEND
		d.extend(d.popLast(1))
	case 'e', 0x90: // APPENDS, ADDITEMS
		d.extend(d.popMarked())
	case '}': // EMPTY_DICT
		d.push(&Dict{})
	case 'd': // DICT
		pairs := newTuple(d.popMarked())
		d.push(&Dict{})
		d.setItems(pairs)
	case 's': // SETITEM
		d.setItems(d.popLast(2))
	case 'u': // SETITEMS
		d.setItems(d.popMarked())
	default:
		return false
	}
	return true
}

func (d *decoder) literalStep(opcode byte) (known bool) {
	switch opcode {
	case 'N': // NONE
		d.push(nil)
	case 0x88, 0x89: // NEWTRUE, NEWFALSE
		d.push(opcode == 0x88)
	case 'I', 'L': // INT, LONG
		d.push(d.decimal())
	case 'K': // BININT1
		d.push(int64(d.unsigned(1)))
	case 'M': // BININT2
		d.push(int64(d.unsigned(2)))
	case 'J': // BININT
		d.push(int64(int32(d.unsigned(4))))
	case 0x8a: // LONG1
		d.push(d.twosComplement(d.counted(1)))
	case 0x8b: // LONG4
		d.push(d.twosComplement(d.counted(4)))
	case 'F': // FLOAT
		d.push(d.float(d.line()))
	case 'G': // BINFLOAT
		d.push(math.Float64frombits(bits.ReverseBytes64(d.unsigned(8))))
	case 'S': // STRING
		d.push(d.quotedString())
	case 'V': // UNICODE
		d.push(d.keep(d.rawUnicode(d.line())))
	case 'U', 'C', 0x8c: // SHORT_BINSTRING, SHORT_BINBYTES, SHORT_BINUNICODE
		d.push(d.keep(d.counted(1)))
	case 'T', 'B', 'X': // BINSTRING, BINBYTES, BINUNICODE
		d.push(d.keep(d.counted(4)))
	case 0x8d, 0x8e, 0x96: // BINUNICODE8, BINBYTES8, BYTEARRAY8
		d.push(d.keep(d.counted(8)))
	default:
		return false
	}
	return true
}

func (d *decoder) objectStep(opcode byte) (known bool) {
	switch opcode {
	case 'c': // GLOBAL
		d.push(Global{d.keep(d.line()), d.keep(d.line())})
	case 0x93: // STACK_GLOBAL
		name, _ := d.pop().(string)
		module, _ := d.pop().(string)
		d.push(Global{module, name})
	case 0x92: // NEWOBJ_EX, whose keyword arguments are dropped
		d.pop()
		fallthrough
	case 'R', 0x81: // REDUCE, NEWOBJ
		args := Items(d.pop())
		d.push(d.call(d.pop(), args))
	case 'i': // INST
		class := Global{d.keep(d.line()), d.keep(d.line())}
		d.push(d.call(class, newTuple(d.popMarked())))
	case 'o': // OBJ
		marked := newTuple(d.popMarked())
		d.push(d.call(at(marked, 0), marked[min(1, len(marked)):]))
	case 'b': // BUILD
		state := d.pop()
		if object, ok := d.top().(*Object); ok {
			object.State = state
		}
	default:
		return false
	}
	return true
}

// call records a call. The few that only spell out a plain value give that value.
func (d *decoder) call(callee Value, args Tuple) Value {
	class, ok := callee.(Global)
	if !ok {
		d.damaged("it calls something that has no name")
	}
	switch class.Name {
	case "_reconstructor", "_reconstruct", "__newobj__": // each makes an empty instance of its first argument
		if made, ok := at(args, 0).(Global); ok {
			return &Object{Class: made}
		}
	case "scalar":
		if number, ok := numpyScalar(args); ok {
			return number
		}
	case "encode":
		if text, ok := at(args, 0).(string); ok && class.Module == "_codecs" {
			return d.encode(text)
		}
	case "bytes":
		if len(args) == 0 {
			return ""
		}
	}
	return &Object{Class: class, Args: args}
}

// encode gives the bytes that Python 3 writes as text below protocol 3.
func (d *decoder) encode(text string) string {
	// A byte of the file is kept as at most two of UTF-8, and once more here, unless its text is encoded again and again.
	if int64(d.total) > 3*d.offset {
		d.damaged("it encodes more text than it holds")
	}
	return d.keep(latin1(text))
}

// keep copies bytes out of the input's buffers.
func (d *decoder) keep(data []byte) string {
	if d.total += len(data); d.total > MaxTotalBytes {
		d.overLimit(MaxTotalBytes, "bytes of strings and arrays")
		return ""
	}
	return string(data)
}
