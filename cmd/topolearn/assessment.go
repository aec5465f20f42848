package main

import (
	"strconv"

	"github.com/topolearn/topolearn/engine/stm"
)

// describeAssessment passes over nil.
func describeAssessment(p *page, a *stm.Assessment) {
	if a == nil {
		return
	}
	figure := func(value *float64) string {
		if value == nil {
			return "-"
		}
		return strconv.FormatFloat(*value, 'f', 3, 64)
	}
	candidates := a.Candidates
	if candidates == nil {
		candidates = []stm.Candidate{a.Candidate}
	}
	p.line()
	p.line("groups", "silhouette", "stability", "clear")
	for _, c := range candidates {
		clarity := "no"
		if c.Clear {
			clarity = "yes"
		} else if a.FromPrototypes {
			clarity = "-"
		}
		if len(candidates) > 1 && c.Count == a.Count {
			clarity += " (chosen)"
		}
		p.line(c.Count, figure(c.Silhouette), figure(c.Stability), clarity)
	}
	p.line()
	p.line(a.Verdict())
}
