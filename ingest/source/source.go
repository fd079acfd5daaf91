// Package source opens downloads and stores as one kind of thing: datasets whose
// items stream as finished samples. Conversion, validation, scoring and the
// viewer all read through it.
package source

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/download"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/schema"
)

// Options say how to read the sources, and which of their items to list.
type Options struct {
	// Adapters are the datasets to look for; nil is all that salpack knows.
	Adapters []formats.Adapter `json:"-"`
	// Layout, if given, describes the only dataset to look for.
	Layout Layout
	// Datasets, if any, names the only ones wanted, and settles any doubt about what the files are.
	Datasets []string
	// Fold picks the published fold that gives the splits, from 1.
	Fold int
	// SplitFile is a table of item (or group) and split, which overrides the datasets' own splits.
	SplitFile string
	// Splits, if any, names the only splits wanted.
	Splits []string
	// Limit, unless 0, keeps only the first so many items of each split.
	Limit int
	// Jobs is the number of cores that all streams share; 0 is all.
	Jobs int
	// SkipBad turns an archive that does not open into a warning.
	SkipBad bool
	// TrustShards reads a store without checking the hash of each shard first.
	TrustShards bool
	// Omit holds the paths of a store's shards that are not to be read.
	Omit []string
	// Bad, if set, gets each error of bad data that listing the downloads meets,
	// and the listing goes on without that archive or dataset.
	Bad func(*schema.Error) `json:"-"`
}

// Source is a set of opened downloads and stores. It is safe for concurrent streams.
type Source struct {
	options Options
	cores   ordered.Cores
	// ahead bounds the row groups that streams read before their turn.
	ahead  ordered.Cores
	stores []*store
	files  *download.FS // nil without downloads
	tree   *formats.Tree
	listed []*Dataset // also those of which no item is selected
}

// maxGroupsAhead bounds their memory. Reading a group is a tenth of the work of scoring it, so few readers feed many cores.
const maxGroupsAhead = 12

// Open opens downloads and stores, without listing them. Each location is a
// folder, an archive or an s3:// address.
func Open(ctx context.Context, locations []string, options Options) (*Source, error) {
	if options.Fold < 0 || options.Limit < 0 || options.Jobs < 0 {
		return nil, fault.Usagef("--fold, --limit and --jobs cannot be negative")
	}
	if err := options.chooseAdapters(); err != nil {
		return nil, err
	}
	s := &Source{options: options, cores: ordered.NewCores(options.Jobs)}
	s.ahead = make(ordered.Cores, min(s.Jobs()/2, maxGroupsAhead))
	var downloads []string
	for _, location := range locations {
		switch opened, err := openStore(ctx, location); {
		case err != nil:
			return nil, err
		case opened != nil:
			s.stores = append(s.stores, opened)
		default:
			downloads = append(downloads, location)
		}
	}
	if downloads != nil {
		var err error
		if s.files, err = download.Open(ctx, downloads); err != nil {
			return nil, err
		}
		s.tree = formats.NewTree(s.files)
	}
	return s, nil
}

// Close releases open archives and scratch space.
func (s *Source) Close() error {
	if s.files == nil {
		return nil
	}
	return errors.Join(s.tree.Close(), s.files.Close())
}

// Jobs returns the number of cores that the streams share.
func (s *Source) Jobs() int { return s.cores.Count() }

// List finds the datasets and the items of each that the options select.
func (s *Source) List(ctx context.Context) ([]*Dataset, error) {
	var datasets []*Dataset
	wanted := slices.Clone(s.options.Datasets)
	for _, store := range s.stores {
		stored, err := s.listStore(ctx, store)
		if err != nil {
			return nil, err
		}
		datasets = append(datasets, stored...)
		wanted = slices.DeleteFunc(wanted, func(name string) bool { return store.manifest.Dataset(name) != nil })
	}
	if s.files != nil {
		downloaded, err := s.listDownloads(ctx, wanted)
		if err != nil {
			return nil, s.displayed(err)
		}
		datasets = append(datasets, downloaded...)
	} else if len(wanted) > 0 {
		return nil, fault.Usagef("the store holds no dataset %q", wanted[0]).WithHint("`salpack inspect` shows what it holds")
	}
	if len(datasets) == 0 && s.options.Bad != nil {
		return nil, nil
	}
	slices.SortStableFunc(datasets, func(a, b *Dataset) int { return strings.Compare(a.Info.Name, b.Info.Name) })
	for index, dataset := range datasets[min(1, len(datasets)):] {
		if dataset.Info.Name == datasets[index].Info.Name {
			return nil, fault.Usagef("two of the sources hold %s", dataset.Info.Name).WithHint("give only one of them")
		}
	}
	s.listed = datasets
	return s.selectItems(datasets)
}

// Reference finds a listed dataset again, in another process that opened the same locations.
type Reference struct {
	Description schema.Description `json:"description"`
	// Roots are the folders in which the layout of a download begins.
	Roots []string `json:"roots,omitempty"`
}

// Resolve returns a dataset that can stream the items of an earlier listing. It lists none itself.
func (s *Source) Resolve(reference Reference) (*Dataset, error) {
	name := reference.Description.Name
	dataset := &Dataset{source: s, roots: reference.Roots}
	for _, store := range s.stores {
		if store.manifest.Dataset(name) != nil && reference.Roots == nil {
			dataset.store, dataset.Info = store, store.info(name)
			return dataset, nil
		}
	}
	var err error
	if dataset.adapter, err = formats.Named(s.options.Adapters, name); err != nil {
		return nil, err
	}
	dataset.Info = dataset.adapter.Info()
	dataset.Info.Description = reference.Description
	return dataset, nil
}

// displayed rewrites the path in an error about a download as the user would write it.
func (s *Source) displayed(err error) error {
	if err == nil || fault.Describe(err).Path == "" {
		return err
	}
	shown := *fault.Describe(err)
	shown.Path = s.files.Display(shown.Path)
	return &shown
}
