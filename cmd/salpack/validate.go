package main

import (
	"fmt"
	"strings"

	"github.com/salpack/salpack/audit"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/schema"
	"github.com/urfave/cli/v2"
)

func validateCommand(console *console) *cli.Command {
	var options audit.Options
	return &cli.Command{
		Name: "validate", ArgsUsage: "PATH...",
		Usage: "find what is wrong with a download, a store or training shards",
		Description: "A store or shards are checked against their manifest and hashes; of a download, every file is read.\n" +
			"Damage is an error, and gives status 1; an incomplete download is a warning. Nothing is changed.",
		Flags: append(sourceFlags(&options.Source),
			switchFlag("deep", "also decode every picture of a store, compare maps with their points, and look for duplicates and leaks", &options.Deep),
			switchFlag("strict", "fail on warnings too", &options.Strict),
			switchFlag("all", "list every finding, where floods of one kind would be grouped", &options.All),
			jsonFlag(console)),
		Action: func(c *cli.Context) error {
			paths, err := arguments(c, 1, many)
			if err != nil {
				return err
			}
			stage, reached := console.progress(""), int64(0)
			options.Progress = func(unit string, done, total int64) {
				if unit != stage.unit || done < reached {
					stage.end()
					stage = console.progress(unit)
				}
				reached = done
				stage.report(done, total)
			}
			report, err := audit.Validate(c.Context, paths, options)
			if stage.end(); err != nil {
				return err
			}
			if err := console.result(report, func() { console.showReport(report) }); err != nil || report.OK {
				return err
			}
			return errReported
		},
	}
}

func (c *console) showReport(report *audit.Report) {
	c.showFindings(report.Findings)
	var rows [][]string
	for _, checked := range report.Checked {
		rows = append(rows, []string{"checked", checked.Dataset, units.Count(checked.Rows, "row"), string(checked.Kind) + " " + checked.Path})
	}
	c.table(rows)
	rows = nil
	for _, fit := range report.Maps {
		sigma := "no σ fits"
		if !fit.Sigma.IsZero() {
			sigma = "σ " + fit.Sigma.String() + " fits"
		}
		rows = append(rows, []string{"compared", fit.Dataset, fit.Split, fit.Layer, units.Count(fit.Rows, "row"), fmt.Sprintf("CC %.3f", fit.CC), sigma})
	}
	c.table(rows)
	for _, what := range report.Unchecked {
		c.line("not checked: %s", what)
	}
	verdict := "OK"
	if !report.OK {
		verdict = "FAILED"
	}
	c.line("%s: %s, %s", verdict, units.Count(report.Errors, "error"), units.Count(report.Warnings, "warning"))
}

// showFindings gives a remedy once for a run of findings that share it.
func (c *console) showFindings(findings []schema.Finding) {
	indented := func(text string) {
		for line := range strings.SplitSeq(text, "\n") {
			c.line("    %s", line)
		}
	}
	for index, finding := range findings {
		c.line("%s [%s] %s", finding.Severity, finding.Code, finding.Path)
		indented(finding.Message)
		if next := index + 1; next == len(findings) || findings[next].Code != finding.Code || findings[next].Hint != finding.Hint {
			indented("hint: " + finding.Hint)
			c.line("")
		}
	}
}
