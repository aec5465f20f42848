package simd

import "math"

// sketchScorer is a scorer whose columns are pairs of int16. A panel's cell holds
// the first of a pair in its low half. Sums are exact, and rounded once, to float32.
type sketchScorer = func(scores []float32, stride int, rows []int16, pairs int, panel []int32)

// SketchPadding is the score of the padding of SketchPanels.
const SketchPadding = 1 << 31

// SketchStep divides the width of a sketch.
const SketchStep = 8

// SketchPanels holds vectors of int16, each of length under 2^15, laid out for Score.
type SketchPanels struct{ layout[int32] }

// NewSketchPanels returns room for a number of vectors.
func (k *Kernels) NewSketchPanels(units, width int) *SketchPanels {
	return &SketchPanels{newLayout[int32](k, units, width/2, k.sketchLanes, len(k.sketchScorers))}
}

// Pack lays out a vector for each of the biases.
func (p *SketchPanels) Pack(vectors []int16, biases []int32) {
	p.eachLane(func(unit int, lane []int32, step int) {
		if unit >= len(biases) {
			lane[0] = math.MaxInt32
			return
		}
		vector := vectors[2*unit*p.columns:][:2*p.columns]
		lane[0] = biases[unit]
		for j := range p.columns {
			lane[(j+1)*step] = negatedPair(vector[2*j], vector[2*j+1])
		}
	})
}

// Score writes Stride scores, bias - row·vector, for each of the rows, whose
// number is a positive multiple of TileRows.
func (p *SketchPanels) Score(scores []float32, rows []int16) {
	count := len(rows) / (2 * p.columns)
	p.checkTiles(scores, count)
	for index := range len(p.starts) - 1 {
		first, width, panel := p.panel(index)
		p.kernels.sketchScorers[width/p.kernels.sketchLanes-1](scores[first:], p.Stride, rows[:2*count*p.columns], p.columns, panel)
	}
}

// negatedPair is the cell for two values, which makes a product take them away.
func negatedPair(first, second int16) int32 { return int32(uint16(-first)) | int32(-second)<<16 }
