//go:build linux

package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/internal/simd/peak"
)

const ours = "topolearn"

// A peer's setting that takes this many times the best peer's time at the same
// job cannot catch up, and is not run again.
const outOfReach = 1.3

// side is one program, with one choice of settings.
type side struct {
	name, setting string
	// job groups the sides that do the same work.
	job string
	// run returns an error if the answer is wrong.
	run func() (timing, error)
}

// timing is one side's figures.
type timing struct {
	Name    string `json:"name"`
	Setting string `json:"setting"`
	Job     string `json:"job"`
	Version string `json:"version,omitempty"`
	// Seconds has an entry for each run.
	Seconds   []float64 `json:"seconds"`
	Megabytes float64   `json:"megabytes"`
	Quality   string    `json:"quality"`
	// ScaledFrom, if set, is the fewer rows from which the times were scaled up.
	ScaledFrom int `json:"scaled_from,omitempty"`
}

func (t timing) best() float64 { return slices.Min(t.Seconds) }

// race runs the sides in turn, round after round, so that a slow spell of the
// machine falls on them all.
func (b *bench) race(w workload) (result, error) {
	r := result{Processor: processor(), Threads: b.threads, Epochs: b.epochs}
	sides, err := w.sides(b)
	if err != nil {
		return r, err
	}
	sides = slices.DeleteFunc(sides, func(s side) bool {
		return s.name != ours && slices.ContainsFunc(b.skipped, func(word string) bool { return strings.Contains(s.name+s.setting, word) })
	})
	for round := range b.repeats {
		r.PeakGFLOPS = max(r.PeakGFLOPS, peak.GFLOPS(b.threads))
		for i, s := range sides {
			if round > 0 && s.name != ours && r.Timings[i].best() > outOfReach*r.fastestPeer(s.job) {
				continue
			}
			t, err := s.run()
			if err != nil {
				return r, fmt.Errorf("%s, %s: %w", s.name, s.setting, err)
			}
			log.Printf("%-12s %-13s %-22s %8.3f s %5.0f MB  %s", w.name, s.name, s.setting, t.best(), t.Megabytes, t.Quality)
			t.Name = s.name
			t.Setting = s.setting
			t.Job = s.job
			if round == 0 {
				r.Timings = append(r.Timings, t)
			} else {
				r.Timings[i].Seconds = append(r.Timings[i].Seconds, t.Seconds...)
				r.Timings[i].Megabytes = max(r.Timings[i].Megabytes, t.Megabytes)
			}
		}
	}
	return r, nil
}

func (r result) fastestPeer(job string) float64 {
	least := math.Inf(1)
	for _, t := range r.Timings {
		if t.Name != ours && t.Job == job {
			least = min(least, t.best())
		}
	}
	return least
}

func processor() string {
	text, _ := os.ReadFile("/proc/cpuinfo")
	if name := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(text); name != nil {
		return string(name[1])
	}
	return "an unnamed processor"
}
