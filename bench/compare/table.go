//go:build linux

package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/internal/fileout"
)

const tableBegins, tableEnds = "<!-- make bench writes from here -->\n", "<!-- to here -->\n"

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func header(cells ...string) string {
	return row(cells...) + row(slices.Repeat([]string{"---"}, len(cells))...)
}

// figure keeps three digits, and all of those before the point.
func figure(value float64) string {
	return fmt.Sprintf("%.*f", max(0, 2-int(math.Floor(math.Log10(value)))), value)
}

func (t timing) describe() string {
	if t.ScaledFrom > 0 {
		return fmt.Sprintf("%s (scaled up from %d rows)", t.label(), t.ScaledFrom)
	}
	return t.label()
}

func (o outcome) row() string {
	ratio := figure(o.ratio()) + "x"
	target := fmt.Sprintf("%gx", o.target)
	verdict := "**missed**"
	if o.aim > 0 {
		target += fmt.Sprintf(" (aim %gx)", o.aim)
	}
	if o.megabytes > 0 {
		target += fmt.Sprintf(", under %g MB", o.megabytes)
	}
	if o.operations > 0 {
		ratio += fmt.Sprintf(", %.0f%% of peak", 100*o.reachedShare())
		target += fmt.Sprintf(", %g%% of peak", 100*o.shareOfPeak)
	}
	if o.met() {
		verdict = "met"
	}
	return row(o.title, figure(o.our.best()), o.rival.describe(), figure(o.rival.best()), ratio, target+": "+verdict,
		fmt.Sprintf("%.0f / %.0f", o.our.Megabytes, o.rival.Megabytes), o.our.Quality+" / "+o.rival.Quality)
}

// markdown returns the goals, and then every side's figures.
func (kept results) markdown() string {
	goals := header("Workload", "Our seconds", "Fastest rival", "Its seconds", "Ratio", "Target", "Peak MB, ours / its", "Quality, ours / its")
	for _, o := range kept.outcomes() {
		goals += o.row()
	}
	machines := header("Run", "Processor", "Threads", "Epochs of a map", "FMA peak, GFLOP/s")
	sides := header("Run", "Side", "Version", "Runs", "Seconds, best to worst", "Peak MB", "Quality")
	for _, name := range workloadNames() {
		run, ok := kept[name]
		if !ok {
			continue
		}
		machines += row(name, run.Processor, fmt.Sprint(run.Threads), fmt.Sprint(run.Epochs), fmt.Sprintf("%.0f", run.PeakGFLOPS))
		for _, t := range run.Timings {
			sides += row(name, t.describe(), t.Version, fmt.Sprint(len(t.Seconds)),
				figure(t.best())+" to "+figure(slices.Max(t.Seconds)), fmt.Sprintf("%.0f", t.Megabytes), t.Quality)
		}
	}
	return goals + "\n" + machines + "\n<details><summary>Every side and setting</summary>\n\n" + sides + "\n</details>\n"
}

// publish rewrites the marked part of benchmarks.md, and the chart.
func (kept results) publish(docs string) error {
	const chart = "images/benchmarks.png"
	path := filepath.Join(docs, "benchmarks.md")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(text), tableBegins)
	_, after, marked := strings.Cut(rest, tableEnds)
	if !marked {
		return fmt.Errorf("%s has no place for the table: add the lines %q and %q", path, tableBegins, tableEnds)
	}
	if err := drawChart(filepath.Join(docs, chart), kept.outcomes()); err != nil {
		return err
	}
	return fileout.Write(path, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s%s![How many times as fast as the fastest rival](%s)\n\n%s%s%s", before, tableBegins, chart, kept.markdown(), tableEnds, after)
		return err
	})
}
