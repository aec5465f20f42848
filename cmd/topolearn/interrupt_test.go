//go:build unix

package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/topolearn/topolearn/internal/demodata"
)

// longRun is a map that trains for long enough to be interrupted, in a folder of its own.
type longRun struct {
	*testing.T
	folder string
}

func newLongRun(t *testing.T) longRun {
	r := longRun{t, t.TempDir()}
	r.check(os.WriteFile(r.path("digits.csv.gz"), demodata.DigitsCSV, 0o666))
	return r
}

func (r longRun) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r longRun) path(name string) string { return filepath.Join(r.folder, name) }

// file returns nil if there is none.
func (r longRun) file(name string) []byte {
	file, _ := os.ReadFile(r.path(name))
	return file
}

// start runs some shell commands, and then becomes the training process.
func (r longRun) start(prelude, flags string) (*exec.Cmd, *strings.Builder) {
	call := prelude + "exec topolearn train stm digits.csv.gz --label class --grid 10x10 --epochs 240 -o map.topo " + flags
	process, log := exec.CommandContext(r.Context(), "sh", "-c", call), new(strings.Builder)
	process.Dir, process.Stderr = r.folder, log
	r.check(process.Start())
	return process, log
}

// finish returns the model of a run that is left alone, and what it said.
func (r longRun) finish(flags string) ([]byte, string) {
	process, log := r.start("", flags)
	r.Helper()
	if process.Wait() != nil {
		r.Fatal(log)
	}
	model := r.file("map.topo")
	r.check(os.Remove(r.path("map.topo")))
	return model, log.String()
}

func TestAMapKilledAtAnyMomentResumesToTheSameBytes(t *testing.T) {
	const kills, flags = 20, "--checkpoint run.ckpt --resume run.ckpt"
	r := newLongRun(t)
	random := rand.New(rand.NewPCG(1, 2))
	began := time.Now()
	want, _ := r.finish("")
	span, stages := time.Since(began), []string{}
	for len(stages) < kills {
		process, log := r.start("", flags)
		timer := time.AfterFunc(time.Duration(random.Float64()*float64(span)), func() { _ = process.Process.Kill() })
		err := process.Wait()
		timer.Stop()
		if process.ProcessState.Exited() {
			if err != nil {
				t.Fatal(log)
			}
			// The kill came too late.
			span -= span / 5
		} else if got, said := r.finish(flags + " --threads 1"); bytes.Equal(got, want) {
			stages = append(stages, regexp.MustCompile(`epoch \d+`).FindString(said))
		} else {
			t.Fatalf("the model differs after: %s", said)
		}
		r.check(os.Remove(r.path("run.ckpt")))
	}
	t.Logf("resumed after %q", stages)
	if strings.Join(stages, "") == "" {
		t.Error("every kill came before the first checkpoint")
	}
}

func TestASignalSavesACheckpointAndSaysHowToGoOn(t *testing.T) {
	hearHangUps(t)
	const longer = "--epochs 2000 --threads 1 "
	want, _ := newLongRun(t).finish(longer)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		r := newLongRun(t)
		process, log := r.start("", longer+"--checkpoint run.ckpt")
		for deadline := time.Now().Add(time.Minute); r.file("run.ckpt") == nil && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		r.check(process.Process.Signal(signal))
		_ = process.Wait()
		saved := regexp.MustCompile(`saved (epoch \d+ of 2000) in run.ckpt: to go on, repeat the command with --resume run.ckpt\ntopolearn: interrupted\n$`).FindStringSubmatch(log.String())
		if saved == nil || process.ProcessState.ExitCode() != 1 || r.file("map.topo") != nil {
			t.Fatalf("after %v: %v: %s", signal, process.ProcessState, log)
		}
		if got, said := r.finish("--epochs 2000 --resume run.ckpt --threads 3"); !bytes.Equal(got, want) || !strings.Contains(said, "resuming after "+saved[1]) {
			t.Errorf("want the same model from %s: %s", saved[1], said)
		}
	}
}

// A limit on the size of files fails a write part of the way through, as a full disk does.
func TestAFullDiskLeavesTheEarlierCheckpointWhole(t *testing.T) {
	r := newLongRun(t)
	want, _ := r.finish("--checkpoint run.ckpt")
	earlier := r.file("run.ckpt")
	process, log := r.start("ulimit -f 8; ", "--checkpoint run.ckpt")
	if err := process.Wait(); err == nil || !strings.Contains(log.String(), "cannot write run.ckpt") {
		t.Fatalf("got %v: %s", err, log)
	}
	if files, err := os.ReadDir(r.folder); err != nil || len(files) != 2 || !bytes.Equal(r.file("run.ckpt"), earlier) {
		t.Fatalf("want the data and the earlier checkpoint, unchanged, and got %v (%v)", files, err)
	}
	if got, _ := r.finish("--resume run.ckpt"); !bytes.Equal(got, want) {
		t.Error("the model differs")
	}
}
