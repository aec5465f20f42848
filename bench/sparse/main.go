//go:build linux

// Command sparse times k-means and a SOM on 100,000 sparse rows of 50,000 columns, beside
// scikit-learn and Somoclu's sparse kernel. `make bench-sparse` runs it.
//
// It fails if a peer's answer from the same start is not ours, or if a target is missed.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"github.com/topolearn/topolearn/engine/stm"
)

const (
	// Where a peer sums in float32, a few rows near a border go another way, and others follow them.
	float32Tolerance, float64Tolerance = 1e-4, 1e-6
	leastAgreement                     = 0.95
	mostMegabytes                      = 600
	firstSigma, lastSigma              = 3, 0.5
)

// race is one job, done by topolearn and by its peers.
type race struct {
	name       string
	ours       []any
	peers      []peer
	leastRatio float64
}

type peer struct {
	name    string
	command []any
	// tolerance is the share by which its inertia may differ from ours.
	tolerance float64
}

func main() {
	program := flag.String("program", "topolearn", "the `path` of topolearn")
	python := flag.String("python", "python3", "a Python that has scikit-learn")
	somoclu := flag.String("somoclu", "", "the `program` that bench/peers/sparse_som.cc was built into")
	only := flag.String("only", "", "kmeans or som")
	epochs := flag.Int("epochs", 10, "how many each side runs")
	runs := flag.Int("runs", 3, "the best of so many runs counts")
	flag.Parse()
	// Linux counts this program's peak memory as its children's too, so it must stay below theirs.
	debug.SetGCPercent(20)
	folder, err := os.MkdirTemp("", "sparse")
	if err != nil {
		log.Fatal(err)
	}
	train := func(kind string, flags ...any) []any {
		return append([]any{
			*program, "train", kind, filepath.Join(folder, "rows.svm"), "--init", filepath.Join(folder, "start.npy"),
			"--epochs", *epochs, "--device", "cpu", "--json", "-o", filepath.Join(folder, "model.topo"),
		}, flags...)
	}
	scikitLearn := func(algorithm, numberType string, tolerance float64) peer {
		command := []any{*python, "bench/peers/sparse_kmeans.py", folder, valuesPerRow, *epochs, algorithm, numberType}
		return peer{fmt.Sprint("scikit-learn ", algorithm, " ", numberType), command, tolerance}
	}
	kMeansPeers := []peer{
		scikitLearn("elkan", "float32", float32Tolerance),
		scikitLearn("lloyd", "float32", float32Tolerance),
		scikitLearn("lloyd", "float64", float64Tolerance),
	}
	races := []race{
		{"kmeans", train("kmeans", "--tol", 0), kMeansPeers, 1.5},
		{
			"som", train("som", "--grid", fmt.Sprint(side, "x", side), "--sigma", fmt.Sprint(firstSigma, ":", lastSigma)),
			[]peer{{"Somoclu", []any{*somoclu, folder, valuesPerRow, *epochs, side, firstSigma, lastSigma}, float32Tolerance}}, 5,
		},
	}
	err = errors.Join(writeRows(folder), writeStart(folder))
	for _, r := range races {
		if err == nil && (*only == "" || *only == r.name) {
			err = r.run(folder, *runs)
		}
	}
	if err := errors.Join(err, os.RemoveAll(folder)); err != nil {
		log.Fatal(err)
	}
}

// run checks each side's answer before it takes any of its times.
func (r race) run(folder string, runs int) error {
	ours, err := execute(r.ours)
	if err != nil {
		return err
	}
	want, err := judgeOurs(folder)
	if err != nil {
		return err
	}
	if err := ours.improve(r.ours, runs-1); err != nil {
		return err
	}
	fmt.Printf("%-6s  %-26s  %6.2f s  %d epochs  inertia %.4f  %.0f MB\n", r.name, "topolearn", ours.Seconds, ours.Epochs, want.inertia, ours.megabytes)
	var misses []error
	if !(ours.megabytes < mostMegabytes) {
		misses = append(misses, fmt.Errorf("%s took %.0f MB, and the target is under %d", r.name, ours.megabytes, mostMegabytes))
	}
	for _, p := range r.peers {
		theirs, err := execute(p.command)
		if err != nil {
			return err
		}
		got, err := judgePeer(folder)
		if err != nil {
			return err
		}
		agreement := got.agreement(want)
		if !(math.Abs(got.inertia/want.inertia-1) <= p.tolerance && agreement >= leastAgreement) || theirs.Epochs != ours.Epochs {
			return fmt.Errorf("%s has the inertia %.4f after %d epochs, and %.4f of our winners", p.name, got.inertia, theirs.Epochs, agreement)
		}
		if err := theirs.improve(p.command, runs-1); err != nil {
			return err
		}
		ratio := theirs.Seconds / ours.Seconds
		fmt.Printf("%-6s  %-26s  %6.2f s  %d epochs  inertia %.4f  %.4f of our winners  %.1fx\n", r.name, p.name, theirs.Seconds, theirs.Epochs, got.inertia, agreement, ratio)
		if !(ratio >= r.leastRatio) {
			misses = append(misses, fmt.Errorf("%s is %.2f times as fast as %s, and the target is %g", r.name, ratio, p.name, r.leastRatio))
		}
	}
	return errors.Join(misses...)
}

// report is what a side prints, and its peak memory.
type report struct {
	Seconds   float64 `json:"fit_seconds"`
	Epochs    int     `json:"epochs"`
	megabytes float64
}

func execute(command []any) (r report, err error) {
	var words []string
	for _, word := range command {
		words = append(words, fmt.Sprint(word))
	}
	process := exec.Command(words[0], words[1:]...)
	// OpenBLAS's idle threads would otherwise spin while OpenMP's want the cores.
	process.Env = append(os.Environ(), "OPENBLAS_THREAD_TIMEOUT=4")
	output, err := process.Output()
	if failure, failed := errors.AsType[*exec.ExitError](err); failed {
		return r, fmt.Errorf("%v: %w\n%s", words, err, failure.Stderr)
	} else if err != nil {
		return r, err
	}
	r.megabytes = float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
	err = json.Unmarshal(output, &r)
	return r, err
}

// improve keeps the least time and the greatest memory of some more runs.
func (r *report) improve(command []any, runs int) error {
	for range runs {
		again, err := execute(command)
		if err != nil {
			return err
		}
		r.Seconds = min(r.Seconds, again.Seconds)
		r.megabytes = max(r.megabytes, again.megabytes)
	}
	return nil
}

func judgeOurs(folder string) (verdict, error) {
	model, err := stm.Load(filepath.Join(folder, "model.topo"))
	if err != nil {
		return verdict{}, err
	}
	prototypes := make([]float32, 0, units*columns)
	for _, prototype := range model.Prototypes() {
		for _, value := range prototype {
			prototypes = append(prototypes, float32(value))
		}
	}
	return judge(folder, prototypes)
}

// judgePeer removes the prototypes that a peer wrote, so that they cannot pass for the next one's.
func judgePeer(folder string) (verdict, error) {
	prototypes := make([]float32, units*columns)
	if err := errors.Join(readBare(folder, "prototypes", prototypes), os.Remove(filepath.Join(folder, "prototypes"))); err != nil {
		return verdict{}, err
	}
	return judge(folder, prototypes)
}
