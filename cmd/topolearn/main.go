// Topolearn trains and uses topological maps and simplicial map neural
// networks. Run "topolearn help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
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

// asWrongCall marks an error from checking settings, if there is one.
func asWrongCall(err error) error {
	if err == nil {
		return nil
	}
	return wrongCall{err}
}

func run(ctx context.Context, args []string) int {
	a := &app{out: os.Stdout, log: os.Stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	err = errors.Join(err, a.close())
	switch {
	case err == nil:
		return 0
	case !a.started || errors.As(err, new(wrongCall)):
		a.noticef("topolearn: %v\nSee '%s --help'.", err, command.CommandPath())
		return 2
	case err.Error() == context.Canceled.Error():
		a.noticef("topolearn: interrupted")
	default:
		a.noticef("topolearn: %v", err)
	}
	return 1
}
