package audit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/schema"
)

// checkDownloads opens the downloads as one, since a dataset's parts may lie in several.
func (v *validation) checkDownloads(ctx context.Context, locations []string) error {
	if len(locations) == 0 {
		return nil
	}
	var unlisted []schema.Finding
	options := v.Source
	options.Bad = func(problem *fault.Error) {
		finding := findingOf(problem)
		if finding.Path == "" {
			finding.Path = strings.Join(locations, ", ")
		}
		unlisted = append(unlisted, finding)
		v.skip("whatever is in %s, which could not be listed", finding.Path)
	}
	opened, err := source.Open(ctx, locations, options)
	if err != nil && fault.KindOf(err) == fault.Data {
		return v.checkWithoutBroken(ctx, locations, err)
	} else if err != nil {
		return err
	}
	defer opened.Close()
	datasets, err := opened.List(ctx)
	if v.add(unlisted...); err != nil {
		return v.absorb(err)
	}
	for _, dataset := range datasets {
		if err := v.checkDownload(ctx, dataset); err != nil {
			return err
		}
	}
	return nil
}

// checkWithoutBroken reports why the downloads do not open, and goes on with those that are not to blame.
func (v *validation) checkWithoutBroken(ctx context.Context, locations []string, err error) error {
	sound := slices.DeleteFunc(slices.Clone(locations), func(location string) bool {
		opened, err := source.Open(ctx, []string{location}, source.Options{})
		if err == nil {
			opened.Close()
			return false
		}
		v.skip("whatever is in %s, which does not open", location)
		return v.absorb(err) == nil
	})
	if len(sound) == len(locations) {
		return v.absorb(err)
	}
	return v.checkDownloads(ctx, sound)
}

func (v *validation) checkDownload(ctx context.Context, dataset *source.Dataset) error {
	pass := v.newPass(dataset.Info.Description, dataset.Display(""))
	pass.findings = dataset.Warnings(dataset.Display)
	losses := map[string]*loss{}
	err := pass.readDataset(ctx, dataset, func(outcome source.Outcome) {
		pass.findings = append(pass.findings, outcome.Warnings(dataset.Display)...)
		for reason, count := range outcome.Dropped {
			if losses[reason] == nil {
				losses[reason] = new(loss)
			}
			losses[reason].add(dataset.ID(outcome.Item), count)
		}
	})
	if err != nil {
		return err
	}
	for _, reason := range slices.Sorted(maps.Keys(losses)) {
		pass.findings = append(pass.findings, losses[reason].findings(pass, reason)...)
	}
	if v.Source.Limit == 0 && v.Source.SplitFile == "" && !pass.damaged {
		pass.compareRowCounts(dataset)
	}
	v.report.Checked = append(v.report.Checked, Checked{Path: pass.path, Kind: Download, Dataset: dataset.Info.Name, Rows: pass.done})
	v.add(pass.findings...)
	return nil
}

// compareRowCounts finds frames that are missing from a split that has all its clips.
func (p *pass) compareRowCounts(dataset *source.Dataset) {
	for _, expected := range p.Expected {
		if int64(dataset.CountOf(expected.Split)) == expected.Items && expected.Rows > 0 && p.rows[expected.Split] != expected.Rows {
			p.findings = append(p.findings, schema.Warning(source.CountDiffers, p.path, "check that every clip was extracted in full",
				"%s: %s has %s, not the published %s", p.Name, expected.Split, units.Count(p.rows[expected.Split], "frame"), units.Number(expected.Rows)))
		}
	}
}

// loss counts what reading a dataset leaves out for one reason.
type loss struct {
	total, items int64
	// worst is the item that loses most.
	worst string
	most  int64
}

func (l *loss) add(id string, count int64) {
	if l.total, l.items = l.total+count, l.items+1; count > l.most {
		l.worst, l.most = id, count
	}
}

// findings gives none for what is left out of any recording, such as blinks.
func (l *loss) findings(p *pass, reason string) []schema.Finding {
	warning := func(code, hint string) []schema.Finding {
		return []schema.Finding{schema.Warning(code, p.path, hint, "%s: %s: %s in %s, most in %s (%s)",
			p.Name, reason, units.Number(l.total), units.Count(l.items, "item"), l.worst, units.Number(l.most))}
	}
	switch {
	case formats.OffPicture.Explains(reason):
		return warning(PointsOffPicture, "a few are normal, and ingest drops them; many mean that the pictures were resized, or that the units or axes are wrong")
	case formats.PastClip.Explains(reason), formats.OutsideClip.Explains(reason):
		return warning(PointsPastClip, "a tracker often runs on a little, and ingest drops these; many mean that the clip is cut short")
	}
	return nil
}
