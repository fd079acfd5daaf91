// Package eval scores predictions against a download or a store, as the benchmarks do.
//
// Its sub-packages hold the measures, as pure functions. This package holds the protocols
// that choose among their conventions, reads the rows and averages their scores.
package eval

import (
	"context"
	"slices"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
)

// MaxBootstrap bounds the number of resamplings.
const MaxBootstrap = 10_000

// Options say what to score, and what to report.
type Options struct {
	// Source chooses the rows. Without Splits, each labelled split that has any prediction is scored.
	Source source.Options
	Rules
	Sphere Sphere
	// Humans adds rows in which observers predict each other.
	Humans []Human
	// Baselines is a folder of the maps from which information gain is measured, if not from the protocol's.
	Baselines string
	// Bootstrap is the number of resamplings behind each interval, or 0 for none. Seed decides them.
	Bootstrap int
	Seed      uint64
	// Items, Attributes and Curves ask for those parts of each Result.
	Items, Attributes, Curves bool
	// Progress, if set, hears how many rows are done. The total is a forecast.
	Progress func(done, total int64)
}

// model is an opened set of predictions.
type model interface {
	// has reports whether there is any prediction for an item.
	has(id string) (bool, error)
	score(*scorer, truth) result
	Close() error
}

// Evaluate scores each of some sets of predictions against the download or store at a path.
// They are folders, archives or S3 prefixes of maps, or else all tables of scanpaths.
func Evaluate(ctx context.Context, path string, predictions []string, options Options) (*Report, error) {
	if err := options.check(path, predictions); err != nil {
		return nil, err
	}
	options.Source.TrustShards = true // see executeVerified
	opened, err := source.Open(ctx, []string{path}, options.Source)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	datasets, err := opened.List(ctx)
	if err != nil {
		return nil, err
	}
	r := &run{Options: options, locations: predictions}
	for _, location := range predictions {
		m, err := r.openModel(ctx, path, location)
		if err != nil {
			return nil, err
		}
		defer m.Close()
		r.models = append(r.models, m)
	}
	dataset, err := r.chooseDataset(datasets)
	if err != nil {
		return nil, err
	}
	if err := r.settle(dataset); err != nil {
		return nil, err
	}
	if options.Baselines != "" {
		if r.scorer.baselines, err = source.OpenPaired(ctx, options.Baselines); err != nil {
			return nil, err
		}
		defer r.scorer.baselines.Close()
	}
	return r.executeVerified(ctx)
}

func (o Options) check(path string, predictions []string) error {
	tables := slices.ContainsFunc(predictions, isTable)
	switch {
	case len(predictions) == 0 && len(o.Humans) == 0:
		return fault.Usagef("there are no predictions to score against %s", path)
	case tables && slices.ContainsFunc(predictions, func(location string) bool { return !isTable(location) }):
		return fault.Usagef("tables of scanpaths and folders of maps have different measures").WithHint("score them in two runs")
	case tables && (o.Protocol != "" || o.Sphere != Sphere{} || o.Curves || len(o.Humans) > 0):
		return fault.Usagef("scanpaths take no --protocol, --humans, --plot or flag for merging views")
	case o.Bootstrap < 0 || o.Bootstrap > MaxBootstrap:
		return fault.Usagef("--bootstrap must be from 0 to %d", MaxBootstrap)
	case o.Sphere.Save != "" && len(predictions) != 1:
		return fault.Usagef("--save-merged takes the maps of one folder of predictions")
	}
	return o.Sphere.check()
}

func (r *run) openModel(ctx context.Context, path, location string) (model, error) {
	if isTable(location) {
		return readScanpaths(ctx, location)
	}
	return openMaps(ctx, location, r.Sphere, path)
}

// predicted reports whether any model has a prediction for any of the items.
func (r *run) predicted(dataset *source.Dataset, items formats.Items) (bool, error) {
	for _, m := range r.models {
		for item := range items.Values() {
			if has, err := m.has(dataset.ID(item)); has || err != nil {
				return has, err
			}
		}
	}
	return len(r.models) == 0, nil
}

