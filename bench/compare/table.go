//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/topolearn/topolearn/internal/fileout"
)

const (
	tableBegins, tableEnds = "<!-- make bench writes from here -->\n", "<!-- to here -->\n"
	sweepPicture           = "images/sweep.png"
)

// english puts commas in large numbers.
var english = message.NewPrinter(language.English)

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func header(cells ...string) string {
	return row(cells...) + row(slices.Repeat([]string{"---"}, len(cells))...)
}

// figure keeps so many digits, and all of those before the point.
func figure(value float64, digits int) string {
	return fmt.Sprintf("%.*f", max(0, digits-1-int(math.Floor(math.Log10(value)))), value)
}

func (o outcome) row() string {
	peer := o.fastest.label()
	if o.fastest.ScaledFrom > 0 {
		peer += english.Sprintf(", scaled up from %d rows", o.fastest.ScaledFrom)
	}
	job := ""
	if o.hasJob() {
		job = fmt.Sprintf("%sx (%s / %s)", figure(o.jobRatio(), 2), figure(o.our.JobSeconds, 3), figure(o.fastestAtJob.JobSeconds, 3))
	}
	fit := fmt.Sprintf("**%sx** (%s / %s)", figure(o.ratio(), 2), figure(o.our.best(), 3), figure(o.fastest.best(), 3))
	return row(o.title, peer, fit, job, fmt.Sprintf("%.0f / %.0f", o.our.Megabytes, o.fastest.Megabytes), o.our.Quality+" / "+o.fastest.Quality)
}

// summary returns the table, what it was measured with, and a line on the sweep.
func (kept results) summary() string {
	text := header("Workload", "Fastest peer", "Fit: times as fast (our seconds / its)", "Whole job", "Peak MB", "Quality")
	for _, o := range kept.outcomes() {
		text += o.row()
	}
	return text + "\n" + kept.conditions() + "\n" + kept.sweepSummary()
}

func (kept results) conditions() string {
	machines := map[string]bool{}
	versions := map[string]bool{}
	for _, r := range kept {
		machines[fmt.Sprintf("%s with %d threads", r.Processor, r.Threads)] = true
		for _, t := range r.Timings {
			if t.Version != "" {
				library, _, _ := strings.Cut(t.Name, " with ")
				versions[library+" "+t.Version] = true
			}
		}
	}
	listed := func(set map[string]bool) string { return strings.Join(slices.Sorted(maps.Keys(set)), ", ") }
	return fmt.Sprintf("Measured on %s, against %s.\n", listed(machines), listed(versions))
}

func (kept results) sweepSummary() string {
	cells := kept.sweep()
	if len(cells) == 0 {
		return ""
	}
	slices.SortFunc(cells, func(a, b sweptCell) int { return cmp.Compare(a.ratio(), b.ratio()) })
	worst := cells[0]
	return english.Sprintf("Over a sweep of %d shapes, the median ratio is %sx. The least is %sx, at %d x %d %s with k = %d, against %s.\n",
		len(cells), figure(cells[len(cells)/2].ratio(), 2), figure(worst.ratio(), 2),
		worst.rows, worst.columns, worst.kind.name, worst.units, worst.fastest.label())
}

// publish rewrites the marked part of benchmarks.md, and its pictures.
func (kept results) publish(docs string) error {
	if len(kept) == 0 {
		return errors.New("there are no results to publish: run a workload")
	}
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
	written := kept.summary()
	if cells := kept.sweep(); len(cells) > 0 {
		if err := drawSweep(filepath.Join(docs, sweepPicture), cells); err != nil {
			return err
		}
		written += fmt.Sprintf("\n![How many times as fast as the fastest peer, at each shape of the sweep](%s)\n", sweepPicture)
	}
	err = fileout.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, before+tableBegins+written+tableEnds+after)
		return err
	})
	if err != nil {
		return err
	}
	return drawSpeed(docs)
}
