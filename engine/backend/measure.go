package backend

import "math"

// Measure says how the distance from a row to a prototype departs from the squared
// Euclidean one, which is the zero value.
//
// It is defined to the bit as in [MapSession], with each term multiplied by its
// column's factor: 1 in a row without gaps, and otherwise that of [Gaps.Factors].
type Measure struct {
	// Manhattan makes a term |d| in place of d·d. The "squared distance" is then the square of their total.
	Manhattan bool
	// Gaps, if set, says that rows may lack values. A gap is held as -0, and no value is.
	Gaps *Gaps
}

// Gap returns the value that stands for a missing one. Work that does not look for
// gaps takes it for 0, which is a typical value of a centred column.
func Gap() float32 { return math.Float32frombits(gapBits) }

// IsGap reports whether a value is [Gap].
func IsGap(value float32) bool { return math.Float32bits(value) == gapBits }

const gapBits = 1 << 31

// Gaps says how the distance over the columns that a row has is scaled up to the full width.
type Gaps struct {
	// Widths holds each column's part of its layer's width.
	Widths []float64
	// Layers holds each column's index in LayerWeights.
	Layers       []int32
	LayerWeights []float64
}

// Factors writes what multiplies each column's term. That is 0 at a gap. Elsewhere it scales
// the column's layer up to its full width, and the layers that the row has up to the
// weight of all. scratch has two values for each layer.
func (g *Gaps) Factors(factors, row []float32, scratch []float64) {
	clear(scratch)
	full, present := scratch[:len(g.LayerWeights)], scratch[len(g.LayerWeights):]
	for j, layer := range g.Layers {
		full[layer] += g.Widths[j]
		if !IsGap(row[j]) {
			present[layer] += g.Widths[j]
		}
	}
	var allWeight, presentWeight float64
	for layer, weight := range g.LayerWeights {
		allWeight += weight
		if present[layer] > 0 {
			presentWeight += weight
		}
	}
	for layer := range full {
		full[layer] = full[layer] / present[layer] * (allWeight / presentWeight)
	}
	for j, layer := range g.Layers {
		factors[j] = 0
		if !IsGap(row[j]) {
			factors[j] = float32(full[layer])
		}
	}
}
