//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/internal/fileout"
)

// result is one run of a workload.
type result struct {
	Processor string `json:"processor"`
	Threads   int    `json:"threads"`
	Epochs    int    `json:"epochs"`
	// PeakGFLOPS is the float32 FMA peak on those threads.
	PeakGFLOPS float64  `json:"peak_gflops"`
	Timings    []timing `json:"timings"`
}

// results holds the latest result of each workload.
type results map[string]result

func readResults(path string) (results, error) {
	kept := results{}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return kept, os.MkdirAll(filepath.Dir(path), 0o777)
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &kept); err != nil {
		return nil, fmt.Errorf("%s holds no results: delete it or name another file: %w", path, err)
	}
	return kept, nil
}

func (kept results) write(path string) error {
	return fileout.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(kept) })
}

func (t timing) label() string { return t.Name + ", " + t.Setting }

// outcome is a goal, and the two timings that it compares.
type outcome struct {
	goal
	run        result
	our, rival timing
}

func (kept results) outcomes() (all []outcome) {
	for _, w := range workloads {
		for _, g := range w.goals {
			run := kept[w.name]
			rivals := slices.DeleteFunc(slices.Clone(run.Timings), func(t timing) bool {
				return !slices.ContainsFunc(g.against, func(prefix string) bool { return strings.HasPrefix(t.label(), prefix) })
			})
			our := slices.IndexFunc(run.Timings, func(t timing) bool { return t.Name == ours && t.Setting == g.setting })
			if our >= 0 && len(rivals) > 0 {
				all = append(all, outcome{g, run, run.Timings[our], slices.MinFunc(rivals, func(a, b timing) int { return cmp.Compare(a.best(), b.best()) })})
			}
		}
	}
	return all
}

func (o outcome) ratio() float64 { return o.rival.best() / o.our.best() }

// reachedShare is the plain search's operations over our time, against the peak.
func (o outcome) reachedShare() float64 {
	return o.operations * float64(o.run.Epochs) / o.our.best() / (1e9 * o.run.PeakGFLOPS)
}

func (o outcome) met() bool {
	return o.ratio() >= o.target &&
		(o.megabytes == 0 || o.our.Megabytes < o.megabytes) &&
		(o.operations == 0 || o.run.PeakGFLOPS > 0 && o.reachedShare() >= o.shareOfPeak)
}
