package simd

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/exact"
)

// TileRows divides the number of rows that Score takes.
const TileRows = 8

// scorer scores rows against one panel; each row's scores start stride apart.
type scorer = func(scores []float32, stride int, rows []float32, columns int, panel []float32)

// Panels holds prototypes laid out for Score. A panel is a few vectors of
// units: their biases, then column by column their values times -2.
type Panels struct {
	kernels *Kernels
	columns int
	// starts holds each panel's first unit, and then Stride.
	starts []int
	values []float32

	// Stride is the scores in a row: the units, padded with scores of +Inf.
	Stride int
	Bound  exact.Bound
	// LargestNorm is the largest squared norm of a prototype.
	LargestNorm float64
}

// NewPanels returns room for a number of prototypes.
func (k *Kernels) NewPanels(units, columns int) *Panels {
	vectors := (units + k.lanes - 1) / k.lanes
	p := &Panels{kernels: k, columns: columns, Stride: vectors * k.lanes, Bound: exact.NewBound(columns)}
	p.values = make([]float32, p.Stride*(columns+1))
	// Even widths: a narrow last panel would leave the multipliers idle.
	count := (vectors + len(k.scorers) - 1) / len(k.scorers)
	for panel := range count + 1 {
		p.starts = append(p.starts, vectors*panel/count*k.lanes)
	}
	return p
}

func (p *Panels) panel(index int) (first, width int, values []float32) {
	first, end := p.starts[index], p.starts[index+1]
	return first, end - first, p.values[first*(p.columns+1) : end*(p.columns+1)]
}

// Pack lays out the prototypes, units x columns.
func (p *Panels) Pack(prototypes []float32) {
	origin := make([]float32, p.columns)
	p.LargestNorm = 0
	for index := range len(p.starts) - 1 {
		first, width, panel := p.panel(index)
		for lane := range width {
			if (first+lane)*p.columns >= len(prototypes) {
				panel[lane] = float32(math.Inf(1))
				continue
			}
			prototype := prototypes[(first+lane)*p.columns:][:p.columns]
			norm := p.kernels.Distance(prototype, origin)
			p.LargestNorm = max(p.LargestNorm, norm)
			panel[lane] = p.Bound.Bias(norm)
			for j, value := range prototype {
				panel[(j+1)*width+lane] = -2 * value
			}
		}
	}
}

// Score writes Stride scores, as exact.Bound defines them, for each of the
// rows, whose number is a positive multiple of TileRows.
func (p *Panels) Score(scores, rows []float32) {
	count := len(rows) / p.columns
	if count == 0 || count%TileRows != 0 || len(scores) < count*p.Stride {
		panic("simd: Score needs whole tiles of rows, and room for their scores")
	}
	for index := range len(p.starts) - 1 {
		first, width, panel := p.panel(index)
		p.kernels.scorers[width/p.kernels.lanes-1](scores[first:], p.Stride, rows[:count*p.columns], p.columns, panel)
	}
}

// Lowest returns the least of one row's scores.
func (p *Panels) Lowest(scores []float32) float32 { return p.kernels.lowest(scores[:p.Stride]) }

// Below returns, ascending and in dst if that has room for Stride, the units
// whose score for one row is at most the threshold.
func (p *Panels) Below(dst []int32, scores []float32, threshold float32) []int32 {
	dst = slices.Grow(dst[:0], p.Stride)[:p.Stride]
	return dst[:p.kernels.below(dst, scores[:p.Stride], threshold)]
}
