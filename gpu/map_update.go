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

// The sheets of the groups that are spread together take up to mostSheetBytes, and
// up to one part in sheetShare of the card's memory. There are two sets of them.
const mostSheetBytes, sheetShare = 128 << 20, 64

// updateBuffers hold an operator's tables, and sheets of Units x (Columns + 1)
// whose last column is the count.
type updateBuffers struct {
	// neighbourhood holds the stencil's weights, or one axis after another.
	neighbourhood driver.Buffer[float64]
	groupWeights  steadyTable[float64]
	positions     steadyTable[[3]int32]

	sheets          [2]driver.Buffer[float64]
	totals          driver.Buffer[float64]
	weights, shifts driver.Buffer[float64]
}

// arrived notes that an operator's tables have reached the card.
func (b *updateBuffers) arrived(operator backend.Operator) {
	b.groupWeights.arrived(operator.GroupWeights)
	if operator.Stencil != nil {
		b.positions.arrived(operator.Stencil.Positions)
	}
}

// freeSheets gives back what grows with the groups that are spread together.
func (b *updateBuffers) freeSheets(q *driver.Queue) {
	b.sheets[0].Free(q)
	b.sheets[1].Free(q)
}

// steadyTable is a table that seldom changes, and is sent only when it has.
type steadyTable[T driver.Element] struct {
	driver.Buffer[T]
	// onCard is what the buffer is known to hold, or nil.
	onCard []T
}

func (t *steadyTable[T]) send(q *driver.Queue, values []T) {
	if t.onCard == nil || !slices.Equal(t.onCard, values) {
		t.onCard = nil
		t.Set(q, values)
	}
}

func (t *steadyTable[T]) arrived(values []T) {
	if t.onCard == nil {
		t.onCard = slices.Clone(values)
	}
}

func (s *mapSession) newStep() backend.Step {
	return backend.Step{Weights: make([]float64, s.spec.Units), Shifts: make([]float64, s.spec.Units)}
}

func (s *mapSession) Update(ctx context.Context, operator backend.Operator) (backend.Step, error) {
	if !s.sums.complete {
		return backend.Step{}, errNoSums
	}
	if err := cmp.Or(s.checkOperator(operator), ctx.Err()); err != nil {
		return backend.Step{}, err
	}
	step := s.newStep()
	err := withRoom(s.shrink, func() error {
		s.launchUpdate(operator, step)
		return s.queue.Wait()
	})
	if err == nil {
		s.update.arrived(operator)
	}
	return step, err
}

// launchUpdate moves the prototypes last, after every allocation.
func (s *mapSession) launchUpdate(operator backend.Operator, step backend.Step) {
	q := s.queue
	b := &s.update
	units := s.spec.Units
	columns := s.spec.Columns
	if operator.Stencil != nil {
		b.neighbourhood.Set(q, operator.Stencil.Weights)
		b.positions.send(q, operator.Stencil.Positions)
	} else {
		b.neighbourhood.Set(q, slices.Concat(operator.Axes...))
	}
	b.groupWeights.send(q, operator.GroupWeights)
	b.totals.Fill(q, units*(columns+1), 0)

	together := s.groupsTogether()
	for first := 0; first < s.spec.Groups; first += together {
		s.addGroups(operator, first, min(together, s.spec.Groups-first))
	}

	b.weights.Resize(q, units)
	b.shifts.Resize(q, units)
	q.Launch("move_prototypes", teamBlocks(units),
		&b.totals, units, columns, backend.LeastWeight, &s.prototypes, &b.weights, &b.shifts)
	b.weights.Read(q, step.Weights)
	b.shifts.Read(q, step.Shifts)
}

// groupsTogether returns how many groups share one blur: as a rule, all of them.
func (s *mapSession) groupsTogether() int {
	if s.streamed {
		return 1
	}
	sheetBytes := 8 * s.spec.Units * (s.spec.Columns + 1)
	return max(1, min(mostSheetBytes, s.card.device.Memory()/sheetShare)/sheetBytes)
}

// addGroups reads some groups' sums back, spreads them and adds them to the totals.
func (s *mapSession) addGroups(operator backend.Operator, first, groups int) {
	q := s.queue
	b := &s.update
	fixed := s.spec.FixedPoint
	units, width := s.spec.Units, s.spec.Columns+1
	cells := groups * units
	blocks := driver.Blocks(cells * width)
	counts, groupWeights := s.sums.counts.At(first*units), b.groupWeights.At(first*units)
	sheets, spare := &b.sheets[0], &b.sheets[1]
	sheets.Resize(q, cells*width)
	q.Launch("read_sums", blocks, &s.sums.totals, counts, s.sums.slots.At(first*units), cells, s.spec.Columns,
		&s.sums.scales, fixed.Limbs, math.Ldexp(1, -fixed.Bits), sheets)

	if stencil := operator.Stencil; stencil != nil {
		spare.Resize(q, cells*width)
		q.Launch("spread_stencil", blocks, sheets, cells, width, units,
			&b.positions, int(stencil.Extent[1]), int(stencil.Extent[2]), &b.neighbourhood, counts, groupWeights, spare)
		sheets = spare
	} else {
		start, stride := len(slices.Concat(operator.Axes...)), 1
		for index, axis := range slices.Backward(operator.Axes) {
			// Only the first pass reads empty cells, and only the last writes cells that may go unused.
			var sources, wanted driver.Address
			if index == len(operator.Axes)-1 {
				sources = counts
			}
			if index == 0 {
				wanted = groupWeights
			}
			start -= len(axis)
			spare.Resize(q, cells*width)
			q.Launch("spread_axis", blocks, sheets, cells, width, b.neighbourhood.At(start), len(axis), stride, sources, wanted, spare)
			sheets, spare = spare, sheets
			stride *= len(axis)
		}
	}
	q.Launch("add_groups", driver.Blocks(units*width), sheets, groups, units, width, groupWeights, &b.totals)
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
