// Command smnnspeed times the SMNN beside scikit-learn's SVC, and its Delaunay
// triangulation beside SciPy's, and prints a Markdown table. Run it from the
// repository's root:
//
//	go run ./bench/smnnspeed -python PYTHON -data FOLDER
//
// The two sides take turns, and each one's fastest run counts. It fails if the
// simplices differ, or if the SMNN is over a point less accurate than the SVC.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// workload is one row of the table. Each side gives an answer to check.
type workload struct {
	ours func(context.Context) (answer float64, err error)
	// peer is a script in bench/peers and its arguments. It prints seconds and its answer.
	peer []string
	// judge describes the two answers, and says whether ours will do.
	judge func(ours, theirs float64) (verdict string, ok bool)
}

// bench is what workloads are made from. scratch is a folder for the peers' input.
type bench struct {
	python, data, scratch string
	threads, runs         int
}

func main() {
	var b bench
	flag.StringVar(&b.python, "python", "python3", "a Python that has scikit-learn and SciPy")
	flag.StringVar(&b.data, "data", cmp.Or(os.Getenv("TOPOLEARN_DATA"), "../shared/data"), "the folder with tables/letter.csv and mnist/")
	flag.IntVar(&b.threads, "threads", 2, "our threads; the SVC and Qhull can use only one")
	flag.IntVar(&b.runs, "runs", 3, "the best of so many runs counts")
	only := flag.String("only", "", "run only the workloads with this in their name")
	flag.Parse()
	if err := b.run(context.Background(), *only); err != nil {
		log.Fatal(err)
	}
}

func (b bench) run(ctx context.Context, only string) (err error) {
	if b.scratch, err = os.MkdirTemp("", "smnnspeed"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	fmt.Println("| Workload | Peer | Peer's seconds | Our seconds | Ratio | Answers |\n| --- | --- | --- | --- | --- | --- |")
	for _, row := range []struct {
		name, peer string
		make       func() (workload, error)
	}{
		{"letter, fit and predict", "SVC, C=10", b.letter},
		{"MNIST at 50 components, fit and predict", "SVC, C=10", b.mnist},
		{"Delaunay of 100,000 points in 2-D", "SciPy", func() (workload, error) { return b.delaunay(ctx, 100_000, 2) }},
		{"Delaunay of 10,000 points in 4-D", "SciPy", func() (workload, error) { return b.delaunay(ctx, 10_000, 4) }},
	} {
		if !strings.Contains(row.name, only) {
			continue
		}
		w, err := row.make()
		if err != nil {
			return err
		}
		cells, err := b.race(ctx, w)
		if err != nil {
			return fmt.Errorf("%s: %w", row.name, err)
		}
		fmt.Printf("| %s | %s | %s |\n", row.name, row.peer, cells)
	}
	return nil
}

func (b bench) race(ctx context.Context, w workload) (cells string, err error) {
	ours, theirs := math.Inf(1), math.Inf(1)
	for range b.runs {
		peer := exec.CommandContext(ctx, b.python, append([]string{filepath.Join("bench", "peers", w.peer[0])}, w.peer[1:]...)...)
		peer.Stderr = os.Stderr
		output, err := peer.Output()
		if err != nil {
			return "", err
		}
		var seconds, theirAnswer float64
		if _, err := fmt.Sscan(string(output), &seconds, &theirAnswer); err != nil {
			return "", err
		}
		began := time.Now()
		answer, err := w.ours(ctx)
		if err != nil {
			return "", err
		}
		ours, theirs = min(ours, time.Since(began).Seconds()), min(theirs, seconds)
		verdict, ok := w.judge(answer, theirAnswer)
		if !ok {
			return "", fmt.Errorf("the answers fall short: %v against %v", answer, theirAnswer)
		}
		cells = fmt.Sprintf("%.2f | %.2f | %.1fx | %s", theirs, ours, theirs/ours, verdict)
	}
	return cells, nil
}
