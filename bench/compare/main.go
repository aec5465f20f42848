//go:build linux

// Command compare times topolearn beside its peers, checks every answer, and
// prints the table. `make bench` runs it; docs/benchmarks.md gives the method.
//
//	go run ./bench/compare -python PYTHON -data FOLDER [-only mnist100,skin] [-docs docs]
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
	"slices"
	"strings"
)

// bench is the settings that all workloads share.
type bench struct {
	program, python, peers, data string
	threads, epochs, repeats     int
	// skipped holds words that rule out a peer's name or setting.
	skipped []string
	// scratch holds the files that the sides read and write.
	scratch string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == launchWord {
		os.Exit(launch(os.Args[2:]))
	}
	var b bench
	flag.StringVar(&b.program, "program", "bin/topolearn", "the program to time")
	flag.StringVar(&b.python, "python", "python3", "a Python that has the peers")
	flag.StringVar(&b.peers, "peers", "bench/peers", "the folder of the peers' scripts")
	flag.StringVar(&b.data, "data", os.Getenv("TOPOLEARN_DATA"), "the folder that holds mnist/ and tables/")
	flag.IntVar(&b.threads, "threads", 2, "threads for every side")
	flag.IntVar(&b.epochs, "epochs", standardEpochs, "epochs of every map; with another number the STM's scores are not checked")
	flag.IntVar(&b.repeats, "repeats", 3, "the best of so many runs counts")
	flag.Func("skip", "peers and settings to leave out of a quick run, such as elkan,MKL", func(words string) error {
		b.skipped = strings.Split(words, ",")
		return nil
	})
	only := flag.String("only", strings.Join(workloadNames(), ","), "the workloads to run, or none")
	results := flag.String("results", ".build/bench.json", "the file that keeps results between runs")
	docs := flag.String("docs", "", "write the table into benchmarks.md, and the chart into images/, in this folder")
	ourCall := flag.String("ours", "", "only time our side of this SMNN or Delaunay workload, once")
	flag.Parse()
	var err error
	if *ourCall != "" {
		err = b.timeOurCall(*ourCall)
	} else {
		err = b.run(strings.Split(*only, ","), *results, *docs)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(names []string, resultsFile, docs string) error {
	for _, name := range names {
		if name != "none" && !slices.Contains(workloadNames(), name) {
			return fmt.Errorf("there is no workload %q: give none, or some of %s", name, strings.Join(workloadNames(), ","))
		}
	}
	if min(b.threads, b.epochs, b.repeats) < 1 {
		return errors.New("-threads, -epochs and -repeats take 1 or more")
	}
	kept, err := readResults(resultsFile)
	if err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "compare"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	var failures error
	for _, w := range workloads {
		if !slices.Contains(names, w.name) {
			continue
		}
		if kept[w.name], err = b.race(w); err != nil {
			// An older figure must not stand in for one that failed its check.
			delete(kept, w.name)
			failures = errors.Join(failures, fmt.Errorf("%s: %w", w.name, err))
		}
		if err := kept.write(resultsFile); err != nil {
			return err
		}
	}
	fmt.Print(kept.markdown())
	if failures != nil || docs == "" {
		return failures
	}
	return kept.publish(docs)
}

func (b *bench) file(name string) string { return filepath.Join(b.scratch, name) }
