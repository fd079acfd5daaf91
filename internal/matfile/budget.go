package matfile

import "github.com/salpack/salpack/internal/fault"

// What one file may hold.
const (
	MaxBytes  = 1 << 30 // of data, once unpacked
	MaxArrays = 1 << 21 // counting each cell, field name and field of a struct
	MaxDepth  = 64      // of cells and structs within each other
)

// Deflate can expand a thousandfold, so a small file gets less than MaxBytes. Among real
// files only fixation matrices come near that ratio, and they unpack to tens of megabytes.
const (
	baseBytes    = 128 << 20
	maxExpansion = 16
)

// arrayBytes is about what an array takes besides its data, together with a Value of it.
const arrayBytes = 256

// budget counts what a file has made the reader allocate.
type budget struct{ bytes, maxBytes, arrays int }

func newBudget(fileSize int) *budget {
	return &budget{maxBytes: min(baseBytes+maxExpansion*fileSize, MaxBytes)}
}

func (b *budget) spendBytes(n int) error {
	if n > b.maxBytes-b.bytes {
		return overLimit("the MAT file unpacks to more than %d MiB, the limit for a file of its size", b.maxBytes>>20)
	}
	b.bytes += n
	return nil
}

func (b *budget) spendArrays(n, depth int) error {
	if depth > MaxDepth {
		return overLimit("the MAT file nests cells and structs more than %d deep", MaxDepth)
	}
	if n > MaxArrays-b.arrays {
		return overLimit("the MAT file holds more than %d arrays", MaxArrays)
	}
	b.arrays += n
	return b.spendBytes(n * arrayBytes)
}

func overLimit(format string, args ...any) error {
	return fault.Dataf(fault.OverLimit, format, args...).WithHint("check that this is the dataset's own file; if you saved it, save it again with -v6")
}
