//go:build release && linux

package checks

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/enginetest"
)

// scaleFolder runs the program in a temporary folder.
type scaleFolder struct {
	testing.TB
	path, program string
}

func newScaleFolder(tb testing.TB) scaleFolder {
	path := tb.TempDir()
	f := scaleFolder{tb, path, filepath.Join(path, "topolearn")}
	if output, err := exec.CommandContext(tb.Context(), "go", "build", "-o", f.program, "../../cmd/topolearn").CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, output)
	}
	return f
}

func (f scaleFolder) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f scaleFolder) within(what string, low, got, high float64) {
	f.Helper()
	f.Logf("%s: %.4g, against %g to %g", what, got, low, high)
	if !(got >= low && got <= high) {
		f.Fail()
	}
}

// write streams a file, so that this process stays small.
func (f scaleFolder) write(name string, produce func(*bufio.Writer)) {
	file, err := os.Create(filepath.Join(f.path, name))
	f.check(err)
	w := bufio.NewWriterSize(file, 1<<20)
	produce(w)
	f.check(errors.Join(w.Flush(), file.Close()))
}

// scaleBlobs visits rows that lie round ten centres, each its own class.
func scaleBlobs(rows, columns int, visit func(row []float32, class int)) {
	random := rand.New(rand.NewPCG(1, 2))
	row := make([]float32, columns)
	centres := make([]float64, 10*columns)
	for at := range centres {
		centres[at] = random.NormFloat64()
	}
	for i := range rows {
		for j := range row {
			row[j] = float32(centres[i%10*columns+j] + random.NormFloat64())
		}
		visit(row, i%10)
	}
}

// writeArrays writes NAME.npy and NAME-labels.npy. A failed write shows in the Flush.
func (f scaleFolder) writeArrays(name string, rows, columns int) {
	header := func(w *bufio.Writer, kind, shape string) {
		_, _ = w.Write(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), 118))
		_, _ = fmt.Fprintf(w, "%-117s\n", "{'descr': '"+kind+"', 'fortran_order': False, 'shape': ("+shape+"), }")
	}
	f.write(name+".npy", func(values *bufio.Writer) {
		f.write(name+"-labels.npy", func(labels *bufio.Writer) {
			header(values, "<f4", fmt.Sprint(rows, ", ", columns))
			header(labels, "|u1", fmt.Sprint(rows, ","))
			scaleBlobs(rows, columns, func(row []float32, class int) {
				_, _ = values.Write(buffer.Bytes(row))
				_ = labels.WriteByte(byte(class))
			})
		})
	})
}

func (f scaleFolder) writeTable(name string, rows, columns int) {
	f.write(name, func(w *bufio.Writer) {
		scaleBlobs(rows, columns, func(row []float32, class int) {
			for _, value := range row {
				_, _ = fmt.Fprintf(w, "%.3f,", value)
			}
			_, _ = fmt.Fprintln(w, class)
		})
	})
}

// scaleRun is what a command took, and what it printed under --json.
type scaleRun struct {
	seconds, megabytes float64

	Rows       int
	Model      string
	FitSeconds float64 `json:"fit_seconds"`
	Train      struct{ Accuracy float64 }
}

func (f scaleFolder) run(call string) scaleRun {
	f.Helper()
	return f.watch(exec.CommandContext(f.Context(), f.program, strings.Fields(call+" --device cpu")...))
}

// watch reads the peak from /proc, since the one that Wait gives includes this process's.
func (f scaleFolder) watch(command *exec.Cmd) (r scaleRun) {
	f.Helper()
	var output, log bytes.Buffer
	command.Dir = f.path
	command.Stdout = &output
	command.Stderr = &log
	began := time.Now()
	f.check(command.Start())
	for ; ; time.Sleep(5 * time.Millisecond) {
		// A process that has ended has no such line.
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		var kibibytes float64
		if _, err := fmt.Sscan(peak, &kibibytes); err != nil {
			break
		}
		r.megabytes = kibibytes * 1024 / 1e6
	}
	if err := command.Wait(); err != nil {
		f.Fatalf("%v: %v: %s", command.Args, err, &log)
	}
	r.seconds = time.Since(began).Seconds()
	if output.Len() > 0 {
		f.check(json.Unmarshal(output.Bytes(), &r))
	}
	return r
}

func (f scaleFolder) wantOneModel(rows int, runs ...scaleRun) {
	f.Helper()
	for _, r := range runs {
		if r.Model == "" || r.Model != runs[0].Model || r.Rows != rows || !(r.Train.Accuracy > 0.9) {
			f.Fatalf("want one good model of %d rows, and got %+v", rows, runs)
		}
	}
}

