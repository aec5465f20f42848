//go:build gpu && cgo

package gpu_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The emulator's log is a named pipe here, so the driver cannot start until the test
// opens that. It does so only when the program has read more than a pipe can hold.
func TestTheDataIsReadWhileTheDriverStarts(t *testing.T) {
	needEmulator(t)
	p := newProgram(t)
	p.train(t, smallRun+" --device cpu", "cpu")
	for _, call := range []string{"train som - --label class --grid 3x3 --epochs 1 -o piped.topo", "predict model.topo -"} {
		t.Run(call, func(t *testing.T) {
			logPath := filepath.Join(t.TempDir(), "emulator.log")
			must(t, syscall.Mkfifo(logPath, 0o600))
			input, feed, err := os.Pipe()
			must(t, err)
			command := exec.CommandContext(t.Context(), p.path, strings.Fields(call+" --device cuda")...)
			command.Dir = p.folder
			command.Env = append(os.Environ(), "TOPOLEARN_EMULATOR_LOG="+logPath)
			command.Stdin = input
			must(t, errors.Join(command.Start(), input.Close()))

			// The deadline only turns a deadlock into a failure.
			must(t, feed.SetWriteDeadline(time.Now().Add(time.Minute)))
			_, err = feed.Write(p.read(t, "long.csv"))
			must(t, errors.Join(err, feed.Close()))

			log, err := os.OpenFile(logPath, os.O_RDWR, 0)
			must(t, err)
			// The copy ends with an error when the log is closed.
			go func() { _, _ = io.Copy(io.Discard, log) }()
			must(t, errors.Join(command.Wait(), log.Close()))
		})
	}
}
