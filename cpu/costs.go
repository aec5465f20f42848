package cpu

import (
	"github.com/topolearn/topolearn/cpu/internal/sketch"
	"github.com/topolearn/topolearn/internal/simd"
)

// Costs are for one row, in the time of a float32 multiply-add of the product search.
const (
	// fixedDistanceCost and distanceCostPerColumn are for one distance in full.
	fixedDistanceCost, distanceCostPerColumn = 600, 3
	// fixedSelectionCost, and selectionCost for each unit, are for picking among stored scores.
	fixedSelectionCost, selectionCost = 1000, 8
	// standingCost is for keeping a unit's score among the best two of a lineup.
	standingCost = 3
	// leastBoxCost is that of a search by boxes, and boxCandidateCost is for a unit that a box lists.
	leastBoxCost, boxCandidateCost = 1000, 250
	// quantiseCost is for one column.
	quantiseCost = 6
	// axesCost, for each column, is twice that of finding the axes, since they may be of no use.
	axesCost = 24 * sampleRows * sketch.Width
)

// expectedPasses is how many a kept sketch may serve. Units with only a few rows each soon settle.
func (s *mapSession) expectedPasses() int { return min(10, 1+s.Rows/s.Units/2) }

func (s *mapSession) distanceCost() int { return fixedDistanceCost + distanceCostPerColumn*s.Columns }

func (s *mapSession) productCost() int {
	return fixedSelectionCost + s.scoredUnits()*(s.Columns+selectionCost)
}

// scoredUnits counts a few units as the whole vector that they take up.
func (s *mapSession) scoredUnits() int { return max(s.Units, s.kernels.FewestScored()) }

func (s *mapSession) lineupCost(p pass) int {
	units := (s.Units + simd.HeatUnits - 1) / simd.HeatUnits * simd.HeatUnits
	cost := s.kernels.LineupCost(units * (s.Columns + standingCost))
	const wide, many = 64, 160
	if s.keepsRows(p) && (s.Columns < wide || s.Units < many) {
		// Margins spare half the rows where there are clumps, and few in noise or among many wide units.
		return cost * 4 / 5
	}
	return cost
}

// sketchCost comes before any distance is measured in full.
func (s *mapSession) sketchCost(kind searchKind, p pass, rows int) int {
	width, making := s.Columns, quantiseCost*s.Columns
	if kind == byProjectedSketch {
		width, making = sketch.Width, making+s.Columns*sketch.Width/2
		if s.searches.projected == nil {
			making += axesCost * s.Columns / rows
		}
	}
	if s.keepsRows(p) && (s.searches.cached > 0 || s.canCache(sketchBytes(width))) {
		making /= s.expectedPasses()
	}
	// Sketches are a second copy of the rows, which is only worth having for a clear gain.
	copying := 4 * s.Columns
	return making + copying + fixedSelectionCost + s.scoredUnits()*(s.kernels.SketchCost(width)+selectionCost)
}

// keepsRows reports whether the session keeps something for each row, for this pass or an earlier one.
func (s *mapSession) keepsRows(p pass) bool { return p.keeps || s.sums != nil && s.HostMemory == 0 }
