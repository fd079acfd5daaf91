package ingest

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/internal/storage"
	"github.com/salpack/salpack/manifests"
)

// saveSplits keeps the split file in step with the plan's datasets, and leaves the rows of others as they are.
func (p *Plan) saveSplits(ctx context.Context) error {
	if p.job.Options.Training == nil {
		return nil
	}
	var rows spool.Index[string]
	err := p.dest.update(ctx, manifests.SplitFile, func() ([]byte, error) {
		byID := spool.NewSorter(spool.Text)
		if err := p.dest.loadSplits(ctx, func(id, split string) {
			if !slices.ContainsFunc(p.Datasets, func(d *DatasetPlan) bool { return strings.HasPrefix(id, d.Name+"/") }) {
				byID.Add(id, split)
			}
		}); err != nil {
			return nil, err
		}
		for _, d := range p.Datasets {
			for item := range d.selection.Divided.Values() {
				byID.Add(d.Name+"/"+item.Key, item.Split)
			}
		}
		if rows = byID.Finish(); rows.Len() == 0 {
			return nil, nil
		}
		return splitsText(rows), nil
	})
	if err != nil || rows.Len() > 0 {
		return err
	}
	return p.dest.files.Delete(ctx, manifests.SplitFile)
}

func splitsText(rows spool.Index[string]) []byte {
	size := len("item,split\n")
	for id, split := range rows.All() {
		size += len(id) + len(split) + len(",\n")
	}
	text := bytes.NewBuffer(make([]byte, 0, size)) // growing would take twice as much
	writer := csv.NewWriter(text)                  // which cannot fail
	writer.Write([]string{"item", "split"})
	for id, split := range rows.All() {
		writer.Write([]string{id, split})
	}
	writer.Flush()
	return text.Bytes()
}

// loadSplits visits the rows of the split file below its header, if there is such a file.
func (d destination) loadSplits(ctx context.Context, visit func(id, split string)) error {
	held, _, err := d.files.Load(ctx, manifests.SplitFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	reader := csv.NewReader(bytes.NewReader(held))
	reader.FieldsPerRecord = 2
	for header := true; ; header = false {
		switch row, err := reader.Read(); {
		case err == io.EOF:
			return nil
		case err != nil:
			return fault.Dataf(fault.BadRow, "%w", err).In(storage.Locate(d.files.String(), manifests.SplitFile)).
				WithHint("mend or delete the file, and run the command again")
		case !header:
			visit(row[0], row[1])
		}
	}
}
