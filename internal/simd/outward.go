package simd

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// Outward goes through the prototypes in order of their reference distance from a
// row. It measures only as many as are asked for, and their near ties.
type Outward struct {
	prototypes []float32
	panels     *Panels
}

// NewOutward returns one that goroutines may share.
func (k *Kernels) NewOutward(prototypes []float32, columns int) *Outward {
	o := &Outward{prototypes, k.NewPanels(len(prototypes)/columns, columns)}
	o.panels.Pack(prototypes)
	return o
}

// Walker is one goroutine's scratch space for an Outward.
type Walker struct {
	outward      *Outward
	tile, scores []float32
	candidates   []int32
}

// NewWalker returns a Walker.
func (o *Outward) NewWalker() *Walker {
	p := o.panels
	return &Walker{o, make([]float32, TileRows*p.columns), make([]float32, TileRows*p.Stride), make([]int32, p.Stride)}
}

// Walk hands visit, for each of up to TileRows rows, the units with their squared distances.
func (w *Walker) Walk(count int, row func(i int) []float32, visit func(i int, nearestFirst iter.Seq2[int, float64])) {
	o, p := w.outward, w.outward.panels
	tile, scores := w.tile, w.scores
	for i := range count {
		copy(tile[i*p.columns:], row(i))
	}
	p.Score(scores, tile)
	for i := range count {
		visit(i, o.from(tile[i*p.columns:][:p.columns], scores[i*p.Stride:][:p.Stride], w.candidates))
	}
}

func (o *Outward) from(row, scores []float32, candidates []int32) iter.Seq2[int, float64] {
	type measured struct {
		unit    int
		squared float64
	}
	p, infinity := o.panels, float32(math.Inf(1))
	norm := float64(p.kernels.Norm(row))
	holds := p.Bound.Holds(norm, p.LargestNorm)
	units := len(o.prototypes) / p.columns
	if !holds {
		// Equal scores have every unit measured at once.
		clear(scores[:units])
		for padding := units; padding < len(scores); padding++ {
			scores[padding] = infinity
		}
	}
	return func(yield func(int, float64) bool) {
		// waiting holds the units that have been measured, the nearest last. They score infinity.
		var waiting []measured
		for range units {
			if lowest := p.Lowest(scores); lowest < infinity {
				threshold := lowest
				if holds {
					threshold = p.Bound.Threshold(lowest, norm, p.LargestNorm)
				}
				for _, unit := range p.Below(candidates, scores, threshold) {
					waiting = append(waiting, measured{int(unit), p.kernels.Distance(row, o.prototypes[int(unit)*p.columns:])})
					scores[unit] = infinity
				}
				slices.SortFunc(waiting, func(a, b measured) int { return cmp.Or(cmp.Compare(b.squared, a.squared), b.unit-a.unit) })
			}
			nearest := waiting[len(waiting)-1]
			waiting = waiting[:len(waiting)-1]
			if !yield(nearest.unit, nearest.squared) {
				return
			}
		}
	}
}
