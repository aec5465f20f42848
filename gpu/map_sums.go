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

// rowSums holds sums by (group, winner). They are integers, so an epoch need only
// move the rows whose winner changed.
type rowSums struct {
	// Counts and slots cover every cell; the totals, which are as wide as a row, only
	// the cells that have had rows.
	counts, totals driver.Buffer[int64]
	// slots gives a cell's index in totals, or -1.
	slots    driver.Buffer[int32]
	complete bool
	scales   driver.Buffer[float64]
	// winners holds the unit whose sums hold each row, or -1.
	winners           driver.Buffer[int32]
	slotsTaken, moved driver.Buffer[int64]
}

func (s *mapSession) cells() int { return s.spec.Groups * s.spec.Units }

func (s *mapSession) cellWidth() int { return s.spec.FixedPoint.Limbs * s.spec.Columns }

func (s *mapSession) checkFixedPoint() error {
	if fixed := s.spec.FixedPoint; len(fixed.Scales) != s.spec.Columns || fixed.Limbs < 1 {
		return errors.New("gpu: Accumulate needs a FixedPoint with a scale for each column")
	}
	return nil
}

func (s *mapSession) Accumulate(ctx context.Context, scope backend.Scope) (int, error) {
	q := s.queue
	sums := &s.sums
	if err := s.checkFixedPoint(); err != nil {
		return 0, err
	}
	afresh := !sums.complete
	sums.complete = false
	err := withRoom(s.shrink, func() error {
		if afresh {
			sums.totals.Free(q)
			s.startSums()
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

// startSums puts every row in no cell.
func (s *mapSession) startSums() {
	s.sums.scales.Set(s.queue, s.spec.FixedPoint.Scales)
	s.sums.winners.Fill(s.queue, s.rows, minusOne)
	s.clearCells()
}

// clearCells empties every cell, and keeps the room for their totals.
func (s *mapSession) clearCells() {
	q, sums := s.queue, &s.sums
	sums.counts.Fill(q, s.cells(), 0)
	sums.slots.Fill(q, s.cells(), minusOne)
	sums.slotsTaken.Fill(q, 1, 0)
	sums.totals.Fill(q, sums.totals.Len(), 0)
}

func (s *mapSession) hasRoomForAllCells() bool { return s.sums.totals.Len() == s.cells()*s.cellWidth() }

// fitSlots makes room for the totals of the cells that have been claimed.
func (s *mapSession) fitSlots() {
	if s.hasRoomForAllCells() {
		return
	}
	var taken [1]int64
	s.sums.slotsTaken.Read(s.queue, taken[:])
	if needed := int(taken[0]); needed*s.cellWidth() > s.sums.totals.Len() {
		s.sums.totals.Grow(s.queue, min(s.cells(), needed+needed/2)*s.cellWidth())
	}
}

// moveRows takes a launch's rows to their new winners. It allocates before it
// changes a sum, and a row that has moved stays put, so it may be repeated.
func (s *mapSession) moveRows(l launch) {
	q := s.queue
	sums := &s.sums
	fixed := s.spec.FixedPoint
	winners, groups := &s.search.winners, l.onCard.groups.At(l.at)
	q.Launch("claim_cells", driver.Blocks(l.rows()),
		winners, sums.winners.At(l.first), groups, l.rows(), s.spec.Units, &sums.slots, &sums.slotsTaken)
	s.fitSlots()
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
