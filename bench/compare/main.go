//go:build linux

// Command compare times topolearn beside its peers, checks every answer, and
// prints the table. `make bench` runs it; docs/benchmarks.md gives the method.
//
//	go run ./bench/compare -python PYTHON -data FOLDER -embeddings FILE [-only clumps8,sweep] [-docs docs] [-check]
//
// Results are kept by workload, so one can be run again alone.
//
// # The method in full
//
// Every side of a map starts from the prototypes that topolearn would choose, and no side
// pays for them. The line "with k-means++" has each side choose its own, and the sweep
// starts from evenly spaced rows. Rows are one float32 .npy file for every side, but for
// plain MNIST, where we read the gzipped bytes and the peers get scaled floats.
//
// The sides take turns, twice, or eight times if all take under 0.1 seconds. A peer's longer
// run is not repeated if it takes 1.3 times the best peer's time, or if it is behind and takes
// over 3 seconds. The online SOM and the SMNN on MNIST run once. The fit calls of scikit-learn
// and intelex also label the rows. A whole job is set against the peer that is fastest at it.
//
//   - The k-means of scikit-learn, intelex and faiss run on every row, with no copy and no
//     check for NaN. A run fails if intelex falls back to scikit-learn, if faiss has no
//     vector kernels, or if a peer stops before we do.
//   - In the sweep, every side stays loaded, ours is a call of stm.Fit, and a peer may stop
//     early. Elkan's method joins on clumps of 128 columns or more. intelex sits out the
//     long, narrow shapes with many units, where it is far behind.
//   - SuperKMeans takes no start, so both sides begin from random rows. It runs in float32
//     and with its fastest quantizer, RaBitQ.
//   - The SOM peers follow our radius on a few evenly spaced rows, which also give their
//     memory and quality. Somoclu is compiled with -O3 -march=native -ffast-math. torchsom
//     learns in batches of 1,000, searches with faiss, and always scores each batch.
//     MiniSom computes in float32.
//   - The SMNN runs through the Go API with its defaults. Its time includes scaling and the
//     principal components, and the SVC's does not. On letter every fourth row is held out.
//   - Delaunay triangulations are of uniform points.
//
// # The checks
//
// QE and inertia come from a plain float64 search, and a prototype that is not finite fails.
//
//   - k-means: each peer's QE is within 1% of ours, or 2% from its own start. It is taken
//     on MNIST's test rows, or on 10,000 evenly spaced rows; in the sweep, on 2,000.
//   - STM: our own scores on the test rows meet the limits in workloads.go.
//   - SOM: each peer's QE is within 5% of that of our map of the same few rows, and our
//     full map is no more than 5% worse.
//   - SMNN: its accuracy is at most one point under the SVC's.
//   - Delaunay: a fingerprint of all the simplices equals SciPy's.
//
// # The generated rows
//
// Noise is standard normal. Clumps are that noise around 36 centres, which spread three times
// as wide. Generated embeddings mix 64 random directions of falling weight with noise, at unit length.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// bench is what all workloads share.
type bench struct {
	program, python, peers string
	data, embeddings       string
	threads, repeats       int
	// skipped holds the names of peers to leave out.
	skipped []string
	// scratch holds the files that the sides read and write.
	scratch string
	// residents holds the sweep's running peers, by name.
	residents map[string]*resident
	// swept is the sweep's latest rows, which the next cell may share.
	swept sweptRows
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == launchWord {
		os.Exit(launch(os.Args[2:]))
	}
	b := bench{residents: map[string]*resident{}}
	flag.StringVar(&b.program, "program", "bin/topolearn", "the program to time")
	flag.StringVar(&b.python, "python", "python3", "a Python that has the peers")
	flag.StringVar(&b.peers, "peers", "bench/peers", "the folder of the peers' scripts")
	flag.StringVar(&b.data, "data", os.Getenv("TOPOLEARN_DATA"), "the folder that holds mnist/ and tables/")
	flag.StringVar(&b.embeddings, "embeddings", "", "the file that bench/peers/embed.py wrote")
	flag.IntVar(&b.threads, "threads", 2, "threads for every side")
	flag.IntVar(&b.repeats, "repeats", 2, "the best of so many runs counts")
	flag.Func("skip", "peers to leave out of a quick run, such as faiss,scikit-learn", func(names string) error {
		b.skipped = strings.Split(names, ",")
		return nil
	})
	only := flag.String("only", "*", "the workloads to run: "+selectionHelp())
	resultsFile := flag.String("results", ".build/bench.json", "the file that keeps results between runs")
	docs := flag.String("docs", "", "write the table into benchmarks.md, and the pictures into images/, in this folder")
	check := flag.Bool("check", false, "fail if a workload that ran misses its target; with -only none, judge all the kept results")
	ourCall := flag.String("ours", "", "only time our side of this SMNN or Delaunay workload, once")
	redraw := flag.String("redraw", "", "time nothing, and draw "+speedPicture+" from the table of benchmarks.md in this folder")
	flag.Parse()
	runtime.GOMAXPROCS(b.threads)
	var err error
	switch {
	case *redraw != "":
		err = drawSpeed(*redraw)
	case *ourCall != "":
		err = b.timeOurCall(*ourCall)
	default:
		err = b.compare(*only, *resultsFile, *docs, *check)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) compare(only, resultsFile, docs string, check bool) error {
	if min(b.threads, b.repeats) < 1 {
		return errors.New("-threads and -repeats take 1 or more")
	}
	chosen, err := selectWorkloads(only)
	if err != nil {
		return err
	}
	kept, err := readResults(resultsFile)
	if err != nil {
		return err
	}
	err = b.runAll(chosen, kept, resultsFile)
	fmt.Print(kept.summary())
	if err == nil && docs != "" {
		err = kept.publish(docs)
	}
	if len(chosen) == 0 {
		chosen = allWorkloads()
	}
	if check {
		err = errors.Join(err, kept.misses(chosen))
	}
	return err
}

// runAll goes on after a failure, and saves the results after each workload.
func (b *bench) runAll(chosen []workload, kept results, resultsFile string) (failures error) {
	scratch, err := os.MkdirTemp("", "compare")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	defer b.endResidents()
	b.scratch = scratch
	for _, w := range chosen {
		began := time.Now()
		kept[w.name], err = b.race(w)
		log.Printf("%-32s took %.1f s in all", w.name, time.Since(began).Seconds())
		if err != nil {
			// An older figure must not stand in for one that failed its check.
			delete(kept, w.name)
			failures = errors.Join(failures, fmt.Errorf("%s: %w", w.name, err))
		}
		if err := kept.write(resultsFile); err != nil {
			return err
		}
	}
	return failures
}

func (b *bench) file(name string) string { return filepath.Join(b.scratch, name) }

func (b *bench) script(name string) string { return filepath.Join(b.peers, name) }
