//go:build gpu && cgo

package gpu

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

var errNoSums = errors.New("gpu: there are no sums before a successful Accumulate")

// cellSums are the sums of the rows by (group, winner). Counts and slots cover
// every cell; the totals, which are as wide as a row, only the cells with rows.
type cellSums struct {
	scales driver.Buffer[float64]
	// winners holds each row's winner at the last Accumulate, or -1.
	winners driver.Buffer[int32]

	moved, counts, totals driver.Buffer[int64]
	// slots gives a cell's place in totals, if it has rows.
	slots driver.Buffer[int]

	// The cells with rows, and their counts: nil until the sums are complete.
	cells      []int
	cellCounts []int64
}

func (s *mapSession) Accumulate(ctx context.Context, scope backend.Scope) (int, error) {
	q, sums, fixed := s.queue, &s.sums, s.spec.FixedPoint
	if len(fixed.Scales) != s.spec.Columns || fixed.Limbs < 1 {
		return 0, errors.New("gpu: Accumulate needs a FixedPoint with a scale for each column")
	}
	afresh := sums.cells == nil
	sums.cells, sums.cellCounts = nil, nil
	moved, counts, err := s.countCells(ctx, scope, afresh)
	if err != nil {
		return 0, err
	}

	var cells []int
	slots := make([]int, len(counts))
	for cell, count := range counts {
		if count > 0 {
			slots[cell] = len(cells)
			cells = append(cells, cell)
		}
	}
	sums.slots.Set(q, slots)
	sums.scales.Set(q, fixed.Scales)
	sums.totals.Fill(q, len(cells)*fixed.Limbs*s.spec.Columns, 0)
	err = inLaunches(ctx, q, s.spec.Rows, func(first, end int) {
		q.Launch("sum_rows", driver.Blocks((end-first)*s.spec.Columns),
			s.cells(), &s.offsets, s.spec.Columns, first, end-first, &s.rowGroups, &sums.winners, s.spec.Units,
			&sums.slots, &sums.scales, fixed.Limbs, math.Ldexp(1, fixed.Bits), &sums.totals)
	})
	if err != nil {
		return 0, err
	}
	sums.cells = cells
	sums.cellCounts = slices.DeleteFunc(counts, func(count int64) bool { return count == 0 })
	return moved, nil
}

// countCells finds every row's winner, and counts the rows in every cell.
func (s *mapSession) countCells(ctx context.Context, scope backend.Scope, afresh bool) (moved int, counts []int64, err error) {
	q, sums := s.queue, &s.sums
	counts = make([]int64, s.spec.Groups*s.spec.Units)
	if afresh {
		sums.winners.Fill(q, s.spec.Rows, 0xff)
	}
	sums.counts.Fill(q, len(counts), 0)
	sums.moved.Fill(q, 1, 0)
	if err := q.Wait(); err != nil {
		return 0, nil, err
	}
	err = s.findWinners(ctx, backend.Search{Scope: scope}, s.spec.Rows, func(first, end int) {
		q.Launch("count_cells", driver.Blocks(end-first),
			&s.search.winners, first, end-first, &s.rowGroups, s.spec.Units, &sums.winners, &sums.counts, &sums.moved)
	})
	if err != nil {
		return 0, nil, err
	}
	var changes [1]int64
	sums.moved.Read(q, changes[:])
	sums.counts.Read(q, counts)
	return int(changes[0]), counts, q.Wait()
}

func (s *mapSession) Sums() (backend.Sums, error) {
	if s.sums.cells == nil {
		return backend.Sums{}, errNoSums
	}
	sums := backend.Sums{
		Cells:  slices.Clone(s.sums.cells),
		Counts: slices.Clone(s.sums.cellCounts),
		Totals: make([]int64, len(s.sums.cells)*s.spec.FixedPoint.Limbs*s.spec.Columns),
	}
	s.sums.totals.Read(s.queue, sums.Totals)
	return sums, s.queue.Wait()
}
