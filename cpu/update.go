package cpu

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// stripWidth is the values of each unit that a worker updates at a time: some
// columns, the count that divides them and, with gaps, a count for each of them.
const stripWidth = 64

// valuesPerColumn is what a column takes of a strip.
func (s *mapSession) valuesPerColumn() int {
	if s.Measure.Gaps != nil {
		return 2
	}
	return 1
}

func (s *mapSession) Update(ctx context.Context, operator backend.Operator) (backend.Step, error) {
	return s.update(ctx, operator, s.occupiedCells())
}

func (s *mapSession) update(ctx context.Context, operator backend.Operator, cells [][]occupiedCell) (backend.Step, error) {
	step := backend.Step{Weights: make([]float64, s.Units), Shifts: make([]float64, s.Units)}
	var err error
	if len(cells) == 1 && operator.Axes == nil && operator.Stencil == nil && operator.GroupWeights == nil {
		err = s.updateByUnit(ctx, cells[0], step)
	} else {
		err = s.updateByStrip(ctx, operator, cells, step)
	}
	// Once a map has settled, what the searches know of its prototypes still holds.
	if err != nil || slices.Max(step.Shifts) != 0 {
		s.version++
	}
	return step, err
}

// updateByUnit is the step of k-means, in which a unit takes its own cell alone.
func (s *mapSession) updateByUnit(ctx context.Context, cells []occupiedCell, step backend.Step) error {
	// A column of a cell takes about as long as this many of a distance.
	const columnWork = 4
	return parallel.Blocks(ctx, s.threads, len(cells), 1+leastSharedValues/(columnWork*s.Columns), func(worker, first, end int) {
		b := s.workerBlock(worker)
		b.totals = buffer.Resized(b.totals, s.Columns*s.valuesPerColumn()+1)
		before := b.widened
		for _, cell := range cells[first:end] {
			prototype := s.prototype(cell.unit)
			copy(before, prototype)
			s.readCell(b.totals, cell, 0, s.Columns)
			s.divide(prototype, b.totals)
			step.Weights[cell.unit] = float64(cell.count)
			step.Shifts[cell.unit] = s.kernels.Distance(prototype, before)
		}
	})
}

// updateByStrip spreads the sums over the units, a strip of columns at a time.
func (s *mapSession) updateByStrip(ctx context.Context, operator backend.Operator, cells [][]occupiedCell, step backend.Step) error {
	s.prototypesBefore = buffer.Resized(s.prototypesBefore, len(s.prototypes))
	err := parallel.Blocks(ctx, s.threads, s.Columns, (stripWidth-1)/s.valuesPerColumn(), func(worker, first, end int) {
		if s.blurrers[worker] == nil {
			s.blurrers[worker] = s.newBlurrer()
		}
		totals := s.blurrers[worker].weightedSums(operator, cells, first, end)
		for unit := range s.Units {
			copy(s.prototypesBefore[unit*s.Columns+first:], s.prototype(unit)[first:end])
			if !totals.live[unit] {
				continue
			}
			if first == 0 {
				step.Weights[unit] = totals.at(unit)[end]
			}
			s.divide(s.prototype(unit)[first:end], totals.at(unit))
		}
	})
	if err != nil {
		return err
	}
	return parallel.Blocks(ctx, s.threads, s.Units, 1+leastSharedValues/s.Columns, func(_, first, end int) {
		for unit := first; unit < end; unit++ {
			step.Shifts[unit] = s.kernels.Distance(s.prototype(unit), s.prototypesBefore[unit*s.Columns:])
		}
	})
}

// readCell writes a cell's totals for columns first to end, followed by its count and,
// with gaps, by each column's count of the rows that have it.
func (s *mapSession) readCell(values []float64, cell occupiedCell, first, end int) {
	totals := values[:end-first]
	if cell.listed != nil {
		clear(totals)
		cell.listed.read(s.FixedPoint, totals, first)
	} else {
		exact.ReadSums(s.FixedPoint, totals, cell.totals, first)
	}
	counts := values[end-first:]
	counts[0] = float64(cell.count)
	if s.Measure.Gaps != nil {
		for j, lacking := range cell.totals[s.FixedPoint.Limbs*s.Columns:][first:end] {
			counts[1+j] = float64(cell.count - lacking)
		}
	}
}

// divide makes some columns of a prototype the means of a strip's totals, where those have any weight.
func (s *mapSession) divide(prototype []float32, totals []float64) {
	weights := totals[len(prototype):]
	if s.Measure.Gaps != nil {
		for j, weight := range weights[1:][:len(prototype)] {
			if weight >= backend.LeastWeight {
				prototype[j] = float32(totals[j] / weight)
			}
		}
	} else if weight := weights[0]; weight >= backend.LeastWeight {
		for j, total := range totals[:len(prototype)] {
			prototype[j] = float32(total / weight)
		}
	}
}
