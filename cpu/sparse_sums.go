package cpu

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// sparseSums is the sums of sparse rows. As with dense ones, an epoch moves only the rows whose winner changed.
type sparseSums struct {
	// cells[group·units + winner] is nil while it has no rows.
	cells []*sparseCell
	// winners is nil under a limit on memory, and every pass then sums afresh.
	winners []int32
	moves   moves
	// mergers has one for each worker.
	mergers []merger
}

// sparseCell lists the totals that are not 0, until that would save little. An STM has
// a cell for each class and unit, and most of those have few rows.
type sparseCell struct {
	count int64
	// places holds each total's index in a full cell, in ascending order.
	places []int32
	totals []int64
	// full says that totals has them all, and places is unused.
	full bool
}

func (s *sparseSession) Accumulate(ctx context.Context, scope backend.Scope) (moved int, err error) {
	d := s.dense
	if s.sums == nil {
		s.sums = &sparseSums{cells: make([]*sparseCell, d.Groups*d.Units), mergers: make([]merger, d.threads)}
	}
	sums := s.sums
	if sums.winners == nil {
		sums.clear()
		if d.HostMemory == 0 {
			sums.winners = unsetForEach(d.Rows)
		}
	}
	var winners []int32
	err = s.eachChunk(nil, func(chunk backend.Chunk, first int) error {
		winners = buffer.Resized(winners, chunk.Rows)
		if err := s.search(ctx, chunk, scope, func(i int, best *bestTwo) { winners[i] = best.winner }); err != nil {
			return err
		}
		moved += sums.noteMoves(chunk, first, winners, d.Units)
		return s.applyMoves(ctx, chunk)
	})
	if err != nil {
		// Only some of the moves may have been made.
		s.sums = nil
	}
	return moved, err
}

// clear empties the cells, and keeps their memory.
func (s *sparseSums) clear() {
	for _, cell := range s.cells {
		if cell == nil {
			continue
		}
		cell.count = 0
		cell.places = cell.places[:0]
		clear(cell.totals)
		if !cell.full {
			cell.totals = cell.totals[:0]
		}
	}
}

// noteMoves sorts the changes that a chunk's winners make, and counts the rows that have moved.
func (s *sparseSums) noteMoves(chunk backend.Chunk, first int, winners []int32, units int) (moved int) {
	s.moves.found = buffer.Resized(s.moves.found, 1)
	found := s.moves.found[0]
	for i, winner := range winners {
		previous := int32(-1)
		if s.winners != nil {
			previous = s.winners[first+i]
			s.winners[first+i] = winner
		}
		if winner == previous {
			continue
		}
		moved++
		cells := groupOf(chunk, i) * int32(units)
		found = append(found, simd.Move{cells + winner, int32(i), 1})
		if previous >= 0 {
			found = append(found, simd.Move{cells + previous, int32(i), -1})
		}
	}
	s.moves.found[0] = found
	s.moves.sort(len(s.cells))
	return moved
}

// applyMoves gives each worker whole cells, which then need no lock.
func (s *sparseSession) applyMoves(ctx context.Context, chunk backend.Chunk) error {
	sums, d := s.sums, s.dense
	bins := sums.moves.bins()
	return parallel.Blocks(ctx, d.threads, bins, 1+bins/(16*d.threads), func(worker, first, end int) {
		own := sums.moves.sorted[sums.moves.starts[first]:sums.moves.starts[end]]
		if len(sums.cells) > moveBins {
			slices.SortFunc(own, func(a, b simd.Move) int { return cmp.Compare(a[simd.MoveCell], b[simd.MoveCell]) })
		}
		for len(own) > 0 {
			index := own[0][simd.MoveCell]
			count := 1
			for count < len(own) && own[count][simd.MoveCell] == index {
				count++
			}
			if sums.cells[index] == nil {
				sums.cells[index] = &sparseCell{}
			}
			sums.mergers[worker].move(sums.cells[index], own[:count], chunk, d.FixedPoint)
			if sums.cells[index].count == 0 {
				sums.cells[index] = nil
			}
			own = own[count:]
		}
	})
}

// merger adds rows to a listed cell by way of a full one, which is all zeros between uses.
type merger struct {
	totals []int64
	// touched has a bit for each total that may not be 0.
	touched []uint64
}

