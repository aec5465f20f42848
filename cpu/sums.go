package cpu

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/simd"
)

// mostTableBytes leaves half of a second-level cache for the rows.
const mostTableBytes = 256 << 10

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
	// tables holds each worker's own changes to the cells, if those are few enough to
	// stay in its cache. Otherwise it is nil, and the changes wait in moves.
	tables []*simd.SumTable
	moves  moves
	// moved counts the rows of a pass that have a new winner.
	moved atomic.Int64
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
			s.sums.winners = unsetForEach(s.Rows)
		}
	}
	s.sums.moved.Store(0)
	p := pass{scope: scope, keeps: s.sums.winners != nil}
	s.searches.trainsPlainly = p.plain() && p.keeps
	err = s.scan(ctx, p, s.noteMoves, func(chunk backend.Chunk) error {
		if s.sums.tables != nil {
			return nil
		}
		return s.applyMoves(ctx, chunk)
	})
	s.drainTables()
	return int(s.sums.moved.Load()), err
}

// unsetForEach returns -1 for each of many rows.
func unsetForEach(rows int) []int32 {
	values := buffer.Large[int32](rows)
	for i := range values {
		values[i] = -1
	}
	return values
}

// noteMoves takes a block's rows from the cells of their old winners to those of the new.
func (s *mapSession) noteMoves(b *block) {
	found := s.sums.moves.found[b.worker]
	moved := s.movedRows(b)
	if most := len(found) + 2*len(moved); most > cap(found) {
		// Append's gentler growth would leave four times the list as garbage.
		found = append(make([]simd.Move, 0, len(found)+most), found...)
	}
	for _, i := range moved {
		cells, row := groupOf(b.chunk, b.first+int(i))*int32(s.Units), int32(b.first)+i
		found = appendMove(found, cells+b.winners[i], row, 1)
		if previous := b.previous(int(i)); previous >= 0 {
			found = appendMove(found, cells+previous, row, -1)
		}
	}
	s.sums.moved.Add(int64(len(moved)))
	if b.keeps && len(moved) > 0 {
		copy(s.sums.winners[b.at:], b.winners)
	}
	if tables := s.sums.tables; tables != nil {
		if tables[b.worker] == nil {
			tables[b.worker] = s.kernels.NewSumTable(len(s.sums.cells), s.FixedPoint)
		}
		tables[b.worker].Move(b.chunk.Floats, found)
		found = found[:0]
	}
	s.sums.moves.found[b.worker] = found
}

// appendMove adds a move to a list that has the capacity for it. Go's append would
// build the move elsewhere and copy it, which stalls the processor.
func appendMove(list []simd.Move, cell, row, sign int32) []simd.Move {
	list = list[:len(list)+1]
	move := &list[len(list)-1]
	move[simd.MoveCell] = cell
	move[simd.MoveRow] = row
	move[simd.MoveSign] = sign
	return list
}

// movedRows lists those of a block that have a new winner.
func (s *mapSession) movedRows(b *block) []int32 {
	winners := b.winners
	moved := buffer.Resized(b.moved, len(winners))
	b.moved = moved
	if !b.keeps {
		return countUp(moved)
	}
	previous := s.sums.winners[b.at:][:len(winners)]
	count := 0
	// Late in training few rows move, and whole runs can be passed over.
	const run = 16
	for first := 0; first < len(winners); first += run {
		if first+run <= len(winners) && *(*[run]int32)(winners[first:]) == *(*[run]int32)(previous[first:]) {
			continue
		}
		for i := first; i < min(first+run, len(winners)); i++ {
			moved[count] = int32(i)
			// This counts a difference without a branch, which could not be predicted.
			count += int((uint64(uint32(winners[i]^previous[i])) + math.MaxUint32) >> 32)
		}
	}
	return moved[:count]
}

func (s *mapSession) drainTables() {
	for _, table := range s.sums.tables {
		for index := 0; table != nil && index < len(s.sums.cells); index++ {
			table.Drain(index, s.sums.cell(index, s.Columns))
		}
	}
}

// forgetWinners makes the next Accumulate clear the cells and sum every row.
func (s *mapSession) forgetWinners() {
	if s.sums == nil {
		s.sums = &cellSums{cells: make([][]int64, s.Groups*s.Units), occupied: make([][]occupiedCell, s.Groups)}
		if s.ByteOffsets == nil && s.Planes() == 1 && !s.Weighted && simd.SumTableBytes(len(s.sums.cells), s.Columns) <= mostTableBytes {
			s.sums.tables = make([]*simd.SumTable, s.threads)
		}
	}
	s.sums.winners = nil
	s.searches.trainsPlainly = false
	s.sums.moves.found = make([][]simd.Move, s.threads)
}

// FillSums implements backend.SumSharer.
func (s *mapSession) FillSums(sums backend.Sums, fill func(at int, totals []int64)) {
	s.forgetWinners()
	width := s.Planes() * s.Columns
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
	// listed, if set, takes the place of totals.
	listed *sparseCell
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
			groups[index/s.Units] = append(groups[index/s.Units], occupiedCell{unit: index % s.Units, totals: cell[:last], count: cell[last]})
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
