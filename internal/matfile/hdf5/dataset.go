package hdf5

import (
	"math"
	"slices"

	"github.com/salpack/salpack/internal/inflate"
)

// Layouts and filters.
const (
	compact    = 0
	contiguous = 1
	chunked    = 2

	deflateFilter    = 1
	shuffleFilter    = 2
	fletcher32Filter = 3
)

// Data returns the elements of a dataset. The result may be part of the file's bytes.
func (f *File) Data(dataset *Object) ([]byte, error) {
	size := byteSize(dataset.Dims, dataset.Type.Size)
	if !f.reserve(size) || size == 0 {
		return nil, f.err
	}
	r := &reader{f, dataset.layout}
	var class, rank int
	switch version := r.uint(1); version {
	case 1, 2:
		rank, class = r.uint(1), r.uint(1)
		if r.skip(5); class == compact {
			r.skip(4*rank + 4)
		}
	case 3:
		if class = r.uint(1); class == compact {
			r.skip(2)
		} else if class == chunked {
			rank = r.uint(1)
		}
	default:
		f.unsupported("layout version", version)
	}
	var data []byte
	switch class {
	case compact:
		data = r.bytes(size)
	case contiguous:
		data = f.at(r.address()).bytes(size)
	case chunked:
		data = f.readChunks(dataset, r, rank-1, size)
	default:
		f.unsupported("layout", class)
	}
	return data, f.err
}

// byteSize returns the bytes in an array, or math.MaxInt if they are too many to count.
func byteSize(dims []int, elementSize int) int {
	size := elementSize
	for _, n := range dims {
		if n < 0 || n > 0 && size > math.MaxInt/n {
			return math.MaxInt
		}
		size *= n
	}
	return size
}

// reserve reports whether reading may go on, and take so many more bytes.
func (f *File) reserve(bytes int) bool {
	f.fail(f.allocate(bytes))
	return f.err == nil
}

func (f *File) readChunks(dataset *Object, layout *reader, rank, size int) []byte {
	if rank != len(dataset.Dims) || rank == 0 {
		f.damaged("chunks do not have the dimensions of their dataset")
		return nil
	}
	if size/inflate.MaxRatio > len(f.data) { // MATLAB writes every chunk
		f.damaged("a dataset is larger than the file could hold")
		return nil
	}
	tree, shape := layout.address(), make([]int, rank)
	for i := range shape {
		shape[i] = layout.uint(4)
	}
	data := make([]byte, size) // chunks that were never written are zero
	if tree == undefined {
		return data
	}
	f.walk(tree, 8+8*(rank+1), 0, func(key *reader, leaf Address) {
		stored, skipped, origin := f.at(leaf).bytes(key.uint(4)), key.uint(4), make([]int, rank)
		for i := range origin {
			if origin[i] = key.uint(8); origin[i] < 0 || origin[i] >= dataset.Dims[i] {
				f.damaged("a chunk lies outside its dataset")
			}
		}
		chunk := f.unfilter(dataset, stored, skipped, byteSize(shape, dataset.Type.Size))
		if f.err == nil && len(chunk) > 0 {
			place(data, dataset, chunk, shape, origin)
		}
	})
	return data
}

// unfilter undoes the filters, but for those whose bits are set in skipped.
func (f *File) unfilter(dataset *Object, chunk []byte, skipped, size int) []byte {
	for i := len(dataset.filters) - 1; i >= 0 && f.err == nil; i-- {
		switch filter := dataset.filters[i]; {
		case skipped>>i&1 != 0:
		case filter == fletcher32Filter:
			chunk = chunk[:max(len(chunk)-4, 0)]
		case !f.reserve(max(size, len(chunk))): // each of the others makes a copy
		case filter == deflateFilter:
			var err error
			chunk, err = inflate.Sized(chunk, 0, func([]byte) (int, error) { return size, nil })
			f.fail(err)
		case filter == shuffleFilter:
			chunk = unshuffle(chunk, dataset.Type.Size)
		default:
			f.unsupported("filter", filter)
		}
	}
	if len(chunk) != size {
		f.damaged("a chunk has the wrong size")
	}
	return chunk
}

func unshuffle(planes []byte, width int) []byte {
	elements, count := make([]byte, len(planes)), len(planes)/width
	for plane := range min(width, len(planes)) {
		for i, b := range planes[plane*count:][:count] {
			elements[i*width+plane] = b
		}
	}
	return elements
}

// axis is a dimension along which a chunk has n slices to copy, so many bytes apart.
type axis struct{ n, dataStep, chunkStep int }

// place copies the part of a chunk that lies inside its dataset.
func place(data []byte, dataset *Object, chunk []byte, shape, origin []int) {
	var outer []axis
	run := dataset.Type.Size // bytes that are adjacent in both
	dataStep, chunkStep := run, run
	for i, length := range slices.Backward(dataset.Dims) {
		n := min(shape[i], length-origin[i])
		if run == dataStep && run == chunkStep {
			run *= n
		} else if n > 1 {
			outer = append(outer, axis{n, dataStep, chunkStep})
		}
		data, dataStep, chunkStep = data[origin[i]*dataStep:], dataStep*length, chunkStep*shape[i]
	}
	copyRuns(data, chunk, run, outer)
}

// copyRuns copies a run of bytes at each place along the axes, of which the last is the outermost.
func copyRuns(data, chunk []byte, run int, axes []axis) {
	if len(axes) == 0 {
		copy(data, chunk[:run])
		return
	}
	inner, along := axes[:len(axes)-1], axes[len(axes)-1]
	for i := range along.n {
		copyRuns(data[i*along.dataStep:], chunk[i*along.chunkStep:], run, inner)
	}
}
