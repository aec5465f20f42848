package cpu

import (
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/simd"
)

// blockValues is the rows and scores, in float32 values, that a worker holds
// at a time: with a panel of prototypes they fit a second-level cache.
const blockValues = 96 << 10

// excluded is the score of a unit that a row may not choose.
var excluded = float32(math.Inf(1))

func (s *mapSession) blockRows() int {
	tiles := blockValues / (s.Columns + s.panels.Stride) / simd.TileRows
	return max(1, min(tiles, 32)) * simd.TileRows
}

// searcher scores a block of rows in float32. The scores only narrow the
// candidates; where more than one is left, the reference distance decides.
type searcher struct {
	session      *mapSession
	block        []float32
	copied       []float32
	scores       []float32
	current      scoredRow
	scoresUseful bool
}

func (s *mapSession) newSearcher() *searcher {
	return &searcher{
		session: s,
		copied:  make([]float32, s.blockRows()*s.Columns),
		scores:  make([]float32, s.blockRows()*s.panels.Stride),
		current: scoredRow{session: s},
	}
}

func (w *searcher) score(chunk backend.Chunk, first, end int) {
	s, count := w.session, end-first
	// Rows past the end of a last tile are stale, and their scores unread.
	w.block = w.copied[:(count+simd.TileRows-1)/simd.TileRows*simd.TileRows*s.Columns]
	switch {
	case s.ByteOffsets != nil:
		for i := range count {
			s.kernels.Widen(w.block[i*s.Columns:][:s.Columns], chunk.Bytes[(first+i)*s.Columns:][:s.Columns], s.ByteOffsets)
		}
	case count%simd.TileRows == 0:
		w.block = chunk.Floats[first*s.Columns : end*s.Columns]
	default:
		copy(w.block, chunk.Floats[first*s.Columns:end*s.Columns])
	}
	if w.scoresUseful = s.Units > 1; w.scoresUseful {
		s.panels.Score(w.scores, w.block)
	}
}

// row returns row i of the chunk, which is the given row of the scored block.
func (w *searcher) row(chunk backend.Chunk, i, inBlock int, scope backend.Scope) *scoredRow {
	s, r := w.session, &w.current
	r.values = w.block[inBlock*s.Columns:][:s.Columns]
	r.scores = w.scores[inBlock*s.panels.Stride:][:s.panels.Stride]
	r.group = groupOf(chunk, i)
	if r.bounded = w.scoresUseful; r.bounded {
		r.norm = float64(s.kernels.Norm(r.values))
		r.bounded = s.panels.Bound.Holds(r.norm, s.panels.LargestNorm)
	}
	if !r.bounded {
		// Equal scores make every unit a candidate.
		clear(r.scores[:s.Units])
		for padding := s.Units; padding < len(r.scores); padding++ {
			r.scores[padding] = excluded
		}
	}
	if scope != backend.AllUnits {
		r.restrict(scope)
	}
	return r
}

// scoredRow is one row with its score for each unit.
type scoredRow struct {
	session *mapSession
	values  []float32
	scores  []float32
	group   int32
	norm    float64
	// bounded is false if the row needs the full search.
	bounded    bool
	candidates []int32
}

func (r *scoredRow) restrict(scope backend.Scope) {
	s, own := r.session, scope == backend.OwnGroup
	if inGroup := s.unitsInGroup[r.group]; own && inGroup == 0 || !own && inGroup == s.Units {
		return
	}
	for unit, group := range s.UnitGroups {
		if (group == r.group) != own {
			r.scores[unit] = excluded
		}
	}
}

// takeWinner returns the nearest unit and strikes it out, so that a second
// call gives the runner-up. It returns -1 when no unit is left.
func (r *scoredRow) takeWinner() int32 {
	s := r.session
	threshold := s.panels.Lowest(r.scores)
	if threshold == excluded {
		return -1
	}
	if r.bounded {
		threshold = s.panels.Bound.Threshold(threshold, r.norm, s.panels.LargestNorm)
	}
	r.candidates = s.panels.Below(r.candidates, r.scores, threshold)
	winner := r.candidates[0]
	if len(r.candidates) > 1 {
		least := math.Inf(1)
		for _, unit := range r.candidates {
			if distance := s.kernels.Distance(r.values, s.prototype(int(unit))); distance < least {
				winner, least = unit, distance
			}
		}
	}
	r.scores[winner] = excluded
	return winner
}
