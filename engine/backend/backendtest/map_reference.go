package backendtest

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// assign ranks every unit in scope for each of the rows.
func (c mapCase) assign(prototypes []float32, rows []int, scope backend.Scope) (want backend.Search) {
	for _, i := range rows {
		var ranked []int32
		distances := make([]float64, c.units())
		for unit := range int32(c.units()) {
			distances[unit] = c.distance(i, prototypes[int(unit)*c.columns:])
			ranked = append(ranked, unit)
		}
		inScope := slices.DeleteFunc(slices.Clone(ranked), func(unit int32) bool {
			own := c.unitGroups[unit] == c.rowGroups[i]
			return scope == backend.OwnGroup && !own || scope == backend.OtherGroups && own
		})
		if len(inScope) > 0 {
			ranked = inScope
		}
		slices.SortStableFunc(ranked, func(a, b int32) int { return cmp.Compare(distances[a], distances[b]) })
		ranked = append(ranked, -1)
		want.Winners = append(want.Winners, ranked[0])
		want.RunnersUp = append(want.RunnersUp, ranked[1])
		want.Distances = append(want.Distances, distances[ranked[0]])
	}
	return want
}

func (c mapCase) sums(f backend.FixedPoint, winners []int32) (want backend.Sums) {
	planes := c.planes(f)
	for cell := range c.groups * c.units() {
		count, totals := int64(0), make([]int64, planes*c.columns)
		for i, winner := range winners {
			if int(c.rowGroups[i])*c.units()+int(winner) != cell {
				continue
			}
			count += c.weight(i)
			for j, value := range c.row(i) {
				if c.lacks(i, j) {
					totals[f.Limbs*c.columns+j] += c.weight(i)
				}
				rest := float64(float64(value) * f.Scales[j] * float64(c.weight(i)))
				for limb := range f.Limbs {
					totals[limb*c.columns+j] += int64(math.RoundToEven(rest))
					rest = math.Ldexp(rest-math.RoundToEven(rest), f.Bits)
				}
			}
		}
		if count > 0 {
			want.Cells = append(want.Cells, cell)
			want.Counts = append(want.Counts, count)
			want.Totals = append(want.Totals, totals...)
		}
	}
	return want
}

// update follows the order of operations that backend.Operator lays down.
func (c mapCase) update(f backend.FixedPoint, sums backend.Sums, op backend.Operator, before []float32) ([]float32, backend.Step) {
	width := c.planes(f) * c.columns
	readBack := make([]float64, c.columns)
	totalsOf := func(value func(slot int) float64) []float64 {
		cells := make([]float64, c.groups*c.units())
		for slot, cell := range sums.Cells {
			cells[cell] = value(slot)
		}
		totals := make([]float64, c.units())
		for group := range c.groups {
			for unit, spread := range c.spread(op, cells[group*c.units():][:c.units()]) {
				totals[unit] += float64(c.groupWeight(op, group, unit) * spread)
			}
		}
		return totals
	}
	after := slices.Clone(before)
	step := backend.Step{Weights: totalsOf(func(slot int) float64 { return float64(sums.Counts[slot]) })}
	for j := range c.columns {
		totals := totalsOf(func(slot int) float64 {
			exact.ReadSums(f, readBack[:1], sums.Totals[slot*width:], j)
			return readBack[0]
		})
		weights := step.Weights
		if c.measure.Gaps != nil {
			weights = totalsOf(func(slot int) float64 {
				return float64(sums.Counts[slot] - sums.Totals[slot*width+f.Limbs*c.columns+j])
			})
		}
		for unit, total := range totals {
			if weights[unit] >= backend.LeastWeight {
				after[unit*c.columns+j] = float32(total / weights[unit])
			}
		}
	}
	for unit := range c.units() {
		step.Shifts = append(step.Shifts, exact.Distance(before[unit*c.columns:][:c.columns], after[unit*c.columns:]))
	}
	return after, step
}

func (c mapCase) spread(op backend.Operator, values []float64) []float64 {
	if op.Stencil != nil {
		spread := make([]float64, len(values))
		for from, value := range values {
			for to := 0; value != 0 && to < len(spread); to++ {
				spread[to] += float64(op.Stencil.Between(from, to) * value)
			}
		}
		return spread
	}
	stride := 1
	for _, weights := range slices.Backward(op.Axes) {
		spread := make([]float64, len(values))
		for to := range spread {
			place := to / stride % len(weights)
			for from := range weights {
				spread[to] += float64(weights[max(from-place, place-from)] * values[to+(from-place)*stride])
			}
		}
		values, stride = spread, stride*len(weights)
	}
	return values
}

func (c mapCase) groupWeight(op backend.Operator, group, unit int) float64 {
	if op.GroupWeights == nil {
		return 1
	}
	return op.GroupWeights[group*c.units()+unit]
}

// operatorValue is h, the weight of a row on a unit, straight from the tables.
func (c mapCase) operatorValue(op backend.Operator, group, winner, unit int) float64 {
	h := c.groupWeight(op, group, unit)
	if op.Stencil != nil {
		return h * op.Stencil.Between(winner, unit)
	}
	if op.Axes == nil && winner != unit {
		return 0
	}
	for axis, weights := range op.Axes {
		offset := c.position(winner)[axis] - c.position(unit)[axis]
		h *= weights[max(offset, -offset)]
	}
	return h
}
