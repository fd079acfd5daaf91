package source

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/manifests"
)

// selectItems applies the split file, the choice of splits and the limit, and drops datasets that keep no item.
func (s *Source) selectItems(datasets []*Dataset) ([]*Dataset, error) {
	options := s.options
	if options.Fold > 0 && !slices.ContainsFunc(datasets, func(d *Dataset) bool { return d.Info.Folds > 0 }) {
		return nil, fault.Usagef("--fold cannot work: no download among the sources has published folds")
	}
	if options.SplitFile != "" {
		if err := applySplitFile(options.SplitFile, datasets); err != nil {
			return nil, err
		}
	}
	var present []string
	for _, dataset := range datasets {
		present = append(present, dataset.Splits()...)
	}
	slices.Sort(present)
	present = slices.Compact(present)
	wanted := slices.Clone(options.Splits)
	for index, split := range wanted {
		if slices.Contains(present, split) {
			continue
		}
		if wanted[index] = SplitNamed(split); !slices.Contains(present, wanted[index]) {
			return nil, fault.Usagef("no source has a split %q", split).WithHint("the splits here are %s", strings.Join(present, ", "))
		}
	}
	first := datasets[:min(1, len(datasets))]
	var kept []*Dataset
	for _, dataset := range datasets {
		if len(wanted) > 0 || options.Limit > 0 {
			dataset.keep(wanted, options.Limit)
		}
		if dataset.Items.Len() > 0 {
			kept = append(kept, dataset)
		}
	}
	if kept == nil {
		return nil, noItems(first)
	}
	return kept, nil
}

// keep moves to Unselected what is not of the splits, if any are named, or past the limit, unless that is 0.
func (d *Dataset) keep(splits []string, limit int) {
	var unselected formats.ItemWriter
	taken := map[string]int{}
	d.Items = d.Items.Where(func(item formats.Item) bool {
		taken[item.Split]++
		unwanted := len(splits) > 0 && !slices.Contains(splits, item.Split) || limit > 0 && taken[item.Split] > limit
		if unwanted {
			unselected.Add(item)
		}
		return !unwanted
	})
	d.Unselected = unselected.Finish()
}

func noItems(datasets []*Dataset) error {
	if len(datasets) == 0 {
		return fault.Dataf(formats.Unrecognised, "the sources hold no dataset").WithHint("give a download or a store")
	}
	d := datasets[0]
	return fault.Dataf(formats.Unrecognised, "this looks like %s, but holds no picture, video or annotation of it", d.Info.Name).
		In(d.Display("")).WithHint("`salpack datasets %s` shows its layout and where to get it", d.Info.Name)
}

// SplitNamed returns the split that a user means by a word such as "Val" or "Test-Easy".
func SplitNamed(word string) string {
	if usual := formats.SplitNamed(word); usual != "" && !strings.ContainsAny(word, "0123456789") {
		return usual
	}
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(word))
}

// joinFew lists the first few texts, and counts the rest.
func joinFew(texts iter.Seq[string]) string {
	const few = 4
	var first []string
	more := 0
	for text := range texts {
		if len(first) < few {
			first = append(first, text)
		} else {
			more++
		}
	}
	if more == 0 {
		return strings.Join(first, "; ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(first, "; "), more)
}

// Selects reports whether a shard is of the datasets and splits that the options name.
func (o Options) Selects(shard manifests.Shard) bool {
	meansIt := func(word string) bool { return word == shard.Split || SplitNamed(word) == shard.Split }
	return (len(o.Datasets) == 0 || slices.Contains(o.Datasets, shard.Dataset)) && (len(o.Splits) == 0 || slices.ContainsFunc(o.Splits, meansIt))
}
