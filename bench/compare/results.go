//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/topolearn/topolearn/internal/fileout"
)

// result is one run of a workload.
type result struct {
	Processor string `json:"processor"`
	Threads   int    `json:"threads"`
	// PeakGFLOPS is the float32 FMA peak on those threads, where a target needs it.
	PeakGFLOPS float64  `json:"peak_gflops,omitempty"`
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
	// The file may outlive a workload.
	all := allWorkloads()
	maps.DeleteFunc(kept, func(name string, _ result) bool {
		return !slices.ContainsFunc(all, func(w workload) bool { return w.name == name })
	})
	return kept, nil
}

func (kept results) write(path string) error {
	return fileout.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(kept) })
}

func (t timing) label() string {
	if t.Setting == "" {
		return t.Name
	}
	return t.Name + ", " + t.Setting
}

// outcome is a comparison, and the timings that it compares.
type outcome struct {
	comparison
	// The fastest at training need not be the fastest at the whole job.
	our, fastest, fastestAtJob timing
	peakGFLOPS                 float64
}

func (r result) outcome(c comparison) (o outcome, found bool) {
	our := slices.IndexFunc(r.Timings, func(t timing) bool { return t.Name == ours && t.Setting == c.setting })
	rivals := slices.DeleteFunc(slices.Clone(r.Timings), func(t timing) bool {
		if c.rival != "" {
			return t.Setting != c.rival
		}
		return t.Name == ours
	})
	if our < 0 || len(rivals) == 0 {
		return o, false
	}
	return outcome{
		comparison:   c,
		our:          r.Timings[our],
		fastest:      slices.MinFunc(rivals, func(a, b timing) int { return cmp.Compare(a.best(), b.best()) }),
		fastestAtJob: slices.MinFunc(rivals, func(a, b timing) int { return cmp.Compare(a.JobSeconds, b.JobSeconds) }),
		peakGFLOPS:   r.PeakGFLOPS,
	}, true
}

// outcomes returns the lines of the table.
func (kept results) outcomes() (all []outcome) {
	for _, w := range workloads {
		for _, c := range w.comparisons {
			o, found := kept[w.name].outcome(c)
			if found && c.rival == "" {
				all = append(all, o)
			}
		}
	}
	return all
}

func (o outcome) ratio() float64 { return o.fastest.best() / o.our.best() }

func (o outcome) hasJob() bool { return o.our.JobSeconds > 0 && o.fastestAtJob.JobSeconds > 0 }

func (o outcome) jobRatio() float64 { return o.fastestAtJob.JobSeconds / o.our.JobSeconds }
