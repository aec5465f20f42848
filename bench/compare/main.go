//go:build linux

// Command compare times topolearn beside its peers, checks every answer, and
// prints the table. `make bench` runs it; docs/benchmarks.md gives the method.
//
//	go run ./bench/compare -python PYTHON -data FOLDER -embeddings FILE [-only clumps8,sweep] [-docs docs] [-check]
//
// Results are kept by workload, so one can be run again alone.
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
