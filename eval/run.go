package eval

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/schema"
)

// run is one call of Evaluate. Rows are scored on all cores, and added up in their order.
type run struct {
	Options
	locations []string
	models    []model
	scorer    *scorer
	items     formats.Items
	splits    []string

	standings []*standing
	notes     schema.Tally
	// Of the rows, so many were read and so many scored.
	read, expected, rows, scoredItems int64
	current                           openItem
}

// openItem is the item whose rows are arriving.
type openItem struct {
	// first is its first labelled row, and held the latest, which may prove to be its last.
	first, held *row
	rows        int64
	labels      []label
}

// row is a labelled row after scoring; nil stands for an unlabelled one.
type row struct {
	clip    bool
	objects int
	labels  []label
	notes   schema.Tally
	results []result
}

func (r *run) enter(c contender) {
	total := averager{by: r.scorer.average, replicas: make([]tally, r.Bootstrap), random: rand.NewPCG(r.Seed, 0)}
	r.standings = append(r.standings, &standing{contender: c, run: r, total: total, byLabel: map[label]*subset{}})
}

// executeVerified hashes a store's shards while their rows are scored. An altered shard explains any other error.
func (r *run) executeVerified(ctx context.Context) (*Report, error) {
	verified := make(chan error, 1)
	go func() { verified <- fault.Guard(func() error { return r.scorer.dataset.Verify(ctx, r.items) }) }()
	report, err := r.execute(ctx)
	if altered := <-verified; altered != nil {
		return nil, altered
	}
	return report, err
}

func (r *run) execute(ctx context.Context) (*Report, error) {
	s, batch := r.scorer, r.items.Len()
	r.expected = forecastRows(r.items)
	if s.needs.any(needsOtherRows) && s.shuffle == sameClip {
		batch = 1
	}
	for items := range r.items.Chunks(batch) {
		var others *census
		var err error
		if s.needs.any(needsOtherRows) {
			if others, err = s.takeCensus(ctx, items); err != nil {
				return nil, err
			}
		}
		work := func(sample *schema.Sample) (*row, error) { return r.scoreRow(sample, others) }
		if err := source.Stream(ctx, s.dataset, items, s.reading(), source.Consumer[*row]{Work: work, Take: r.take, Done: r.endItem}); err != nil {
			return nil, err
		}
	}
	if r.rows == 0 {
		return nil, fault.New(fault.Data, "nothing of %s is left for the protocol %s to score: there are only %s", s.dataset.Info.Name, s.name,
			strings.Join(slices.Sorted(maps.Keys(r.notes)), "; ")).WithHint("choose another --split or --protocol")
	}
	return r.report(), nil
}

func forecastRows(items formats.Items) (rows int64) {
	for item := range items.Values() {
		rows += int64(max(item.Frames, 1))
	}
	return rows
}

func (r *run) scoreRow(sample *schema.Sample, others *census) (*row, error) {
	s := r.scorer
	if !s.labelled(sample) {
		return nil, nil
	}
	scored := &row{clip: sample.Frame.Known, objects: 1}
	t, err := s.prepare(sample, others, &scored.notes)
	if err != nil {
		return nil, err
	}
	defer t.release()
	if s.target == Instances {
		scored.objects = lastID(t.mask, voidID-1)
	}
	if r.Attributes {
		scored.labels = labelsOf(sample)
	}
	for _, c := range r.standings {
		scored.results = append(scored.results, c.score(t))
	}
	return scored, nil
}

const endsNote = "first and last frames of clips, left out"

func (r *run) take(next *row) error {
	if r.read++; r.Progress != nil {
		r.Progress(r.read, r.expected)
	}
	if next == nil {
		r.notes.Count("rows without a label, left out", 1)
		return nil
	}
	item := &r.current
	if item.first == nil {
		item.first = next
	}
	if !r.scorer.dropsEnds || !next.clip {
		return r.count(next)
	}
	if next == item.first {
		r.notes.Count(endsNote, 1)
		return nil
	}
	previous := item.held
	item.held = next
	if previous == nil {
		r.notes.Count(endsNote, 1) // whichever row is held at the end
		return nil
	}
	return r.count(previous)
}

func (r *run) count(scored *row) error {
	item := &r.current
	if item.rows++; item.rows == 1 {
		item.labels = scored.labels
	} else { // an item has the labels that all its rows have
		item.labels = slices.DeleteFunc(item.labels, func(l label) bool { return !slices.Contains(scored.labels, l) })
	}
	r.notes.Add(scored.notes)
	for index, result := range scored.results {
		if result.err != nil {
			return result.err
		}
		r.standings[index].addRow(result)
	}
	return nil
}

func (r *run) endItem(outcome source.Outcome) error {
	item := r.current
	if r.current = (openItem{}); item.rows == 0 {
		return nil
	}
	r.rows, r.scoredItems = r.rows+item.rows, r.scoredItems+1
	for _, c := range r.standings {
		if err := c.endItem(outcome.Item, item); err != nil {
			return err
		}
	}
	return nil
}
