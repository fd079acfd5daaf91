package training

import (
	"crypto/sha256"
	"iter"
	"math"
	"slices"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/schema"
)

// holdOut gives a validation split to each dataset that has none.
func (o *Options) holdOut(datasets []*source.Dataset, selections []Selection) error {
	if o.Holdout == 0 {
		return nil
	}
	draw, done := &draw{Options: o, kin: kinshipOf(datasets, o.Group != 0), decided: map[string]bool{}}, false
	for index, d := range datasets {
		if splits := d.Splits(); slices.Contains(splits, schema.Validation) || !slices.ContainsFunc(splits, source.ForTraining) {
			continue
		}
		if err := draw.divide(d); err != nil {
			return err
		}
		selections[index].Divided, done = d.Items, true
	}
	if !done {
		return fault.Usagef("--holdout has nothing to do: each source has a validation split, or none to train on").
			WithHint("leave it out, or add --split train to divide the training split alone")
	}
	return nil
}

// draw holds out units: sets of items that are kin.
type draw struct {
	*Options
	kin kinship
	// decided says which units of several items are held out. What was decided for another dataset stands.
	decided map[string]bool
}

func (w *draw) divide(d *source.Dataset) error {
	lots := spool.NewSorter(spool.Nothing)
	for item := range d.Items.Values() {
		if unit, _ := w.kin.unitOf(d, item); source.ForTraining(item.Split) {
			lots.Add(w.lotOf(unit), struct{}{})
		}
	}
	last, divisible := w.lastHeld(lots.Finish().Keys())
	if !divisible {
		return fault.Usagef("--holdout cannot divide %s: all its training items are of one video or group", d.Info.Name).WithHint("give more of it, or choose with --split-file")
	}
	d.Items = d.Items.Changed(func(item *formats.Item) {
		if !source.ForTraining(item.Split) {
			return
		}
		unit, shared := w.kin.unitOf(d, *item)
		held, decided := w.decided[unit]
		if held = held || !decided && w.lotOf(unit) <= last; shared {
			w.decided[unit] = held
		}
		if held {
			item.Split = schema.Validation
		} else if item.Split == schema.Unsplit {
			item.Split = schema.Train
		}
	})
	return nil
}

// lotOf ends in the unit's name.
func (w *draw) lotOf(unit string) string { return drawLot(w.Seed, unit) + unit }

// lastHeld takes a dataset's lots in order, and returns the last of those still to be held out, or "" if none is.
func (w *draw) lastHeld(lots iter.Seq[string]) (last string, divisible bool) {
	units, held := 0, 0
	for lot := range lots {
		if units++; w.decided[lot[sha256.Size:]] {
			held++
		}
	}
	wanted := min(max(1, int(math.Round(w.Holdout*float64(units)))), units-1)
	for lot := range lots {
		if held >= wanted {
			break
		}
		if _, decided := w.decided[lot[sha256.Size:]]; !decided {
			last, held = lot, held+1
		}
	}
	return last, units > 1
}
