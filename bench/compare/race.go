//go:build linux

package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"slices"

	"github.com/topolearn/topolearn/internal/simd/peak"
)

const ours = "topolearn"

const (
	// A peer that takes this many times the best peer's time cannot catch up, and is not run again.
	outOfReach = 1.3
	// One stall can multiply a run shorter than this, so it is repeated more.
	briefSeconds = 0.1
	// Runs longer than this vary less and cost more, so only the best peer's is repeated.
	longSeconds = 3
)

// side is one program, with one choice of settings.
type side struct {
	name, setting string
	// run returns an error if the answer is wrong.
	run func() (timing, error)
}

// timing is one side's figures.
type timing struct {
	Name    string `json:"name"`
	Setting string `json:"setting,omitempty"`
	Version string `json:"version,omitempty"`
	// Seconds has an entry for each run.
	Seconds []float64 `json:"seconds"`
	// JobSeconds, if set, is the best time from a file to the answers.
	JobSeconds float64 `json:"job_seconds,omitempty"`
	Megabytes  float64 `json:"megabytes"`
	Quality    string  `json:"quality"`
	// ScaledFrom, if set, is the fewer rows from which the times were scaled up.
	ScaledFrom int `json:"scaled_from,omitempty"`
}

func (t timing) best() float64 { return slices.Min(t.Seconds) }

func (t *timing) add(again timing) {
	t.Seconds = append(t.Seconds, again.Seconds...)
	t.JobSeconds = min(t.JobSeconds, again.JobSeconds)
	t.Megabytes = max(t.Megabytes, again.Megabytes)
}

// race runs the sides in turn, round after round, so that a slow spell of the
// machine falls on them all.
func (b *bench) race(w workload) (result, error) {
	r := result{Processor: processor(), Threads: b.threads}
	sides, err := w.sides(b)
	if err != nil {
		return r, err
	}
	sides = slices.DeleteFunc(sides, func(s side) bool { return slices.Contains(b.skipped, s.name) })
	for round := 0; round == 0 || !w.once && r.needsRound(round, b.repeats); round++ {
		if slices.ContainsFunc(w.comparisons, func(c comparison) bool { return c.shareOfPeak > 0 }) {
			r.PeakGFLOPS = max(r.PeakGFLOPS, peak.GFLOPS(b.threads))
		}
		for i, s := range sides {
			if round > 0 && !r.worthRepeating(r.Timings[i]) {
				continue
			}
			t, err := s.run()
			t.Name = s.name
			t.Setting = s.setting
			if err != nil {
				return r, fmt.Errorf("%s: %w", t.label(), err)
			}
			log.Printf("%-32s %-28s fit %8.4f s  job %7.3f s %5.0f MB  %s", w.name, t.label(), t.best(), t.JobSeconds, t.Megabytes, t.Quality)
			if round == 0 {
				r.Timings = append(r.Timings, t)
			} else {
				r.Timings[i].add(t)
			}
		}
	}
	return r, nil
}

// needsRound asks for further rounds of a brief workload, since those cost little.
func (r result) needsRound(done, repeats int) bool {
	const briefFactor = 4
	if slices.ContainsFunc(r.Timings, func(t timing) bool { return t.best() >= briefSeconds }) {
		return done < repeats
	}
	return done < briefFactor*repeats
}

func (r result) worthRepeating(t timing) bool {
	if t.Name == ours || t.best() < briefSeconds {
		return true
	}
	fastestPeer := math.Inf(1)
	for _, other := range r.Timings {
		if other.Name != ours {
			fastestPeer = min(fastestPeer, other.best())
		}
	}
	if t.best() > longSeconds {
		return t.best() == fastestPeer
	}
	return t.best() <= outOfReach*fastestPeer
}

func processor() string {
	text, _ := os.ReadFile("/proc/cpuinfo")
	if name := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(text); name != nil {
		return string(name[1])
	}
	return "an unnamed processor"
}
