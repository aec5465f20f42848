package simd

import (
	"math"
	"slices"
)

const (
	// GroupUnits is the units of a group: one vector of scores.
	GroupUnits = 8
	// groupRounding exceeds the error of a squared distance that was made in float32 from a score.
	groupRounding = 1024
)

// SketchGroups holds sketches in groups, any of which can be scored against any rows.
// A score is half the squared length of the unit's sketch, less its product with the row's.
type SketchGroups struct {
	kernels *Kernels
	pairs   int
	// cells holds each group's biases, and then its pairs of values as in SketchPanels.
	cells []int32

	// Count is the number of groups, and Stride that of a row's bounds: whole vectors.
	Count, Stride int
}

// NewSketchGroups returns room for a number of sketches. The padding scores math.MaxInt32.
func (k *Kernels) NewSketchGroups(units, width int) *SketchGroups {
	g := &SketchGroups{kernels: k, pairs: width / 2, Count: (units + GroupUnits - 1) / GroupUnits}
	step := max(k.lanes, GroupUnits)
	g.Stride = (g.Count + step - 1) / step * step
	g.cells = make([]int32, g.Count*GroupUnits*(g.pairs+1))
	for place := units; place < g.Count*GroupUnits; place++ {
		g.panel(place / GroupUnits)[place%GroupUnits] = math.MaxInt32
	}
	return g
}

func (g *SketchGroups) panel(group int) []int32 {
	size := GroupUnits * (g.pairs + 1)
	return g.cells[group*size:][:size]
}

// Pack puts a sketch at a place, which counts through the groups.
func (g *SketchGroups) Pack(place int, sketch []int16, bias int32) {
	lane := g.panel(place / GroupUnits)[place%GroupUnits:]
	lane[0] = bias
	for j := range g.pairs {
		lane[(j+1)*GroupUnits] = negatedPair(sketch[2*j], sketch[2*j+1])
	}
}

// Score takes the listed rows, a positive multiple of TileRows, of which any may
// repeat. For row i it writes the group's scores from scores[i·GroupUnits] on,
// and at bounds[i·Stride + group] their least SketchDistance, less the allowance.
func (g *SketchGroups) Score(group int, scores []int32, bounds []float32, rows []int16, norms, listed []int32, allowance float32) {
	if len(listed) == 0 || len(listed)%TileRows != 0 {
		panic("simd: Score needs whole tiles of rows")
	}
	g.kernels.scoreGroup(scores, bounds[group:], g.Stride, rows, norms, listed, g.panel(group), g.pairs, groupRounding, allowance)
}

// SketchDistance is at most the distance of two sketches, given the unit's score and
// the squared length of the row's.
func SketchDistance(score, norm int32) float32 {
	squared := 2*float32(score) + float32(norm) - groupRounding
	if squared < 0 {
		return 0
	}
	return root(squared)
}

// Loosen takes drifts from one row's bounds, and returns the least. No drift is negative.
func (g *SketchGroups) Loosen(bounds, drifts []float32) float32 {
	return g.kernels.loosen(bounds[:g.Stride], drifts[:g.Stride])
}

// Lowest returns the least of one row's bounds.
func (g *SketchGroups) Lowest(bounds []float32) float32 { return g.kernels.lowest(bounds[:g.Stride]) }

// Below returns, ascending and in dst, the groups whose bound for one row is at
// most the limit. dst has room for Stride.
func (g *SketchGroups) Below(dst []int32, bounds []float32, limit float32) []int32 {
	return dst[:g.kernels.below(dst[:g.Stride], bounds[:g.Stride], limit)]
}

func scoreGroupPortable(scores []int32, bounds []float32, stride int, rows []int16, norms, listed, panel []int32, pairs int, _, allowance float32) {
	for _, i := range listed {
		row, own := rows[int(i)*2*pairs:][:2*pairs], scores[i*GroupUnits:][:GroupUnits]
		copy(own, panel)
		for j := range pairs {
			for lane, pair := range panel[(j+1)*GroupUnits:][:GroupUnits] {
				own[lane] += int32(row[2*j])*int32(int16(pair)) + int32(row[2*j+1])*(pair>>16)
			}
		}
		bounds[int(i)*stride] = SketchDistance(slices.Min(own), norms[i]) - allowance
	}
}

func loosenPortable(bounds, drifts []float32) float32 {
	for group, drift := range drifts {
		bounds[group] -= drift
	}
	return slices.Min(bounds)
}
