package cpu

import (
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/simd"
)

// blockValues is the rows and scores, in values of four bytes, that a worker
// holds at a time: with a panel of prototypes they fit a second-level cache.
const blockValues = 64 << 10

// excluded is the score of a unit that a row may not choose.
var excluded = float32(math.Inf(1))

// block is the rows of a chunk that one worker searches at a time, sized for its
// cache, with their winners and its scratch space.
type block struct {
	pass
	session *mapSession
	worker  int
	chunk   backend.Chunk
	// first is the block's first row in the chunk, and at its index in the pass.
	first, at          int
	winners, runnersUp []int32
	// measured counts the distances that a search had to work out in full.
	measured int

	// gathered holds rows that did not lie side by side.
	gathered                  backend.Chunk
	contest                   simd.Contest
	ruler                     *simd.Ruler
	terms                     termBlock
	widened, scores           []float32
	candidates, moved, listed []int32
	totals                    []float64
	// copied holds the rows as tiles, where they cannot be read in place.
	copied []float32
	// norms, lowest and thresholds hold a value for each row.
	norms, lowest, thresholds []float32
}

func (s *mapSession) newBlock(worker int) *block {
	return &block{
		session: s, worker: worker, widened: make([]float32, s.Columns),
		contest: s.kernels.NewContest(s.prototypes, s.Columns), ruler: s.kernels.NewRuler(s.Measure),
	}
}

func (s *mapSession) workerBlock(worker int) *block {
	if s.blocks[worker] == nil {
		s.blocks[worker] = s.newBlock(worker)
	}
	return s.blocks[worker]
}

func (s *mapSession) block(worker int, p pass, chunk backend.Chunk, first, end, at int) *block {
	b := s.workerBlock(worker)
	b.pass = p
	b.chunk = chunk
	b.first = first
	b.at = at
	b.measured = 0
	b.winners, b.runnersUp = buffer.Resized(b.winners, end-first), buffer.Resized(b.runnersUp, end-first)
	return b
}

func wholeTiles(rows int) int { return (rows + simd.TileRows - 1) / simd.TileRows * simd.TileRows }

// rowsThatFit is the size of a block whose rows each take so many values.
func rowsThatFit(values int) int {
	return max(1, min(blockValues/values/simd.TileRows, 32)) * simd.TileRows
}

// row returns the block's row i, which is valid until the next call.
func (b *block) row(i int) []float32 { return b.session.readRow(b.widened, b.chunk, b.first+i) }

// measure finds the squared distances from the listed rows of a chunk, counted from first, to a unit each.
func (b *block) measure(squared []float64, chunk backend.Chunk, first int, listed, units []int32) {
	s := b.session
	isPlain := !s.Measure.Manhattan && s.Measure.Gaps == nil
	if isPlain && s.ByteOffsets == nil {
		s.kernels.Distances(squared, chunk.Floats[first*s.Columns:], listed, s.prototypes, units, s.Columns)
		return
	}
	for at, i := range listed {
		row, prototype := s.readRow(b.widened, chunk, first+int(i)), s.prototype(int(units[at]))
		if isPlain {
			squared[at] = s.kernels.Distance(row, prototype)
			continue
		}
		b.ruler.From(row)
		squared[at] = b.ruler.To(prototype)
	}
}

// tiles returns the block as whole tiles. Rows past its end are stale, and their scores unread.
func (b *block) tiles() []float32 {
	s, count := b.session, len(b.winners)
	if s.ByteOffsets == nil && count%simd.TileRows == 0 {
		return b.chunk.Floats[b.first*s.Columns:][:count*s.Columns]
	}
	rows := buffer.Resized(b.copied, wholeTiles(count)*s.Columns)
	for i := range count {
		if row := s.readRow(rows[i*s.Columns:], b.chunk, b.first+i); s.ByteOffsets == nil {
			copy(rows[i*s.Columns:], row)
		}
	}
	b.copied = rows
	return rows
}

