package cpu

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
)

// cellSums is the one table of sums that all workers share. Integer sums come
// out the same in any order, and let an epoch move only the rows whose winner
// changed.
type cellSums struct {
	// cells[group·units + winner] is nil until a row falls in it, and then holds
	// the totals followed by the count.
	cells [][]int64
	// winners holds the unit whose sums hold each row: -1 before the first pass. It
	// is nil under a limit on memory, and every pass then sums afresh.
	winners []int32
	moves   moves
	// occupied is the last result of occupiedCells.
	occupied [][]occupiedCell
}

// cell returns a cell of so many totals, and makes it if it is new.
func (c *cellSums) cell(index, width int) []int64 {
	if c.cells[index] == nil {
		c.cells[index] = make([]int64, width+1)
	}
	return c.cells[index]
}

func (s *mapSession) Accumulate(ctx context.Context, scope backend.Scope) (moved int, err error) {
	if s.sums == nil || s.sums.winners == nil {
		s.forgetWinners()
		for _, cell := range s.sums.cells {
			clear(cell)
		}
		if s.HostMemory == 0 {
			s.sums.winners = slices.Repeat([]int32{-1}, s.Rows)
		}
	}
	err = s.scan(ctx, pass{scope: scope, keeps: s.sums.winners != nil}, s.noteMoves, func(chunk backend.Chunk) error {
		arrivals, err := s.applyMoves(ctx, chunk)
		moved += arrivals
		return err
	})
	return moved, err
}

func (s *mapSession) noteMoves(b *block) {
	found := s.sums.moves.found[b.worker]
	if most := len(found) + 2*len(b.winners); most > cap(found) {
		// Append's gentler growth would leave four times the list as garbage.
		found = append(make([]move, 0, 2*most), found...)
	}
	for i, winner := range b.winners {
		previous := b.previous(i)
		if winner == previous {
			continue
		}
		cells, row := b.group(i)*int32(s.Units), int32(b.first+i)
		found = append(found, move{cells + winner, row, 1})
		if previous >= 0 {
			found = append(found, move{cells + previous, row, -1})
		}
	}
	s.sums.moves.found[b.worker] = found
	if b.keeps {
		copy(s.sums.winners[b.at:], b.winners)
	}
}

// forgetWinners makes the next Accumulate clear the cells and sum every row.
func (s *mapSession) forgetWinners() {
	if s.sums == nil {
		s.sums = &cellSums{cells: make([][]int64, s.Groups*s.Units), occupied: make([][]occupiedCell, s.Groups)}
	}
	s.sums.winners = nil
	s.sums.moves.found = make([][]move, s.threads)
}

// FillSums implements backend.SumSharer.
func (s *mapSession) FillSums(sums backend.Sums, fill func(at int, totals []int64)) {
	s.forgetWinners()
	width := s.FixedPoint.Limbs * s.Columns
	for _, cell := range s.sums.cells {
		if cell != nil {
			cell[width] = 0
		}
	}
	for at, index := range sums.Cells {
		cell := s.sums.cell(index, width)
		fill(at, cell[:width])
		cell[width] = sums.Counts[at]
	}
}

// occupiedCell is a cell that has rows.
type occupiedCell struct {
	unit   int
	totals []int64
	count  int64
}

// occupiedCells returns those of each group, by ascending unit, until its next call.
func (s *mapSession) occupiedCells() [][]occupiedCell {
	if s.sums == nil {
		return make([][]occupiedCell, s.Groups)
	}
	groups := s.sums.occupied
	for group := range groups {
		groups[group] = groups[group][:0]
	}
	for index, cell := range s.sums.cells {
		if last := len(cell) - 1; cell != nil && cell[last] > 0 {
			groups[index/s.Units] = append(groups[index/s.Units], occupiedCell{index % s.Units, cell[:last], cell[last]})
		}
	}
	return groups
}

func (s *mapSession) Sums() (backend.Sums, error) {
	sums, totals := s.LendSums()
	sums.Totals = slices.Concat(totals...)
	return sums, nil
}

// LendSums implements backend.SumSharer.
func (s *mapSession) LendSums() (sums backend.Sums, totals [][]int64) {
	for group, cells := range s.occupiedCells() {
		for _, cell := range cells {
			sums.Cells = append(sums.Cells, group*s.Units+cell.unit)
			sums.Counts = append(sums.Counts, cell.count)
			totals = append(totals, cell.totals)
		}
	}
	return sums, totals
}
