// Salpack converts saliency datasets, as they were downloaded, into one schema.
// This package turns flags into calls of the library, and results into text.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/internal/version"
	"github.com/urfave/cli/v2"
)

// Exit statuses.
const (
	statusFailed      = 1
	statusBadUsage    = 2
	statusInterrupted = 130
)

// errReported ends a command that has already said what is wrong.
var errReported = errors.New("reported")

func main() {
	ordered.UseCores(ordered.AllCores())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	console := &console{out: stdout, log: stderr}
	app := newApp(console)
	err := fault.Guard(func() error { return app.RunContext(ctx, append([]string{app.Name}, flagsFirst(app, args)...)) })
	switch {
	case err == nil && console.failed == nil:
		return 0
	case ctx.Err() != nil:
		console.note("interrupted; run the same command again to go on")
		return statusInterrupted
	case err == errReported:
		return statusFailed
	case err == nil:
		err = console.failed
	}
	console.fail(err)
	if _, fromParser := errors.AsType[cli.ExitCoder](err); fromParser || fault.KindOf(err) == fault.Usage {
		return statusBadUsage
	}
	return statusFailed
}

func newApp(console *console) *cli.App {
	app := &cli.App{
		Name:      "salpack",
		Usage:     "saliency datasets, from the download to one schema",
		UsageText: "salpack COMMAND [ARGUMENTS] [FLAGS]",
		Description: "Flags work before, between and after the arguments.\n" +
			"Exit status is 0 when done, 1 if the data is bad or the run fails, 2 for wrong usage and 130 after Ctrl-C.",
		Version: version.Salpack,
		Commands: []*cli.Command{
			datasetsCommand(console),
			ingestCommand(console),
			shardCommand(console),
			validateCommand(console),
			inspectCommand(console),
			viewCommand(console),
			evalCommand(console),
			baselineCommand(console),
			workerCommand(console),
			completionCommand(console),
		},
		Action:                    unknownCommand,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {}, // run chooses the status
		EnableBashCompletion:      true,
		DisableSliceFlagSeparator: true,
		Writer:                    console.out,
		ErrWriter:                 console.log,
	}
	for _, command := range app.Commands {
		command.OnUsageError, command.HideHelpCommand = usageError, true
		command.BashComplete = completer(console, command)
	}
	return app
}
