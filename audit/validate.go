package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/schema"
)

// Options steer Validate. The zero value is ready.
type Options struct {
	Source source.Options
	// Deep decodes the pictures of stores too, and searches for maps that miss their points, for copies and for leaks.
	Deep bool
	// Strict makes a warning fail the validation.
	Strict bool
	// All lists every finding, where floods of one kind would be grouped.
	All bool
	// Progress, if set, is told how far each stage is, one call at a time. The unit is "byte" or "frame".
	Progress func(unit string, done, total int64)
}

// Report is the outcome of Validate. The same files always give the same report.
type Report struct {
	OK bool `json:"ok"`
	// Errors and Warnings count all findings, those that were grouped too.
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	// Findings has the errors first.
	Findings []schema.Finding `json:"findings"`
	Checked  []Checked        `json:"checked"`
	// Maps says how well published maps follow their points, if the validation was deep.
	Maps []MapFit `json:"maps,omitempty"`
	// Unchecked says what was not looked at.
	Unchecked []string `json:"unchecked"`
}

// Checked is one dataset that was looked at.
type Checked struct {
	Path    string `json:"path"`
	Kind    Kind   `json:"kind"`
	Dataset string `json:"dataset"`
	// Rows counts those of intact shards, or those of a download that could be read.
	Rows int64 `json:"rows"`
}

// floodExamples is how many findings of one kind and dataset are shown before one that counts the rest.
const floodExamples = 4

// validation is one call of Validate.
type validation struct {
	Options
	report Report
	// alone says that there is one location. Of several, some may hold nothing that the options select.
	alone bool
	// album and listed gather, for a deep validation, what is compared between datasets.
	album  album
	listed []*source.Dataset
}

// Validate checks downloads, stores and training shards. Bad data gives
// findings; an error means that the check could not be made.
func Validate(ctx context.Context, locations []string, options Options) (*Report, error) {
	if options.Progress == nil {
		options.Progress = func(string, int64, int64) {}
	}
	v := &validation{Options: options, alone: len(locations) == 1, report: Report{Findings: []schema.Finding{}, Checked: []Checked{}, Unchecked: []string{}}}
	var downloads []string
	for _, location := range locations {
		files, err := storedFiles(ctx, location)
		if files != nil && err == nil {
			err = v.checkStored(ctx, location, files)
		} else {
			downloads = append(downloads, location)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := v.checkDownloads(ctx, downloads); err != nil {
		return nil, err
	}
	if v.Deep {
		v.findKnownLeaks()
		if err := v.findDuplicates(ctx); err != nil {
			return nil, err
		}
	}
	return v.finish(), ctx.Err()
}

func (v *validation) finish() *Report {
	if !v.Deep {
		v.skip("maps against their points, duplicates and leaks; --deep checks them")
	}
	if v.Source.Limit > 0 || v.Source.Splits != nil || v.Source.Datasets != nil {
		v.skip("the pictures of items outside --dataset, --split and --limit")
	}
	report := &v.report
	rank := func(finding schema.Finding) int {
		return slices.Index([]schema.Severity{schema.SeverityError, schema.SeverityWarning}, finding.Severity)
	}
	slices.SortStableFunc(report.Findings, func(a, b schema.Finding) int { return rank(a) - rank(b) })
	report.OK = report.Errors == 0 && (!v.Strict || report.Warnings == 0)
	return report
}

// add records findings that belong together, so that one dataset's flood hides nothing of another's.
func (v *validation) add(findings ...schema.Finding) {
	for _, finding := range findings {
		if finding.Severity == schema.SeverityError {
			v.report.Errors++
		} else {
			v.report.Warnings++
		}
	}
	if !v.All {
		findings = schema.Condense(findings, floodExamples)
	}
	v.report.Findings = append(v.report.Findings, findings...)
}

// absorb makes a finding of an error of bad data, and returns any other.
func (v *validation) absorb(err error) error {
	if err == nil || fault.KindOf(err) != fault.Data {
		return err
	}
	v.add(findingOf(fault.Describe(err)))
	return nil
}

// skip says that something was left unchecked.
func (v *validation) skip(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(v.report.Unchecked, text) {
		v.report.Unchecked = append(v.report.Unchecked, text)
	}
}
