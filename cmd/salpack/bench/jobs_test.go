//go:build unix

package bench

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/salpack/salpack/audit"
	"github.com/salpack/salpack/eval"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/ingest"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/training"
	"github.com/salpack/salpack/schema"
	"github.com/salpack/salpack/view"
)

func convertTo(ctx context.Context, in, out string, options ingest.Options) error {
	_, err := ingest.Run(ctx, []string{in}, out, options)
	return err
}

func converting(command string, options ingest.Options) job {
	return job{command + " IN --out OUT", func(ctx context.Context, at places) error { return convertTo(ctx, at.in, at.out, options) }}
}

func sharding(format schema.Format, flags string, options training.Options) job {
	command := fmt.Sprintf("shard --format %s --size %dx%d %s", format, options.Size.X, options.Size.Y, flags)
	return converting(command, ingest.Options{Format: format, Training: &options})
}

func validating(flags string, options audit.Options) job {
	return job{"validate IN " + flags, func(ctx context.Context, at places) error {
		_, err := audit.Validate(ctx, []string{at.in}, options)
		return err
	}}
}

func scoring(metrics string) job {
	return job{"eval IN WITH --metrics " + metrics, func(ctx context.Context, at places) error {
		_, err := eval.Evaluate(ctx, at.in, []string{at.with}, eval.Options{Rules: eval.Rules{Metrics: strings.Split(metrics, ",")}})
		return err
	}}
}

var (
	ingesting = converting("ingest", ingest.Options{})

	ingestingOwn = job{"ingest IN --out OUT --layout IN/" + fixture.LayoutFile, func(ctx context.Context, at places) error {
		var options ingest.Options
		options.Source.Layout.File = filepath.Join(at.in, fixture.LayoutFile)
		return convertTo(ctx, at.in, at.out, options)
	}}

	rerunning = job{"ingest IN --out WITH", func(ctx context.Context, at places) error { return convertTo(ctx, at.in, at.with, ingest.Options{}) }}

	planning = job{"ingest IN --out OUT --dry-run", func(ctx context.Context, at places) error {
		plan, err := ingest.NewPlan(ctx, []string{at.in}, at.out, ingest.Options{})
		if err == nil {
			plan.Close()
		}
		return err
	}}

	// No command stops after the listing, so this one goes on to plan a single item.
	detecting = job{"ingest IN --out OUT --dry-run --limit 1", func(ctx context.Context, at places) error {
		opened, err := source.Open(ctx, []string{at.in}, source.Options{})
		if err != nil {
			return err
		}
		_, err = opened.List(ctx)
		return errors.Join(err, opened.Close())
	}}

	inspecting = job{"inspect IN", func(ctx context.Context, at places) error {
		_, err := audit.Inspect(ctx, at.in, source.Options{})
		return err
	}}

	predicting = job{"baseline IN --out OUT", func(ctx context.Context, at places) error {
		_, err := eval.WriteBaseline(ctx, at.in, at.out, eval.BaselineOptions{Kind: eval.Centre})
		return err
	}}

	viewing = job{"view IN --no-browser", func(ctx context.Context, at places) error {
		viewer, err := view.Open(ctx, at.in, view.Options{})
		if err != nil {
			return err
		}
		server, err := viewer.Listen(0)
		if err == nil {
			go server.Serve(ctx) // until the process ends
			err = fetchFirstPage(server.URL)
		}
		return errors.Join(err, viewer.Close())
	}}
)
