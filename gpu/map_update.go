//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

// updateBuffers hold an operator's tables, and sheets of Units x (Columns + 1)
// whose last column is the count.
type updateBuffers struct {
	// neighbourhood holds the stencil's weights, or one axis after another.
	neighbourhood, groupWeights driver.Buffer[float64]
	positions                   driver.Buffer[[3]int32]

	sheets          [2]driver.Buffer[float64]
	totals          driver.Buffer[float64]
	weights, shifts driver.Buffer[float64]
}

func (s *mapSession) Update(ctx context.Context, operator backend.Operator) (backend.Step, error) {
	if !s.sums.complete {
		return backend.Step{}, errNoSums
	}
	return s.updateFrom(ctx, &s.sums.cellTable, operator)
}

func (s *mapSession) updateFrom(ctx context.Context, table *cellTable, operator backend.Operator) (backend.Step, error) {
	if err := s.checkOperator(operator); err != nil {
		return backend.Step{}, err
	}
	step := backend.Step{Weights: make([]float64, s.spec.Units), Shifts: make([]float64, s.spec.Units)}
	return step, withRoom(s.shrink, func() error { return s.tryUpdate(ctx, table, operator, step) })
}

// tryUpdate moves the prototypes last, after every allocation.
func (s *mapSession) tryUpdate(ctx context.Context, table *cellTable, operator backend.Operator, step backend.Step) error {
	q := s.queue
	b := &s.update
	units := s.spec.Units
	columns := s.spec.Columns
	if operator.Stencil != nil {
		b.neighbourhood.Set(q, operator.Stencil.Weights)
		b.positions.Set(q, operator.Stencil.Positions)
	} else {
		b.neighbourhood.Set(q, slices.Concat(operator.Axes...))
	}
	b.groupWeights.Set(q, operator.GroupWeights)
	b.totals.Fill(q, units*(columns+1), 0)

	for group := range s.spec.Groups {
		if err := ctx.Err(); err != nil {
			return cmp.Or(err, q.Wait())
		}
		s.addGroup(table, operator, group)
	}

	b.weights.Resize(q, units)
	b.shifts.Resize(q, units)
	q.Launch("move_prototypes", teamBlocks(units),
		&b.totals, units, columns, backend.LeastWeight, &s.prototypes, &b.weights, &b.shifts)
	b.weights.Read(q, step.Weights)
	b.shifts.Read(q, step.Shifts)
	return q.Wait()
}

// addGroup reads a group's sums back, spreads them and adds them to the totals.
func (s *mapSession) addGroup(table *cellTable, operator backend.Operator, group int) {
	q := s.queue
	b := &s.update
	fixed := s.spec.FixedPoint
	units, width := s.spec.Units, s.spec.Columns+1
	blocks, counts := driver.Blocks(units*width), table.counts.At(group*units)
	sheet, spare := &b.sheets[0], &b.sheets[1]
	sheet.Resize(q, units*width)
	q.Launch("read_sums", blocks, &table.totals, counts, table.slots.At(group*units), units, s.spec.Columns,
		&s.sums.scales, fixed.Limbs, math.Ldexp(1, -fixed.Bits), sheet)

	if stencil := operator.Stencil; stencil != nil {
		spare.Resize(q, units*width)
		q.Launch("spread_stencil", blocks, sheet, units, width, counts,
			&b.positions, int(stencil.Extent[1]), int(stencil.Extent[2]), &b.neighbourhood, spare)
		sheet = spare
	} else {
		start, stride := len(slices.Concat(operator.Axes...)), width
		for _, axis := range slices.Backward(operator.Axes) {
			start -= len(axis)
			spare.Resize(q, units*width)
			q.Launch("spread_axis", blocks, sheet, units*width, b.neighbourhood.At(start), len(axis), stride, spare)
			sheet, spare = spare, sheet
			stride *= len(axis)
		}
	}
	q.Launch("add_group", blocks, sheet, units, width, b.groupWeights.At(group*units), &b.totals)
}

func (s *mapSession) checkOperator(operator backend.Operator) error {
	if err := checkOptional("GroupWeights", operator.GroupWeights, s.spec.Groups*s.spec.Units); err != nil {
		return err
	}
	if operator.Stencil != nil {
		return checkStencil(operator.Stencil, s.spec.Units)
	}
	if len(operator.Axes) == 0 {
		return nil
	}
	units := 1
	for _, axis := range operator.Axes {
		units *= len(axis)
	}
	return checkLength("the grid of Axes", units, s.spec.Units)
}

func checkStencil(stencil *backend.Stencil, units int) error {
	offsets := 1
	for axis, extent := range stencil.Extent {
		offsets *= int(extent)
		for _, position := range stencil.Positions {
			if position[axis] < 0 || position[axis] >= extent {
				return fmt.Errorf("gpu: position %v is outside a stencil of extent %v", position, stencil.Extent)
			}
		}
	}
	return cmp.Or(
		checkLength("Stencil.Positions", len(stencil.Positions), units),
		checkLength("Stencil.Weights", len(stencil.Weights), offsets),
	)
}