func TestScaleOfPredictingTakesNoMoreMemory(t *testing.T) {
	const rows, columns = 200_000, 32
	f := newScaleFolder(t)
	for name, count := range map[string]int{"few": rows, "many": 10 * rows} {
		f.writeArrays(name, count, columns)
		f.writeTable(name+".csv", count, columns)
	}
	f.run("train stm few.npy --labels few-labels.npy --grid 10x10 -o map.topo --json")
	f.run("train smnn few.npy --labels few-labels.npy --pca 3 --support random:200 -o net.topo --json")
	f.run("train stm few.csv --label last --grid 10x10 -o table.topo --json")
	for _, call := range []string{
		"predict map.topo ROWS.npy -o out.csv", "predict table.topo ROWS.csv -o out.csv", "predict net.topo ROWS.npy -o out.csv",
		"eval map.topo ROWS.npy --labels ROWS-labels.npy --json",
	} {
		few, many := f.run(strings.ReplaceAll(call, "ROWS", "few")), f.run(strings.ReplaceAll(call, "ROWS", "many"))
		f.within(fmt.Sprintf("%s: %.0f MB, and so many times that on ten times the rows", call, few.megabytes), 0.8, many.megabytes/few.megabytes, 1.2)
	}
}

func TestScaleOfANetworkIsNotLimitedByMemory(t *testing.T) {
	const rows = 4_000_000
	f := newScaleFolder(t)
	f.writeArrays("rows", rows, 16)
	r := f.run("train smnn rows.npy --labels rows-labels.npy --pca 8 --support random:300 --epochs 5 --max-memory 128MB -o net.topo --json")
	f.wantOneModel(rows, r)
	f.within("peak megabytes", 1, r.megabytes, 200)
}

func BenchmarkScaleOfAFileLargerThanMemory(b *testing.B) {
	const rows, call = 3_800_000, "train stm rows.npy --labels rows-labels.npy --grid 10x10 --json --max-memory "
	f := newScaleFolder(b)
	f.writeArrays("rows", rows, 128)
	for b.Loop() {
		whole, streamed := f.run(call+"1TB -o whole.topo"), f.run(call+"256MB -o streamed.topo")
		f.wantOneModel(rows, whole, streamed)
		f.watch(exec.CommandContext(b.Context(), "cmp", "whole.topo", "streamed.topo"))
		b.Logf("in memory: %+v\nstreamed: %+v", whole, streamed)
		f.within("peak megabytes", 1, streamed.megabytes, 400)
		f.within("times as long", 0, streamed.seconds/whole.seconds, 2)
		f.within("times as long to fit", 0, streamed.FitSeconds/whole.FitSeconds, 2)
		b.ReportMetric(streamed.seconds/whole.seconds, "times")
	}
}

// BenchmarkScaleOfTwoRanks compares the median of five fits on one rank and on two. Two
// ranks wait in every epoch for the slower core, and cores may slow each other. So the
// time of one rank is that of the slower of two jobs that run side by side.
func BenchmarkScaleOfTwoRanks(b *testing.B) {
	f, other := scaleFolder{TB: b, path: b.TempDir()}, scaleFolder{TB: b, path: b.TempDir()}
	call := []string{"../../bin/topolearn-mpi", publicFile(b, "mnist/train-images-idx3-ubyte.gz"), publicFile(b, "mnist/train-labels-idx1-ubyte.gz")}
	for at := range call {
		var err error
		call[at], err = filepath.Abs(call[at])
		f.check(err)
	}
	call = append([]string{call[0], "train", "stm", call[1], "--labels", call[2]}, strings.Fields("--grid 30x30 --mpi --threads 1 --device cpu --json -o map.topo")...)
	for b.Loop() {
		var onOne, onTwo []float64
		for range 5 {
			var beside scaleRun
			var jobs sync.WaitGroup
			jobs.Go(func() { beside = other.watch(enginetest.MPIJob(b.Context(), "sm", 1, call...)) })
			one := f.watch(enginetest.MPIJob(b.Context(), "sm", 1, call...))
			jobs.Wait()
			two := f.watch(enginetest.MPIJob(b.Context(), "sm", 2, call...))
			f.wantOneModel(60_000, one, two)
			onOne = append(onOne, max(one.FitSeconds, beside.FitSeconds))
			onTwo = append(onTwo, two.FitSeconds)
		}
		slices.Sort(onOne)
		slices.Sort(onTwo)
		b.Logf("seconds on one rank: %.2f; on two: %.2f", onOne, onTwo)
		speedUp := onOne[2] / onTwo[2]
		f.within("times as fast", 1.6, speedUp, 2.5)
		b.ReportMetric(speedUp, "times")
	}
}
