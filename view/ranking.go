package view

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"strings"

	"github.com/salpack/salpack/eval"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/schema"
)

// unranked is the code of the warning that counts the rows without a score.
const unranked = "unranked"

// score scores every row that has a prediction, and returns a warning if any row has none.
func (p *predictions) score(ctx context.Context, location string, options Options) ([]schema.Finding, error) {
	opened, err := source.Open(ctx, []string{location}, options.Source)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	dataset, items, err := p.predictedItems(ctx, opened, options.Predictions)
	if err != nil {
		return nil, err
	}
	if p.ranker, err = eval.NewRanker(dataset, options.Rules); err != nil {
		return nil, err
	}
	unscored, err := p.scoreItems(ctx, dataset, items, options.Progress)
	if err != nil {
		return nil, err
	}
	if len(p.scores) == 0 {
		return nil, fault.Usagef("no row has both a prediction and a truth to score it by").In(options.Predictions)
	}
	var counts []string
	if left := dataset.Items.Len() - items.Len(); left > 0 {
		counts = append(counts, units.Count(left, "item")+" without a prediction")
	}
	if unscored > 0 {
		counts = append(counts, units.Count(unscored, "row")+" without a truth, a prediction or a defined score")
	}
	if counts == nil {
		return nil, nil
	}
	return []schema.Finding{schema.Warning(unranked, options.Predictions, "`salpack eval` requires the predictions of a whole split",
		"the ranking of %s leaves out %s", dataset.Info.Name, strings.Join(counts, ", and "))}, nil
}

// predictedItems returns the one dataset that has predictions, and those of its items that do.
func (p *predictions) predictedItems(ctx context.Context, opened *source.Source, folder string) (chosen *source.Dataset, none formats.Items, err error) {
	var items formats.ItemWriter
	datasets, err := opened.List(ctx)
	if err != nil {
		return nil, none, err
	}
	for _, dataset := range datasets {
		for item := range dataset.Items.Values() {
			switch has, err := p.files.Has(dataset.ID(item)); {
			case err != nil:
				return nil, none, err
			case has && chosen != nil && chosen != dataset:
				return nil, none, fault.Usagef("the predictions fit both %s and %s", chosen.Info.Name, dataset.Info.Name).In(folder).WithHint("choose one with --dataset")
			case has:
				chosen = dataset
				items.Add(item)
			}
		}
	}
	if chosen == nil {
		return nil, none, fault.Dataf(source.NoPairedFile, "there is no prediction for any row").In(folder).
			WithHint("name each file as its row's id without the dataset, and end it in .png, .jpg or .npy")
	}
	return chosen, items.Finish(), nil
}

// scoreItems gives each row its score, and each clip the mean of its frames'. It counts the rows that get none.
func (p *predictions) scoreItems(ctx context.Context, dataset *source.Dataset, items formats.Items, progress func(done, total int64)) (unscored int, err error) {
	type scored struct {
		id    string
		value float64
	}
	var sum, count float64
	var done int64
	err = source.Stream(ctx, dataset, items, p.ranker.Reading, source.Consumer[scored]{
		Work: func(sample *schema.Sample) (scored, error) {
			value := math.NaN()
			prediction, err := p.files.Load(sample.ID)
			if err == nil {
				value, err = p.ranker.Score(sample, prediction)
			} else if errors.Is(err, fs.ErrNotExist) {
				err = nil
			}
			return scored{strings.Clone(sample.ID), value}, err
		},
		Take: func(row scored) error {
			if math.IsNaN(row.value) {
				unscored++
			} else {
				p.scores[row.id], sum, count = row.value, sum+row.value, count+1
			}
			return nil
		},
		Done: func(outcome source.Outcome) error {
			if count > 0 {
				p.scores[dataset.ID(outcome.Item)] = sum / count
			}
			if sum, count, done = 0, 0, done+1; progress != nil {
				progress(done, int64(items.Len()))
			}
			return nil
		},
	})
	return unscored, err
}
