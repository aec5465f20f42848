package simd

import (
	"cmp"
	"iter"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// Ruler gives the reference distance by any measure, from one row at a time. It is for one goroutine.
type Ruler struct {
	kernels *Kernels
	measure backend.Measure
	row     []float32
	// factors is nil while the plain squared distance serves. Otherwise it is ones or ofGaps.
	factors, ones, ofGaps []float32
	hasGaps               bool
	scratch               []float64
}

// NewRuler returns one that has no row yet.
func (k *Kernels) NewRuler(measure backend.Measure) *Ruler {
	return &Ruler{kernels: k, measure: measure}
}

// From starts afresh with a row.
func (r *Ruler) From(row []float32) {
	r.row = row
	r.factors = nil
	gaps := r.measure.Gaps
	r.hasGaps = gaps != nil && slices.ContainsFunc(row, backend.IsGap)
	switch {
	case r.hasGaps:
		if r.ofGaps == nil {
			r.ofGaps = make([]float32, len(row))
			r.scratch = make([]float64, 2*len(gaps.LayerWeights))
		}
		gaps.Factors(r.ofGaps, row, r.scratch)
		r.factors = r.ofGaps
	case r.measure.Manhattan:
		if r.ones == nil {
			r.ones = slices.Repeat([]float32{1}, len(row))
		}
		r.factors = r.ones
	}
}

// HasGaps reports whether the row lacks a value.
func (r *Ruler) HasGaps() bool { return r.hasGaps }

// IsPlain reports whether the row's distances are the squared Euclidean ones.
func (r *Ruler) IsPlain() bool { return r.factors == nil }

// To returns the squared distance to a prototype.
func (r *Ruler) To(prototype []float32) float64 {
	if r.IsPlain() {
		return r.kernels.Distance(r.row, prototype)
	}
	var p exact.Partials
	whole := 0
	if r.kernels.hasAVX2() {
		whole = len(r.row) &^ (len(p) - 1)
	}
	if r.measure.Manhattan {
		if whole > 0 {
			addWeightedSizesAVX2((*[8]float64)(&p), r.row[:whole], prototype[:whole], r.factors[:whole])
		}
		p.AddWeightedSizes(r.row[whole:], prototype[whole:], r.factors[whole:])
		return p.Total() * p.Total()
	}
	if whole > 0 {
		addWeightedSquaresAVX2((*[8]float64)(&p), r.row[:whole], prototype[:whole], r.factors[:whole])
	}
	p.AddWeighted(r.row[whole:], prototype[whole:], r.factors[whole:])
	return p.Total()
}

// Term returns a column's part of the sum that makes the distance to a prototype.
func (r *Ruler) Term(prototype []float32, j int) float64 {
	factors := []float32{1}
	if !r.IsPlain() {
		factors = r.factors[j:]
	}
	var p exact.Partials
	if r.measure.Manhattan {
		p.AddWeightedSizes(r.row[j:j+1], prototype[j:], factors)
	} else {
		p.AddWeighted(r.row[j:j+1], prototype[j:], factors)
	}
	return p[0]
}

// Nearest is the full search, over the units that admit lets in, or all if it is
// nil. It returns -1 if there is none.
func (r *Ruler) Nearest(prototypes []float32, admit func(unit int) bool) (winner int, squared float64) {
	columns := len(r.row)
	contest := r.kernels.NewContest(prototypes, columns)
	contest.Begin(r.row)
	winner = -1
	for unit := range len(prototypes) / columns {
		if admit != nil && !admit(unit) {
			continue
		}
		if r.IsPlain() {
			contest.Enter(unit)
			continue
		}
		distance := r.To(prototypes[unit*columns:])
		if winner < 0 || distance < squared {
			winner, squared = unit, distance
		}
	}
	if contest.Winner >= 0 {
		return contest.Winner, contest.Distance()
	}
	return winner, squared
}

// Outward measures every prototype, and gives the units in order of their squared distances.
func (r *Ruler) Outward(prototypes []float32) iter.Seq2[int, float64] {
	var distances []float64
	for prototype := range slices.Chunk(prototypes, len(r.row)) {
		distances = append(distances, r.To(prototype))
	}
	return func(yield func(int, float64) bool) {
		// Callers stop after a few units, so a sort would be wasted.
		waiting := make([]int, len(distances))
		for unit := range waiting {
			waiting[unit] = unit
		}
		for len(waiting) > 0 {
			unit := slices.MinFunc(waiting, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
			if !yield(unit, distances[unit]) {
				return
			}
			waiting = slices.DeleteFunc(waiting, func(other int) bool { return other == unit })
		}
	}
}
