package schema_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/pqarrow"

	"github.com/salpack/salpack/schema"
)

// BenchmarkParquet races salpack's pages against Arrow's own, which start with their rows already in columns.
func BenchmarkParquet(b *testing.B) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	rows := storeRows(b, 200, 100_000, 3000)
	shard := encode(b, schema.Parquet, schema.StoreColumns(), rows)
	readTable := func() arrow.Table {
		table, err := pqarrow.ReadTable(b.Context(), bytes.NewReader(shard), nil, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
		check(err)
		return table
	}
	table := readTable()
	plain := parquet.NewWriterProperties(parquet.WithDictionaryDefault(false), parquet.WithStats(false))
	race := func(name string, work func()) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				work()
			}
		})
	}
	race("write/own", func() { check(writeTo(io.Discard, schema.Parquet, schema.StoreColumns(), rows)) })
	race("write/library", func() { check(pqarrow.WriteTable(table, io.Discard, 100, plain, pqarrow.DefaultWriterProps())) })
	race("read/own", func() {
		_, err := decode(shard, schema.Parquet, schema.StoreColumns())
		check(err)
	})
	race("read/library", func() { readTable().Release() })
}
