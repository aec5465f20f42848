package stm

import (
	"slices"
	"testing"
)

func TestAroundHasEachNearUnitOnce(t *testing.T) {
	for _, g := range []Grid{
		Rect(1, 9), Rect(7, 5), {Rows: 6, Columns: 9, Torus: true}, {Rows: 9, Columns: 6, Hex: true},
		{Rows: 12, Columns: 11, Hex: true, Torus: true}, {Rows: 4, Columns: 5, Layers: 6, Torus: true},
	} {
		for _, radius := range []float64{0, 1, 1.8, 3.5, 1e9} {
			for unit := range g.Units() {
				seen := make([]int, g.Units())
				for other := range g.around(unit, radius) {
					seen[other]++
				}
				for other, count := range seen {
					if count == 0 && g.squared(g.unitPlace(unit), g.unitPlace(other)) <= radius*radius {
						t.Fatalf("%v: %d is within %g of %d, and is missed", g, other, radius, unit)
					}
				}
				if slices.Max(seen) > 1 {
					t.Fatalf("%v: a unit is given twice within %g of %d", g, radius, unit)
				}
			}
		}
	}
}