// chooseDataset returns the only dataset, or the only one that has predictions.
func (r *run) chooseDataset(datasets []*source.Dataset) (*source.Dataset, error) {
	if len(datasets) == 1 {
		return datasets[0], nil
	}
	var chosen []*source.Dataset
	for _, dataset := range datasets {
		has, err := r.predicted(dataset, dataset.Items)
		if err != nil {
			return nil, err
		}
		if has {
			chosen = append(chosen, dataset)
		}
	}
	if len(chosen) != 1 {
		return nil, fault.Usagef("there are predictions for %d of the datasets here, and a run scores one", len(chosen)).WithHint("%s", datasetHint(datasets))
	}
	return chosen[0], nil
}

// settle chooses the rules, the contenders and the items.
func (r *run) settle(dataset *source.Dataset) (err error) {
	var fixed *protocol
	if slices.ContainsFunc(r.locations, isTable) {
		fixed = &multiMatch
	}
	if r.scorer, err = newScorer(dataset, r.Rules, fixed); err != nil {
		return err
	}
	s := r.scorer
	if err := r.extendNeeds(); err != nil {
		return err
	}
	for index, m := range r.models {
		if table, ok := m.(*scanpathTable); ok {
			if err := table.checkIDs(dataset); err != nil {
				return err
			}
		}
		r.enter(contender{r.locations[index], func(t truth) result { return m.score(s, t) }, s.summarise})
	}
	for _, human := range r.Humans {
		observers, err := s.human(human)
		if err != nil {
			return err
		}
		r.enter(observers)
	}
	return r.chooseItems()
}

// extendNeeds adds what the options need beyond the measures, and refuses those that the dataset cannot serve.
func (r *run) extendNeeds() error {
	s, name := r.scorer, r.scorer.dataset.Info.Name
	switch {
	case r.Sphere != Sphere{} && (!s.onSphere() || s.target == Instances):
		return fault.Usagef("only maps of a sphere can be merged, saved or given an equator bias, and %s has none", name)
	case r.Curves && (s.target == Instances || s.kind == gazeMaps && s.points == 0 && s.thumbnail == 0):
		return fault.Usagef("--plot needs fixations, or --target mask")
	case r.Baselines != "" && !s.takes("ig"):
		return fault.Usagef("--ig-baseline needs ig among the --metrics")
	case s.average == ByGroup && s.dataset.Any(func(kind formats.Kind) bool { return !kind.Grouped }):
		return fault.Usagef("%s has no groups to average by", name)
	case s.kind == scanpaths && s.dataset.Any(func(kind formats.Kind) bool { return kind.Clip }):
		return fault.Usagef("scanpaths are compared on still pictures, and %s has clips", name)
	}
	if r.Curves {
		s.needs |= needsCurves | needsPoints | needsPair
	}
	if s.unsupervised {
		s.needs |= needsBoundaries // the matching goes by J&F
	}
	return nil
}

func (r *run) chooseItems() error {
	s := r.scorer
	var example string
	for _, split := range s.dataset.Splits() {
		items, wanted := labelledItems(s.dataset, split, s.target.Layer()), len(r.Source.Splits) > 0
		if items.Len() == 0 && wanted {
			return fault.Usagef("the split %s of %s has no %s to score against", split, s.dataset.Info.Name, s.target.Layer())
		} else if items.Len() == 0 {
			continue
		}
		if example = exampleFile(items.At(0)); !wanted {
			var err error
			if wanted, err = r.predicted(s.dataset, items); err != nil {
				return err
			}
		}
		if wanted {
			r.items, r.splits = r.items.Concat(items), append(r.splits, split)
			r.notes.Count("items without a label, left out", int64(s.dataset.CountOf(split)-items.Len()))
		}
	}
	if r.items.Len() == 0 {
		return fault.Dataf(source.NoPairedFile, "there is no prediction for any labelled row of %s", s.dataset.Info.Name).In(r.locations[0]).
			WithHint("name each after the id of its row, such as %s", example)
	}
	return nil
}

func exampleFile(item formats.Item) string {
	if item.Clip {
		return item.Key + "/<frame>.png"
	}
	return item.Key + ".png"
}