// scoreTiles gives the block its rows' scores, stride to a row, and their squared lengths. It returns the rows.
func (b *block) scoreTiles(stride int, score func(scores, rows []float32)) []float32 {
	s := b.session
	rows := b.tiles()
	b.scores = buffer.Resized(b.scores, len(rows)/s.Columns*stride)
	score(b.scores, rows)
	b.norms = buffer.Resized(b.norms, len(b.winners))
	for i := range b.norms {
		b.norms[i] = s.kernels.Norm(rows[i*s.Columns:][:s.Columns])
	}
	return rows
}

// tieAllUnits makes every unit a candidate for a row whose scores cannot be trusted.
func (s *mapSession) tieAllUnits(scores []float32) {
	clear(scores[:s.Units])
	for padding := s.Units; padding < len(scores); padding++ {
		scores[padding] = excluded
	}
}

// nearestCandidate settles a near tie by the session's measure. The candidates ascend.
func (b *block) nearestCandidate(row []float32) int32 {
	winner := b.candidates[0]
	if len(b.candidates) == 1 {
		return winner
	}
	b.ruler.From(row)
	least := b.ruler.To(b.session.prototype(int(winner)))
	for _, unit := range b.candidates[1:] {
		squared := b.ruler.To(b.session.prototype(int(unit)))
		if squared < least {
			winner, least = unit, squared
		}
	}
	return winner
}

func (b *block) group(i int) int32 { return groupOf(b.chunk, b.first+i) }

// previous returns row i's winner at the last Accumulate, or -1 if that is not known.
func (b *block) previous(i int) int32 {
	if !b.keeps {
		return -1
	}
	return b.session.sums.winners[b.at+i]
}

// readRow returns a chunk's row, in scratch if it is held as bytes.
func (s *mapSession) readRow(scratch []float32, chunk backend.Chunk, i int) []float32 {
	if s.ByteOffsets == nil {
		return chunk.Floats[i*s.Columns:][:s.Columns]
	}
	s.kernels.Widen(scratch[:s.Columns], chunk.Bytes[i*s.Columns:][:s.Columns], s.ByteOffsets)
	return scratch[:s.Columns]
}

// prefetchRow asks for a chunk's row ahead of its use, if there is such a row.
func (s *mapSession) prefetchRow(chunk backend.Chunk, i int) {
	if i < chunk.Rows {
		simd.Prefetch(s.kernels, s.memoryOf(chunk, i))
	}
}

func (s *mapSession) memoryOf(chunk backend.Chunk, i int) []byte {
	if s.ByteOffsets != nil {
		return chunk.Bytes[i*s.Columns:][:s.Columns]
	}
	return buffer.Bytes(chunk.Floats[i*s.Columns:][:s.Columns])
}

// decide fills in the results from the block's scores, stride to a row. nearest
// gives each row the best of the units that are not excluded, or -1.
func (b *block) decide(stride int, nearest func(units []int32)) {
	for i := 0; b.scope != backend.AllUnits && i < len(b.winners); i++ {
		b.restrict(b.scores[i*stride:], b.group(i))
	}
	nearest(b.winners)
	if b.pass.runnersUp {
		for i, winner := range b.winners {
			b.scores[i*stride+int(winner)] = excluded
		}
		nearest(b.runnersUp)
	}
}

func (b *block) restrict(scores []float32, group int32) {
	s := b.session
	switch own := s.groupUnits[group]; {
	case len(own) == 0 || len(own) == s.Units:
	case b.scope == backend.OtherGroups:
		for _, unit := range own {
			scores[unit] = excluded
		}
	default:
		for unit, other := range s.UnitGroups {
			if other != group {
				scores[unit] = excluded
			}
		}
	}
}

// countUp fills a list with 0, 1, 2 and so on.
func countUp(list []int32) []int32 {
	for i := range list {
		list[i] = int32(i)
	}
	return list
}
