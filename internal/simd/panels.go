package simd

import (
	"math"

	"github.com/topolearn/topolearn/internal/exact"
)

// scorer scores rows against one panel; each row's scores start stride apart.
type scorer = func(scores []float32, stride int, rows []float32, columns int, panel []float32)

// Panels holds prototypes laid out for Score. The padding scores +Inf.
type Panels struct {
	layout[float32]
	Bound exact.Bound
	// LargestNorm is the largest squared norm of a prototype.
	LargestNorm float64
}

// NewPanels returns room for a number of prototypes.
func (k *Kernels) NewPanels(units, columns int) *Panels {
	return &Panels{layout: newLayout[float32](k, units, columns, k.lanes, len(k.scorers)), Bound: exact.NewBound(columns)}
}

// Pack lays out the prototypes, units x columns.
func (p *Panels) Pack(prototypes []float32) {
	origin := make([]float32, p.columns)
	p.LargestNorm = 0
	p.pack(prototypes, -2, func(prototype []float32) float32 {
		norm := p.kernels.Distance(prototype, origin)
		p.LargestNorm = max(p.LargestNorm, norm)
		return p.Bound.Bias(norm)
	})
}

// PackFactors lays out vectors so that Score gives their plain products with the rows.
func (p *Panels) PackFactors(vectors []float32) {
	p.pack(vectors, 1, func([]float32) float32 { return 0 })
}

func (p *Panels) pack(vectors []float32, factor float32, bias func([]float32) float32) {
	p.eachLane(func(unit int, lane []float32, step int) {
		if unit*p.columns >= len(vectors) {
			lane[0] = float32(math.Inf(1))
			return
		}
		vector := vectors[unit*p.columns:][:p.columns]
		lane[0] = bias(vector)
		for j, value := range vector {
			lane[(j+1)*step] = factor * value
		}
	})
}

// Score writes Stride scores, as exact.Bound defines them, for each of the
// rows, whose number is a positive multiple of TileRows.
func (p *Panels) Score(scores, rows []float32) {
	count := len(rows) / p.columns
	p.checkTiles(scores, count)
	for index := range len(p.starts) - 1 {
		first, width, panel := p.panel(index)
		p.kernels.scorers[width/p.kernels.lanes-1](scores[first:], p.Stride, rows[:count*p.columns], p.columns, panel)
	}
}
