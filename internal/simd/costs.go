package simd

// widestLanes is the values of four bytes in a vector of AVX-512.
const widestLanes = 16

// LineupCost returns how long so many multiply-adds take in a Lineup. One in Panels takes a time of 1.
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
		return products * 3 / 5
	}
	return products * 2 / 3
}

// FewestScored is the number of units below which Panels get no faster.
func (k *Kernels) FewestScored() int { return max(GroupUnits, k.lanes) }

// GroupsRepay reports whether SketchGroups save more time than their bounds cost, where
// scoring every unit takes so many multiply-adds a row. VNNI makes those cheap.
func (k *Kernels) GroupsRepay(products int) bool {
	const leastWithVNNI = 1 << 17
	return k.Carries && (k.sketchLanes != widestLanes || products >= leastWithVNNI)
}
