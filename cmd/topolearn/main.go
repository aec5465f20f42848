// Topolearn trains and uses topological maps and simplicial map neural
// networks. Run "topolearn help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:]))
}

// wrongCall is an error in the command line itself, whatever the files hold.
type wrongCall struct{ error }

func wrongCallf(format string, args ...any) error { return wrongCall{fmt.Errorf(format, args...)} }

func run(ctx context.Context, args []string) int {
	a := &app{out: os.Stdout, log: os.Stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	err = errors.Join(err, a.close())
	if a.job == nil {
		return a.report(command, err)
	}
	// The rank that reports gives the job its status, since mpirun passes on the first that is not 0.
	status := 0
	_ = a.job.Finish(err, func(err error) {
		a.quiet = false
		status = a.report(command, err)
	})
	return status
}

// report prints an error, and returns the exit status.
func (a *app) report(command *cobra.Command, err error) int {
	switch {
	case err == nil:
		return 0
	case !a.started || errors.As(err, new(wrongCall)):
		a.noticef("topolearn: %v\nSee '%s --help'.", err, command.CommandPath())
		return 2
	case strings.HasSuffix(err.Error(), context.Canceled.Error()):
		a.noticef("topolearn: %sinterrupted", strings.TrimSuffix(err.Error(), context.Canceled.Error()))
	default:
		a.noticef("topolearn: %v", err)
	}
	return 1
}
