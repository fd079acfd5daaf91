package tracks

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/salpack/salpack/formats"
)

// Spill holds the samples of tables that many items share, from when they are
// parsed until their item is read. It is safe for concurrent use.
type Spill struct {
	// Create makes the file, which a small study never needs.
	Create func() (formats.ScratchFile, error)

	mutex sync.Mutex
	file  formats.ScratchFile
	// tail holds what follows the bytes that are written.
	tail    []byte
	written int64
}

// extent is a stretch of a Spill.
type extent struct{ offset, length int64 }

// tailBytes is how much a Spill gathers for one write.
const tailBytes = 1 << 20

func (s *Spill) add(data []byte) (added extent, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.tail) >= tailBytes {
		if s.file == nil {
			if s.file, err = s.Create(); err != nil {
				return extent{}, err
			}
		}
		if _, err := s.file.WriteAt(s.tail, s.written); err != nil {
			return extent{}, err
		}
		s.written, s.tail = s.written+int64(len(s.tail)), s.tail[:0]
	}
	added = extent{s.written + int64(len(s.tail)), int64(len(data))}
	s.tail = append(s.tail, data...)
	return added, nil
}

func (s *Spill) read(e extent) ([]byte, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	data := make([]byte, e.length)
	if e.offset >= s.written {
		copy(data, s.tail[e.offset-s.written:])
		return data, nil
	}
	_, err := s.file.ReadAt(data, e.offset)
	return data, err
}

// sample has the table's own coordinates and clock, in seconds or frames. What is not known is NaN.
type sample struct {
	start          float64 // with room for a time since 1970
	a, b, duration float32
}

const sampleBytes = 8 + 3*4

func (s sample) appendTo(data []byte) []byte {
	data = binary.LittleEndian.AppendUint64(data, math.Float64bits(s.start))
	for _, value := range [...]float32{s.a, s.b, s.duration} {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	return data
}

func appendDecoded(samples []sample, data []byte) []sample {
	single := func(at int) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(data[at:])) }
	for ; len(data) > 0; data = data[sampleBytes:] {
		samples = append(samples, sample{math.Float64frombits(binary.LittleEndian.Uint64(data)), single(8), single(12), single(16)})
	}
	return samples
}
