// Topolearn trains and uses topological maps and simplicial map neural
// networks. Run "topolearn help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

func main() {
	a := &app{out: standardOutput(), log: &errorLog{file: os.Stderr}}
	os.Exit(a.execute(a.watchSignals(), os.Args[1:]))
}

// wrongCall is an error in the command line itself, whatever the files hold.
type wrongCall struct{ error }

func wrongCallf(format string, args ...any) error { return wrongCall{fmt.Errorf(format, args...)} }

// execute runs a command, and returns the exit status.
func (a *app) execute(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err != nil && ctx.Err() != nil && !a.owesCheckpoint.Load() {
		// Ctrl-C also ends the other programs of a pipeline, so the input seems to be cut short.
		err = ctx.Err()
	}
	err = errors.Join(err, a.close())
	if a.job == nil {
		return a.report(command, err)
	}
	// The rank that reports gives the job its status, since mpirun passes on the first that is not 0.
	status := 0
	_ = a.job.Finish(err, func(err error) { status = a.report(command, err) })
	return status
}

// report prints an error, and returns the exit status.
func (a *app) report(command *cobra.Command, err error) int {
	switch {
	case err == nil:
		return 0
	case isClosedPipe(err):
		return statusClosedPipe
	case !a.started || errors.As(err, new(wrongCall)):
		// Cobra sets out its "Did you mean this?" on several lines.
		message := strings.NewReplacer("\n\n", ". ", "\n\t", " ").Replace(strings.TrimSpace(err.Error()))
		a.log.lastWords("topolearn: "+message, "See '"+command.CommandPath()+" --help'.")
		return 2
	case strings.HasSuffix(err.Error(), context.Canceled.Error()):
		a.log.lastWords("topolearn: " + strings.TrimSuffix(err.Error(), context.Canceled.Error()) + "interrupted")
	default:
		a.log.lastWords("topolearn: " + err.Error())
	}
	return 1
}
