package cpu

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
)

// move adds a row of a chunk to a cell's sums, or takes it away.
type move struct {
	cell, row int32
	sign      int64
}

// moveBins is the number of groups that cells are dealt into.
const moveBins = 1 << 12

// moves gathers the changes to the sums and applies them cell by cell. One
// worker then owns a cell: it needs no lock, and its sums stay in that cache.
type moves struct {
	// found holds each worker's moves.
	found  [][]move
	sorted []move
	starts [moveBins + 1]int
}

func (m *moves) sort() {
	clear(m.starts[:])
	for _, found := range m.found {
		for _, one := range found {
			m.starts[one.cell%moveBins]++
		}
	}
	for bin := range moveBins {
		m.starts[bin+1] += m.starts[bin]
	}
	m.sorted = buffer.Resized(m.sorted, m.starts[moveBins])
	for worker, found := range m.found {
		for _, one := range found {
			m.starts[one.cell%moveBins]--
			m.sorted[m.starts[one.cell%moveBins]] = one
		}
		m.found[worker] = found[:0]
	}
}

// applyMoves changes the sums by the moves found in a chunk, and returns the
// number of rows that arrived in a cell.
func (s *mapSession) applyMoves(ctx context.Context, chunk backend.Chunk) (arrivals int, err error) {
	const movesAhead = 3
	m := &s.sums.moves
	width := s.FixedPoint.Limbs * s.Columns
	offsets := s.wholeOffsets()
	m.sort()
	for _, one := range m.sorted {
		arrivals += int(max(0, one.sign))
	}
	threads := min(s.threads, 1+len(m.sorted)*s.Columns/leastSharedValues)
	bins := min(moveBins, len(s.sums.cells))
	return arrivals, parallel.Blocks(ctx, threads, bins, 1+bins/(16*threads), func(worker, first, end int) {
		scratch := s.workerBlock(worker).widened
		own := m.sorted[m.starts[first]:m.starts[end]]
		for at, one := range own {
			if at+movesAhead < len(own) {
				s.prefetchRow(chunk, int(own[at+movesAhead].row))
			}
			cell := s.sums.cell(int(one.cell), width)
			if offsets != nil {
				s.kernels.AddBytes(cell[:width], chunk.Bytes[int(one.row)*s.Columns:][:s.Columns], offsets, one.sign)
			} else {
				s.kernels.AddRow(s.FixedPoint, cell[:width], s.readRow(scratch, chunk, int(one.row)), one.sign)
			}
			cell[width] += one.sign
		}
	})
}

// wholeOffsets returns ByteOffsets as integers if the bytes can be summed without
// conversion to fixed point, and otherwise nil.
func (s *mapSession) wholeOffsets() []int64 {
	if s.ByteOffsets == nil || s.FixedPoint.Limbs > 1 {
		return nil
	}
	offsets := make([]int64, s.Columns)
	for j, offset := range s.ByteOffsets {
		offsets[j] = int64(offset)
		if s.FixedPoint.Scales[j] != 1 || offset < 0 || offset > math.MaxUint8 {
			return nil
		}
	}
	return offsets
}
