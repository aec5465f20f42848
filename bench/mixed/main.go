// Command mixed sets the SMNN beside boosted trees on tables of numbers, categories
// and gaps, and prints the comparison. docs/benchmarks.md gives the method.
//
//	go run ./bench/mixed -python PYTHON -data FOLDER [-only pima,ozone]
//
// The boosted side is the mean of five LightGBM models, each trained on four fifths of the
// training rows and stopped after 50 trees with no gain on the rest. Its rate is 0.05, text
// columns are its categories, and its other settings are LightGBM's own.
//
// A time counts only if every row has an answer, the probabilities add up to 1, and the
// scores beat a blind guess or the mean. Our answers must also be the same in every run.
//
// Each table is FOLDER/mixed/NAME.csv.gz, shuffled once and cut to 5,000 rows. Its last
// column is class, or target for a number. The tables come from three R packages:
//
//   - modeldata (Kuhn): ames, attrition, biomass, cells, concrete, credit, deliveries, hpc, mlc_churn and remote.
//   - mlbench (Leisch and Dimitriadou), from UCI: dna, ozone, pima, sonar, soybean, vehicle and vowel.
//   - datasets (Dawson): titanic.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const ending = ".csv.gz"

// bench is the settings that all the tables share.
type bench struct {
	python, script   string
	threads, repeats int
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.python, "python", "python3", "a Python that has LightGBM, pandas and scikit-learn")
	flag.StringVar(&b.script, "script", "bench/peers/boosted.py", "the peer's script")
	flag.IntVar(&b.threads, "threads", 2, "threads for both sides")
	flag.IntVar(&b.repeats, "repeats", 3, "the best of so many runs counts")
	data := flag.String("data", os.Getenv("TOPOLEARN_DATA"), "the folder that holds mixed/")
	only := flag.String("only", "", "the tables to run, such as pima,ozone (default: all)")
	flag.Parse()
	if err := b.run(filepath.Join(*data, "mixed"), *only); err != nil {
		log.Fatal(err)
	}
}

func (b bench) run(folder, only string) error {
	if b.threads < 1 || b.repeats < 1 {
		return fmt.Errorf("-threads is %d and -repeats is %d: give 1 or more for each", b.threads, b.repeats)
	}
	runtime.GOMAXPROCS(b.threads)
	paths, err := tablePaths(folder, only)
	if err != nil {
		return err
	}
	var results []result
	for _, path := range paths {
		r, err := b.race(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		log.Printf("%-12s ours %.3f s, boosted %.3f s", r.name, r.ours.seconds, r.boosted.seconds)
		results = append(results, r)
	}
	fmt.Print(report(results))
	return nil
}

func tablePaths(folder, only string) (paths []string, err error) {
	if only != "" {
		for name := range strings.SplitSeq(only, ",") {
			paths = append(paths, filepath.Join(folder, name+ending))
		}
		return paths, nil
	}
	paths, err = filepath.Glob(filepath.Join(folder, "*"+ending))
	if err == nil && paths == nil {
		err = fmt.Errorf("there are no tables in %s: give -data the folder that holds mixed/", folder)
	}
	return paths, err
}

// result is both sides' figures for a table.
type result struct {
	name          string
	regresses     bool
	ours, boosted figures
	// vertices is the mean number of training rows in one of our answers.
	vertices float64
}

// race runs the sides in turn, so that a slow spell of the machine falls on both.
func (b bench) race(path string) (result, error) {
	t, err := readTable(path)
	if err != nil {
		return result{}, err
	}
	r := result{name: strings.TrimSuffix(filepath.Base(path), ending), regresses: t.regresses()}
	var ours, boosted []run
	for range b.repeats {
		own, vertices, err := runOurs(t)
		if err != nil {
			return r, err
		}
		peer, err := b.runBoosted(path)
		if err != nil {
			return r, err
		}
		r.vertices = vertices
		ours = append(ours, own)
		boosted = append(boosted, peer)
	}
	if slices.ContainsFunc(ours, func(later run) bool { return !slices.EqualFunc(later.Answers, ours[0].Answers, slices.Equal) }) {
		return r, errAnswersVary
	}
	if r.ours, err = t.best(ours); err != nil {
		return r, fmt.Errorf("topolearn: %w", err)
	}
	if r.boosted, err = t.best(boosted); err != nil {
		return r, fmt.Errorf("boosted: %w", err)
	}
	return r, nil
}
