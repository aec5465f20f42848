package simd

// widestLanes is the values of four bytes in a vector of AVX-512.
const widestLanes = 16

// LineupCost returns the time of so many of a Lineup's multiply-adds, in those of Panels.
func (k *Kernels) LineupCost(products int) int {
	if k.lanes == widestLanes {
		// All the rows fit one vector, so every product needs a load of its own.
		return products * 5 / 4
	}
	return products
}

// SketchCost is LineupCost for SketchPanels.
func (k *Kernels) SketchCost(products int) int {
	if k.sketchLanes == widestLanes {
		return products / 2
	}
	return products * 2 / 3
}

// FewestScored is how many units' time Panels take, however few they hold.
func (k *Kernels) FewestScored() int { return max(GroupUnits, k.lanes) }
