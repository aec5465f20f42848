//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/topolearn/topolearn/internal/demodata"
)

// workspace is a folder with iris.csv, its map m.topo, and the named pipe "pipe". It is TMPDIR too.
type workspace struct {
	longRun
	// before lists the files that it starts with.
	before []string
}

func newWorkspace(t *testing.T) workspace {
	w := workspace{longRun: longRun{t, t.TempDir()}}
	w.check(os.WriteFile(w.path("iris.csv"), demodata.IrisCSV, 0o666))
	w.check(syscall.Mkfifo(w.path("pipe"), 0o666))
	w.check(w.shell("topolearn train som iris.csv --label class --grid 2x2 -o m.topo").Run())
	w.before = w.files()
	return w
}

func (w workspace) files() []string {
	files, err := filepath.Glob(w.path("*"))
	w.check(err)
	return files
}

// shell returns a command whose Stderr is a *strings.Builder. It is killed if it hangs.
func (w workspace) shell(call string) *exec.Cmd {
	process := exec.CommandContext(w.Context(), "sh", "-c", call)
	process.Dir = w.folder
	process.Env = append(os.Environ(), "TMPDIR="+w.folder)
	process.Stderr = new(strings.Builder)
	return process
}

func said(process *exec.Cmd) string { return process.Stderr.(*strings.Builder).String() }

// ends waits for a status, and wants no file left over but those named.
func (w workspace) ends(process *exec.Cmd, status int, written ...string) {
	w.Helper()
	hung := time.AfterFunc(time.Minute, func() { _ = process.Process.Kill() })
	defer hung.Stop()
	_ = process.Wait()
	if process.ProcessState.ExitCode() != status {
		w.Fatalf("%s: %v, want status %d", process, process.ProcessState, status)
	}
	want := slices.Clone(w.before)
	for _, name := range written {
		want = append(want, w.path(name))
	}
	slices.Sort(want)
	if !slices.Equal(w.files(), want) {
		w.Errorf("%s left %v", process, w.files())
	}
}

// startWaiting returns once a command has opened the named pipe, as its input or its standard input.
func (w workspace) startWaiting(call string) (*exec.Cmd, io.WriteCloser) {
	process := w.shell(call)
	w.check(process.Start())
	pipe, err := os.OpenFile(w.path("pipe"), os.O_WRONLY, 0)
	w.check(err)
	w.Cleanup(func() { _ = pipe.Close() })
	return process, pipe
}

// feed writes more rows than a pipe holds, so the command is reading when it returns.
func (w workspace) feed(pipe io.Writer) {
	header, rows, _ := strings.Cut(string(demodata.IrisCSV), "\n")
	_, err := io.WriteString(pipe, header+"\n"+strings.Repeat(rows, 100))
	w.check(err)
}

// hearHangUps keeps the commands from inheriting nohup's deafness, if the tests run under it.
func hearHangUps(t *testing.T) {
	heard := make(chan os.Signal, 1)
	signal.Notify(heard, syscall.SIGHUP)
	t.Cleanup(func() { signal.Stop(heard) })
}

func TestASignalEndsACommandThatWaitsForInput(t *testing.T) {
	hearHangUps(t)
	for call, signals := range map[string][]os.Signal{
		"predict m.topo - -o out.csv < pipe":                         {syscall.SIGINT},
		"predict m.topo pipe -o out.csv":                             {syscall.SIGHUP},
		"predict m.topo pipe -o out.jsonl --json":                    {syscall.SIGINT, syscall.SIGTERM},
		"report m.topo pipe -o out.html":                             {syscall.SIGTERM},
		"train som - --max-memory 64KiB --checkpoint c -o out <pipe": {syscall.SIGINT},
	} {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			process, pipe := w.startWaiting("exec topolearn " + call)
			w.feed(pipe)
			for _, signal := range signals {
				w.check(process.Process.Signal(signal))
			}
			w.ends(process, 1)
			if log := said(process); !strings.HasSuffix(log, "topolearn: interrupted\n") || strings.Count(log, "topolearn:") != 1 {
				t.Errorf("it said %q", log)
			}
		})
	}
}

func TestAnIgnoredHangUpStaysIgnored(t *testing.T) {
	w := newWorkspace(t)
	process, pipe := w.startWaiting("trap '' HUP; exec topolearn predict m.topo pipe -o out.csv")
	w.feed(pipe)
	w.check(process.Process.Signal(syscall.SIGHUP))
	w.check(pipe.Close())
	w.ends(process, 0, "out.csv")
}

func closedPipe(w workspace) *os.File {
	reader, writer, err := os.Pipe()
	w.check(err)
	w.check(reader.Close())
	w.Cleanup(func() { _ = writer.Close() })
	return writer
}

func TestAClosedOutputEndsACommandQuietly(t *testing.T) {
	w := newWorkspace(t)
	process := w.shell("exec topolearn predict m.topo iris.csv --device cpu")
	process.Stdout = closedPipe(w)
	w.check(process.Start())
	w.ends(process, 141)
	if said(process) != "" {
		t.Errorf("it said %q", said(process))
	}
}

func TestAClosedLogCostsNoOutput(t *testing.T) {
	w := newWorkspace(t)
	// The notice about --sheet comes while the output is being written.
	process := w.shell("exec topolearn predict m.topo iris.csv --device cpu --sheet none -o out.csv")
	process.Stderr = closedPipe(w)
	w.check(process.Start())
	w.ends(process, 0, "out.csv")
}
