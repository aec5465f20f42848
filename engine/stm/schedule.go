package stm

import "github.com/topolearn/topolearn/internal/exact"

// Schedule anneals a radius or a rate: geometrically, or in a straight line if
// either end is 0.
type Schedule struct {
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

// At returns the value at a step, counted from 0, of the given number of
// steps. A single step takes Start.
func (s Schedule) At(step, steps int) float64 {
	switch {
	case step <= 0 || s.constant():
		return s.Start
	case step >= steps-1:
		return s.End
	}
	done := float64(step) / float64(steps-1)
	if s.Start == 0 || s.End == 0 {
		return s.Start + float64(done*(s.End-s.Start))
	}
	return s.Start * exact.Exp(float64(done*(exact.Log(s.End)-exact.Log(s.Start))))
}

func (s Schedule) constant() bool { return s.Start == s.End }
