package simd

import "math"

// Rows are ranked one by one for up to mostUnitsByRow units, if there are leastColumnsByRow for each.
const mostUnitsByRow, leastColumnsByRow = 3, 256

// ranksByRow reports whether the units are so few, and so wide, that laying the rows
// across the lanes would take longer than measuring each row where it is.
func ranksByRow(units, columns int) bool {
	return units <= mostUnitsByRow && columns >= leastColumnsByRow*units
}

// rankByRow is Rank from rough distances. Its time goes in waiting for memory.
func (r *Ranker) rankByRow(rows []float32, listed []int32) {
	const valuesAhead = 2048
	l := r.lineup
	row := func(at int) []float32 { return rows[int(listed[at])*l.columns:][:l.columns] }
	ahead := 1 + valuesAhead/l.columns
	for at := range min(ahead, len(listed)) {
		Prefetch(l.kernels, row(at))
	}
	bound := newRoughError(l.columns)
	for at := range listed {
		if at+ahead < len(listed) {
			Prefetch(l.kernels, row(at+ahead))
		}
		least, second := float64(largestRough), float64(largestRough)
		winner := 0
		for unit := range l.units {
			rough := l.kernels.rough(row(at), l.prototypes[unit*l.columns:][:l.columns])
			if rough < least {
				winner = unit
			}
			second = min(second, max(least, rough))
			least = min(least, rough)
		}
		lead := bound.leastRoot(second) - math.Sqrt(bound.above(least))
		r.winners[at] = int32(winner)
		r.margins[at] = 0
		if margin := lead*marginShrink - marginFloor; margin > 0 {
			r.margins[at] = float32(margin)
		}
	}
}
