package cpu

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// moveBins is the most groups that cells are dealt into.
const moveBins = 1 << 12

// moves gathers the changes to the sums and applies them cell by cell. One
// worker then owns a cell: it needs no lock, and its sums stay in that cache.
type moves struct {
	// found holds each worker's moves.
	found  [][]simd.Move
	sorted []simd.Move
	starts []int
}

// bins returns how many the last sort dealt the moves into.
func (m *moves) bins() int { return len(m.starts) - 1 }

// sort deals the moves among so many cells into bins.
func (m *moves) sort(cells int) {
	bins := min(moveBins, cells)
	m.starts = buffer.Resized(m.starts, bins+1)
	clear(m.starts)
	for _, found := range m.found {
		for _, one := range found {
			m.starts[one[simd.MoveCell]%moveBins]++
		}
	}
	for bin := range bins {
		m.starts[bin+1] += m.starts[bin]
	}
	m.sorted = buffer.Resized(m.sorted, m.starts[bins])
	for worker, found := range m.found {
		for _, one := range found {
			m.starts[one[simd.MoveCell]%moveBins]--
			m.sorted[m.starts[one[simd.MoveCell]%moveBins]] = one
		}
		m.found[worker] = found[:0]
	}
}

// applyMoves changes the sums by the moves found in a chunk.
func (s *mapSession) applyMoves(ctx context.Context, chunk backend.Chunk) error {
	const movesAhead = 3
	m := &s.sums.moves
	width := s.Planes() * s.Columns
	offsets := s.wholeOffsets()
	m.sort(len(s.sums.cells))
	bins := m.bins()
	threads := min(s.threads, 1+len(m.sorted)*s.Columns/leastSharedValues)
	return parallel.Blocks(ctx, threads, bins, 1+bins/(16*threads), func(worker, first, end int) {
		scratch := s.workerBlock(worker).widened
		own := m.sorted[m.starts[first]:m.starts[end]]
		for at, one := range own {
			if at+movesAhead < len(own) {
				s.prefetchRow(chunk, int(own[at+movesAhead][simd.MoveRow]))
			}
			i := int(one[simd.MoveRow])
			weight := int64(one[simd.MoveSign])
			if s.Weighted {
				weight *= int64(chunk.Weights[i])
			}
			cell := s.sums.cell(int(one[simd.MoveCell]), width)
			if offsets != nil {
				s.kernels.AddBytes(cell[:width], chunk.Bytes[i*s.Columns:][:s.Columns], offsets, weight)
			} else {
				s.addRow(cell[:width], s.readRow(scratch, chunk, i), weight)
			}
			cell[width] += weight
		}
	})
}

// addRow adds a multiple of a row to a cell's totals, and counts its gaps.
func (s *mapSession) addRow(totals []int64, row []float32, weight int64) {
	s.kernels.AddRow(s.FixedPoint, totals, row, weight)
	if s.Measure.Gaps == nil {
		return
	}
	lacking := totals[s.FixedPoint.Limbs*s.Columns:]
	for j, value := range row {
		if backend.IsGap(value) {
			lacking[j] += weight
		}
	}
}

// wholeOffsets returns ByteOffsets as integers if the bytes can be summed without
// conversion to fixed point, and otherwise nil.
func (s *mapSession) wholeOffsets() []int64 {
	if s.ByteOffsets == nil || s.Planes() > 1 || s.Weighted {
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
