package simd

import "github.com/topolearn/topolearn/internal/exact"

// Every arm64 processor has NEON. A vector of this set is two of its registers.
// A kernel that is not named here stays portable.
func processorKernels() []*Kernels {
	k := portable()
	k.Name, k.lanes, k.sketchLanes = "neon", 8, 8
	k.scorers = []scorer{score1NEON, score2NEON, score3NEON}
	k.sketchScorers = []sketchScorer{scoreSketch1NEON, scoreSketch2NEON, scoreSketch3NEON}
	k.lowest = lowestNEON
	k.below = belowNEON
	k.norm = normNEON
	k.quantise = quantiseNEON
	k.widen = widenNEON
	k.distance = distanceNEON
	k.roughDistance = roughDistanceNEON
	k.pixelDistance = pixelDistanceNEON
	k.addFixed = addFixedNEON
	k.addBytes = addBytesNEON
	k.addScaled = addScaledNEON
	k.approach = approachNEON
	k.prefetch = prefetchNEON
	k.combine = func(totals, weights, matrix []float64, stride int) {
		whole := len(totals) &^ 15
		if whole > 0 {
			combineNEON(totals[:whole], weights, matrix, stride)
		}
		k.combineByRows(totals[whole:], weights, matrix[whole:], stride)
	}
	return []*Kernels{k}
}

func distanceNEON(x, w []float32) float64 {
	var partials exact.Partials
	whole := len(x) &^ (len(partials) - 1)
	if whole > 0 {
		addSquaresNEON(&partials, x[:whole], w[:whole])
	}
	partials.Add(x[whole:], w[whole:])
	return partials.Total()
}
