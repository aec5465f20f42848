package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/topolearn/topolearn/internal/fileout"
)

const (
	// grace is how long an interrupted command has to stop by itself. One that
	// waits on a pipe, or reads a large file whole, never looks at its context.
	grace = 500 * time.Millisecond
	// statusClosedPipe is what a shell reports of a program that SIGPIPE ended.
	statusClosedPipe = 128 + int(syscall.SIGPIPE)
)

// watchSignals returns a context that Ctrl-C, SIGTERM or SIGHUP cancels. If the
// command does not stop then, the program exits without it, and leaves no temporary file.
func (a *app) watchSignals() context.Context {
	// SIGPIPE would end the program with its temporary files in place. Ignored, it becomes a failed write.
	signal.Ignore(syscall.SIGPIPE)

	stops := make(chan os.Signal, 2)
	signal.Notify(stops, os.Interrupt, syscall.SIGTERM)
	// A closing terminal sends SIGHUP twice, through the kernel and the shell, so it never counts as a second signal.
	hangUps := make(chan os.Signal, 1)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(hangUps, syscall.SIGHUP)
	}

	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		select {
		case <-stops:
		case <-hangUps:
		}
		cancel()
		var overdue <-chan time.Time
		if !a.owesCheckpoint.Load() {
			overdue = time.After(grace)
		}
		select {
		case <-stops:
		case <-overdue:
		}
		fileout.Abandon()
		// Standard error may be blocked too, so let a further signal kill.
		signal.Stop(stops)
		a.log.lastWords("topolearn: interrupted")
		os.Exit(1)
	}()
	return ctx
}

// isClosedPipe reports whether the reader of standard output has gone, as head does.
func isClosedPipe(err error) bool {
	cause, ok := errors.AsType[*fs.PathError](err)
	return ok && cause.Path == os.Stdout.Name() && errors.Is(cause, syscall.EPIPE)
}
