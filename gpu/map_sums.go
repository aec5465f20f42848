//go:build gpu && cgo

package gpu

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

var errNoSums = errors.New("gpu: there are no sums before a successful Accumulate")

// minusOne is the byte that fills an integer with -1.
const minusOne = 0xff

// cellTable holds sums by (group, winner). Counts and slots cover every cell; the
// totals, which are as wide as a row, only the cells that have had rows.
type cellTable struct {
	counts, totals driver.Buffer[int64]
	// slots gives a cell's index in totals, or -1.
	slots driver.Buffer[int32]
}

// rowSums are the sums of a session's own rows. They are integers, so an epoch
// need only move the rows whose winner changed.
type rowSums struct {
	cellTable
	complete bool
	scales   driver.Buffer[float64]
	// winners holds the unit whose sums hold each row, or -1.
	winners           driver.Buffer[int32]
	slotsTaken, moved driver.Buffer[int64]
}

func (s *mapSession) cells() int { return s.spec.Groups * s.spec.Units }

func (s *mapSession) cellWidth() int { return s.spec.FixedPoint.Limbs * s.spec.Columns }

func (s *mapSession) Accumulate(ctx context.Context, scope backend.Scope) (int, error) {
	q := s.queue
	sums := &s.sums
	fixed := s.spec.FixedPoint
	if len(fixed.Scales) != s.spec.Columns || fixed.Limbs < 1 {
		return 0, errors.New("gpu: Accumulate needs a FixedPoint with a scale for each column")
	}
	afresh := !sums.complete
	sums.complete = false
	err := withRoom(s.shrink, func() error {
		if afresh {
			s.clearSums()
		}
		sums.moved.Fill(q, 1, 0)
		return q.Wait()
	})
	if err != nil {
		return 0, err
	}
	if err := s.findWinners(ctx, backend.Search{Scope: scope}, s.moveRows); err != nil {
		return 0, err
	}
	var moved [1]int64
	sums.moved.Read(q, moved[:])
	err = q.Wait()
	sums.complete = err == nil
	return int(moved[0]), err
}

func (s *mapSession) clearSums() {
	q, sums := s.queue, &s.sums
	sums.scales.Set(q, s.spec.FixedPoint.Scales)
	sums.winners.Fill(q, s.rows, minusOne)
	sums.counts.Fill(q, s.cells(), 0)
	sums.slots.Fill(q, s.cells(), minusOne)
	sums.slotsTaken.Fill(q, 1, 0)
	sums.totals.Free(q)
}

// moveRows takes a launch's rows to their new winners. It allocates before it
// changes a sum, and a row that has moved stays put, so it may be repeated.
func (s *mapSession) moveRows(l launch) {
	q := s.queue
	sums := &s.sums
	fixed := s.spec.FixedPoint
	winners, groups := &s.search.winners, l.onCard.groups.At(l.at)
	q.Launch("claim_cells", driver.Blocks(l.rows()), winners, groups, l.rows(), s.spec.Units, &sums.slots, &sums.slotsTaken)
	if room := sums.totals.Len() / s.cellWidth(); room < s.cells() {
		var taken [1]int64
		sums.slotsTaken.Read(q, taken[:])
		if needed := int(taken[0]); needed > room {
			sums.totals.Grow(q, min(s.cells(), needed+needed/2)*s.cellWidth())
		}
	}
	q.Launch("move_rows", teamBlocks(l.rows()),
		l.onCard.cells.At(l.at*s.rowBytes()), &s.offsets, s.spec.Columns, l.rows(), groups, sums.winners.At(l.first), winners,
		s.spec.Units, &sums.slots, &sums.scales, fixed.Limbs, math.Ldexp(1, fixed.Bits), &sums.counts, &sums.totals, &sums.moved)
	sums.winners.CopyFrom(q, l.first, winners)
}

func (s *mapSession) Sums() (sums backend.Sums, err error) {
	if !s.sums.complete {
		return sums, errNoSums
	}
	counts := make([]int64, s.cells())
	slots := make([]int32, s.cells())
	totals := make([]int64, s.sums.totals.Len())
	s.sums.counts.Read(s.queue, counts)
	s.sums.slots.Read(s.queue, slots)
	s.sums.totals.Read(s.queue, totals)
	if err := s.queue.Wait(); err != nil {
		return sums, err
	}
	for cell, count := range counts {
		if count > 0 {
			if slots[cell] < 0 || int(slots[cell]) >= len(totals)/s.cellWidth() {
				return backend.Sums{}, fmt.Errorf("gpu: the card lost the sums of cell %d", cell)
			}
			sums.Cells, sums.Counts = append(sums.Cells, cell), append(sums.Counts, count)
			sums.Totals = append(sums.Totals, totals[int(slots[cell])*s.cellWidth():][:s.cellWidth()]...)
		}
	}
	return sums, nil
}

// setTable fills a table with sums from the host.
func (s *mapSession) setTable(table *cellTable, sums backend.Sums) error {
	counts, slots := make([]int64, s.cells()), make([]int32, s.cells())
	for slot, cell := range sums.Cells {
		counts[cell], slots[cell] = sums.Counts[slot], int32(slot)
	}
	return withRoom(s.shrink, func() error {
		table.counts.Set(s.queue, counts)
		table.slots.Set(s.queue, slots)
		table.totals.Set(s.queue, sums.Totals)
		return s.queue.Wait()
	})
}
