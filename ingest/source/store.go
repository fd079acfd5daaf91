package source

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/cache"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/internal/storage"
	"github.com/salpack/salpack/manifests"
	"github.com/salpack/salpack/schema"
)

// store is an opened store.
type store struct {
	files    storage.Store
	manifest *manifests.Manifest
	verified cache.Once[string, struct{}] // by a shard's path
}

// IsStore reports whether salpack wrote, or began to write, a store or training shards at a location.
func IsStore(ctx context.Context, location string) (bool, error) {
	files, err := storeFiles(ctx, location)
	return files != nil, err
}

// storeFiles returns nil where IsStore is false.
func storeFiles(ctx context.Context, location string) (storage.Store, error) {
	if info, err := os.Stat(location); !storage.IsRemote(location) && (err != nil || !info.IsDir()) {
		return nil, nil
	}
	files, err := storage.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	manifest, _, err := files.Load(ctx, manifests.ManifestFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// A download may have a manifest.json of its own.
	if bytes.Contains(manifest, []byte(`"format_version"`)) {
		return files, nil
	}
	if state, err := files.List(ctx, manifests.StateFolder); len(state) == 0 || err != nil {
		return nil, err
	}
	return files, nil
}

// openStore returns nil for a location that is not a store.
func openStore(ctx context.Context, location string) (*store, error) {
	files, err := storeFiles(ctx, location)
	if files == nil {
		return nil, err
	}
	manifest, err := manifests.Load(ctx, files)
	if err != nil {
		return nil, err
	}
	if manifest.Kind != manifests.Store {
		return nil, fault.Usagef("these are training shards, which no longer hold the original annotations").In(location).
			WithHint("give the download or the store that they were cut from")
	}
	return &store{files: files, manifest: manifest}, nil
}

func (s *store) info(name string) formats.Info {
	stored := s.manifest.Dataset(name)
	// Sizes were checked when the rows were written.
	return formats.Info{Description: stored.Description, Version: stored.Versions.Adapter, SizesDiffer: true}
}

// verify checks a shard against its hash, once, so that an altered store gives an error and not other numbers.
func (s *store) verify(ctx context.Context, shard manifests.Shard) error {
	return s.verified.Check(shard.Path, func() error { return manifests.VerifyShard(ctx, s.files, shard) })
}

// shardReader keeps the last shard that it read open, as the index of one may take long to parse.
type shardReader struct {
	*store
	ahead   ordered.Cores // nil reads no group before its turn
	path    string
	open    *schema.Reader
	groups  []int
	release func()
}

func (s *shardReader) close() {
	if s.release != nil {
		s.release()
	}
	*s = shardReader{store: s.store, ahead: s.ahead}
}

// rows yields some rows of a shard as samples.
func (s *shardReader) rows(ctx context.Context, shard manifests.Shard, first, count int, names []string, visit func(*schema.Sample) bool) error {
	if s.path != shard.Path {
		s.close()
		open, release, err := manifests.OpenShard(ctx, s.files, s.manifest, shard)
		if err != nil {
			return err
		}
		s.path, s.open, s.groups, s.release = shard.Path, open, open.Groups(), release
	}
	cuts := cutAtGroups(s.groups, first, first+count)
	read := func(part int) ([]*schema.Sample, error) { return s.samples(cuts[part], cuts[part+1], names) }
	for samples, err := range ordered.Ahead(s.ahead, len(cuts)-1, read) {
		for index, sample := range samples {
			samples[index] = nil // so that it is freed once it is used
			if !visit(sample) {
				return nil
			}
		}
		if err != nil {
			return fault.InFile(storage.Locate(s.files.String(), shard.Path), err)
		}
	}
	return nil
}

// samples returns the open shard's rows from first up to end, or up to an error.
func (s *shardReader) samples(first, end int, names []string) (samples []*schema.Sample, _ error) {
	columns := make([]schema.Column, len(names))
	for index, name := range names {
		if at := schema.ColumnIndex(s.manifest.Columns, name); at >= 0 {
			columns[index] = s.manifest.Columns[at]
		}
	}
	for row, err := range s.open.Rows(first, end-first, names...) {
		var sample *schema.Sample
		if err == nil {
			sample, err = schema.SampleOf(columns, row)
		}
		if err != nil {
			return samples, err
		}
		samples = append(samples, sample)
	}
	return samples, nil
}

// cutAtGroups returns first, each row before end at which a later group begins, and end.
func cutAtGroups(groups []int, first, end int) []int {
	cuts, next := []int{first}, 0
	for _, rows := range groups {
		if next += rows; next >= end {
			break
		} else if next > first {
			cuts = append(cuts, next)
		}
	}
	return append(cuts, end)
}
