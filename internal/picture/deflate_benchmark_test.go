package picture

import (
	"bytes"
	"image"
	"testing"

	"github.com/klauspost/compress/zlib"

	"github.com/salpack/salpack/internal/inflate"
	"github.com/salpack/salpack/internal/picture/deflate"
	"github.com/salpack/salpack/internal/pool"
)

// BenchmarkDeflate races package deflate against the library that it would otherwise be.
func BenchmarkDeflate(b *testing.B) {
	mask := blobs(500, 375, 3, 50)
	for i, level := range mask.Pix {
		mask.Pix[i] = level / 0x80 * 0xff
	}
	for _, c := range []struct {
		name string
		img  *image.Gray
	}{{"sphere", blobs(2048, 1024, 100, 15)}, {"dense", blobs(640, 480, 200, 19)}, {"mask", mask}} {
		rows := filterRows(c.img.Pix, c.img.Stride, c.img.Rect.Dx(), c.img.Rect.Dy())
		var stream bytes.Buffer
		library := must(zlib.NewWriterLevel(&stream, zlib.BestSpeed))
		b.Run("compress/"+c.name+"/own", func(b *testing.B) {
			room, size := make([]byte, deflate.Bound(len(rows))), 0
			for b.Loop() {
				size = deflate.Compress(room, rows)
			}
			b.ReportMetric(float64(size), "bytes")
		})
		compress := func() {
			stream.Reset()
			library.Reset(&stream)
			must(library.Write(rows))
			must(0, library.Close())
		}
		b.Run("compress/"+c.name+"/library", func(b *testing.B) {
			for b.Loop() {
				compress()
			}
			b.ReportMetric(float64(stream.Len()), "bytes")
		})
		compress()
		b.Run("inflate/"+c.name+"/own", func(b *testing.B) {
			for b.Loop() {
				pool.Bytes.Put(must(deflate.Inflate([][]byte{stream.Bytes()}, len(rows))))
			}
		})
		b.Run("inflate/"+c.name+"/library", func(b *testing.B) {
			whole := make([]byte, len(rows))
			for b.Loop() {
				must(0, inflate.Into(whole, stream.Bytes()))
			}
		})
	}
}
