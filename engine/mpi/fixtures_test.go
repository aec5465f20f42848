//go:build mpi

package mpi_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/topolearn/topolearn/internal/enginetest"
	"github.com/topolearn/topolearn/internal/fileout"
)

// hang is how long a job may take before it counts as stuck.
const hang = time.Minute

// program is what make build-mpi writes.
var program, _ = filepath.Abs("../../bin/topolearn-mpi")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeRows moves to a new folder with one data set in several forms. Its rows are
// sorted by class, and the first class has two. The last row of bad.* is faulty.
func writeRows(t *testing.T) {
	const rows, columns = 3000, 5
	t.Chdir(t.TempDir())
	random, table := rand.New(rand.NewPCG(1, 2)), "a,b,c,d,e,class\n"
	var values, labels []float64
	for i := range rows {
		class, line := (i+998)/1000, ""
		for j := range columns {
			values = append(values, random.NormFloat64()+float64(class*j))
			line += fmt.Sprint(values[len(values)-1], ",")
		}
		labels, table = append(labels, float64(class)), table+fmt.Sprintln(line, class)
	}
	array := func(name string, values []float64, shape ...int) error {
		var file bytes.Buffer
		return errors.Join(fileout.NPY(&file, values, shape...), os.WriteFile(name, file.Bytes(), 0o666))
	}
	check(t, errors.Join(
		array("rows.npy", values, rows, columns), array("labels.npy", labels, rows),
		array("part-1.npy", values[:700*columns], 700, columns), array("part-2.npy", values[700*columns:], rows-700, columns),
		array("bad.npy", append(slices.Clone(values[1:]), math.Inf(1)), rows, columns),
		os.WriteFile("rows.csv", []byte(table), 0o666), os.WriteFile("bad.csv", []byte(table+"1,2,three,4,5,3\n"), 0o666)))
}

// job is a running mpirun.
type job struct {
	*exec.Cmd
	t      *testing.T
	ctx    context.Context
	output bytes.Buffer
}

func start(t *testing.T, ranks int, command ...string) *job {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), hang)
	t.Cleanup(cancel)
	j := &job{Cmd: enginetest.MPIJob(ctx, "tcp", ranks, command...), t: t, ctx: ctx}
	j.Stdout, j.Stderr = &j.output, &j.output
	check(t, j.Start())
	return j
}

// startTraining runs "train" on ranks that write their process ids in pid.RANK.
func startTraining(t *testing.T, ranks int, call string) *job {
	t.Helper()
	return start(t, ranks, slices.Concat([]string{"sh", "-c", `echo $$ > pid.$OMPI_COMM_WORLD_RANK; exec "$@"`, "sh", program},
		strings.Fields("train "+call+" --mpi --threads 1 -o ranks.topo"))...)
}

func (j *job) succeeds() string { j.t.Helper(); return j.fails(0, "") }

// fails waits for the job to end with a status, having printed some words.
func (j *job) fails(status int, words string) string {
	j.t.Helper()
	if err := j.Wait(); j.ctx.Err() != nil || j.ProcessState.ExitCode() != status || !strings.Contains(j.output.String(), words) {
		j.t.Fatalf("got %v (%v), want status %d and %q in:\n%s", err, j.ctx.Err(), status, words, &j.output)
	}
	return j.output.String()
}

// alone returns the model that one process trains on its CPU, without MPI.
func alone(t *testing.T, call string) []byte {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), program, strings.Fields("train "+call+" --device cpu -o alone.topo")...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	model, err := os.ReadFile("alone.topo")
	check(t, err)
	return model
}

// wantModel compares a file, and removes it so that it cannot pass twice.
func wantModel(t *testing.T, path string, want []byte) {
	t.Helper()
	got, err := os.ReadFile(path)
	check(t, errors.Join(err, os.Remove(path)))
	if !bytes.Equal(got, want) {
		t.Errorf("%s is not the single process's model", path)
	}
}