func (m *merger) move(cell *sparseCell, moves []simd.Move, chunk backend.Chunk, fixed backend.FixedPoint) {
	columns := len(fixed.Scales)
	width := fixed.Limbs * columns
	most := len(cell.places)
	for _, one := range moves {
		indices, _ := chunk.Sparse.Row(int(one[simd.MoveRow]))
		most += fixed.Limbs * len(indices)
	}
	if !cell.full && most > width/2 {
		totals := make([]int64, width)
		cell.expand(totals)
		*cell = sparseCell{count: cell.count, totals: totals, full: true}
	}
	totals := cell.totals
	if !cell.full {
		totals = m.load(cell, width)
	}
	for _, one := range moves {
		i := int(one[simd.MoveRow])
		weight := int64(one[simd.MoveSign])
		if chunk.Weights != nil {
			weight *= int64(chunk.Weights[i])
		}
		indices, values := chunk.Sparse.Row(i)
		exact.AddSparseRow(fixed, totals, indices, values, float64(weight))
		cell.count += weight
		for limb := 0; limb < fixed.Limbs && !cell.full; limb++ {
			m.touch(indices, limb*columns)
		}
	}
	if !cell.full {
		m.store(cell)
	}
}

func (m *merger) load(cell *sparseCell, width int) []int64 {
	if m.totals == nil {
		m.totals = make([]int64, width)
		m.touched = make([]uint64, width/64+1)
	}
	cell.expand(m.totals)
	m.touch(cell.places, 0)
	return m.totals
}

func (m *merger) touch(places []int32, offset int) {
	for _, place := range places {
		at := uint(offset + int(place))
		m.touched[at/64] |= 1 << (at % 64)
	}
}

func (m *merger) store(cell *sparseCell) {
	cell.places = cell.places[:0]
	cell.totals = cell.totals[:0]
	for at, word := range m.touched {
		for ; word != 0; word &= word - 1 {
			place := 64*at + bits.TrailingZeros64(word)
			if m.totals[place] != 0 {
				cell.places = append(cell.places, int32(place))
				cell.totals = append(cell.totals, m.totals[place])
				m.totals[place] = 0
			}
		}
	}
	clear(m.touched)
}

// expand writes the totals in a full cell of zeros.
func (c *sparseCell) expand(totals []int64) {
	if c.full {
		copy(totals, c.totals)
	}
	for k, place := range c.places {
		totals[place] = c.totals[k]
	}
}

// read is exact.ReadSums for a listed cell, into values that are all 0.
func (c *sparseCell) read(fixed backend.FixedPoint, values []float64, first int) {
	shift := 1 / float64(uint64(1)<<fixed.Bits)
	for limb := fixed.Limbs - 1; limb >= 0; limb-- {
		for j := 0; j < len(values) && limb < fixed.Limbs-1; j++ {
			values[j] *= shift
		}
		from := limb*len(fixed.Scales) + first
		k, _ := slices.BinarySearch(c.places, int32(from))
		for ; k < len(c.places) && int(c.places[k]) < from+len(values); k++ {
			j := int(c.places[k]) - from
			// A scale is a power of two, so dividing each limb by it rounds as dividing their total would.
			values[j] += float64(float64(c.totals[k]) / fixed.Scales[first+j])
		}
	}
}

// occupiedCells returns those of each group, by ascending unit.
func (s *sparseSession) occupiedCells() [][]occupiedCell {
	groups := make([][]occupiedCell, s.dense.Groups)
	if s.sums == nil {
		return groups
	}
	for index, cell := range s.sums.cells {
		if cell == nil || cell.count == 0 {
			continue
		}
		occupied := occupiedCell{unit: index % s.dense.Units, count: cell.count, listed: cell}
		if cell.full {
			occupied.totals = cell.totals
			occupied.listed = nil
		}
		groups[index/s.dense.Units] = append(groups[index/s.dense.Units], occupied)
	}
	return groups
}

func (s *sparseSession) Sums() (sums backend.Sums, _ error) {
	for group, cells := range s.occupiedCells() {
		for _, cell := range cells {
			sums.Cells = append(sums.Cells, group*s.dense.Units+cell.unit)
			sums.Counts = append(sums.Counts, cell.count)
		}
	}
	width := s.dense.FixedPoint.Limbs * s.dense.Columns
	sums.Totals = make([]int64, len(sums.Cells)*width)
	for at, index := range sums.Cells {
		s.sums.cells[index].expand(sums.Totals[at*width:][:width])
	}
	return sums, nil
}
