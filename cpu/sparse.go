package cpu

import (
	"context"
	"fmt"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// A block of sparse rows is large, so that it repays bringing each panel into the cache.
const leastSparseBlock, mostSparseBlock = 64, 4096

// sparseSession is a map's session on sparse rows. It has its own search and sums,
// and leaves the prototypes and the batch step to a dense session that reads no rows.
type sparseSession struct {
	dense  *mapSession
	panels *simd.SparsePanels
	// laidOut is the version of the prototypes that the panels hold.
	laidOut int
	// sums is nil until the first Accumulate.
	sums *sparseSums
}

func newSparseSession(dense *mapSession) (backend.MapSession, error) {
	if dense.Measure != (backend.Measure{}) {
		return nil, fmt.Errorf("sparse rows with gaps or Manhattan distance are %w", backend.ErrUnsupported)
	}
	return &sparseSession{dense: dense, panels: dense.kernels.NewSparsePanels(dense.Units, dense.Columns)}, nil
}

func (s *sparseSession) SetPrototypes(prototypes []float32) error {
	return s.dense.SetPrototypes(prototypes)
}

func (s *sparseSession) Prototypes(dst []float32) error { return s.dense.Prototypes(dst) }

func (s *sparseSession) Close() error { return nil }

func (s *sparseSession) Update(ctx context.Context, operator backend.Operator) (backend.Step, error) {
	return s.dense.update(ctx, operator, s.occupiedCells())
}

func (s *sparseSession) Assign(ctx context.Context, search backend.Search) error {
	return s.eachChunk(search.Rows, func(chunk backend.Chunk, first int) error {
		return s.search(ctx, chunk, search.Scope, func(i int, found *bestTwo) {
			search.Winners[first+i] = found.winner
			if search.RunnersUp != nil {
				search.RunnersUp[first+i] = found.runnerUp
			}
			if search.Distances != nil {
				search.Distances[first+i] = found.least
			}
		})
	})
}

// eachChunk goes through a batch of rows or, if that is nil, all of them.
func (s *sparseSession) eachChunk(batch []int, visit func(chunk backend.Chunk, first int) error) (err error) {
	total := s.dense.Rows
	if batch != nil {
		total = len(batch)
	}
	var chunk backend.Chunk
	for first := 0; first < total && err == nil; first += chunk.Rows {
		if batch == nil {
			chunk, err = s.dense.Source.Chunk(first)
		} else {
			chunk, err = s.gather(chunk, batch[first:])
		}
		if err == nil {
			chunk.Rows = min(chunk.Rows, mostChunkRows)
			err = visit(chunk, first)
		}
	}
	return err
}

// gather copies the first rows of a batch, into the memory of an earlier result.
func (s *sparseSession) gather(spare backend.Chunk, batch []int) (backend.Chunk, error) {
	const mostValues = 1 << 19
	gathered := backend.Chunk{Sparse: spare.Sparse.Emptied(), Groups: spare.Groups[:0]}
	for ; gathered.Rows < min(len(batch), mostChunkRows) && len(gathered.Sparse.Values) < mostValues; gathered.Rows++ {
		chunk, err := s.dense.Source.Chunk(batch[gathered.Rows])
		if err != nil {
			return gathered, err
		}
		gathered.Sparse.Append(chunk.Sparse.Row(0))
		gathered.Groups = append(gathered.Groups, groupOf(chunk, 0))
	}
	return gathered, nil
}

// search measures every row of a chunk against every unit. Several goroutines call found.
func (s *sparseSession) search(ctx context.Context, chunk backend.Chunk, scope backend.Scope, found func(i int, best *bestTwo)) error {
	d := s.dense
	if s.laidOut != d.version {
		if err := s.panels.Fill(ctx, d.threads, d.prototypes); err != nil {
			return err
		}
		s.laidOut = d.version
	}
	size := min(mostSparseBlock, max(leastSparseBlock, 1+chunk.Rows/(4*d.threads)))
	return parallel.Blocks(ctx, d.threads, chunk.Rows, size, func(_, first, end int) {
		best := make([]bestTwo, end-first)
		for i := range best {
			best[i] = bestTwo{winner: -1, runnerUp: -1, least: math.Inf(1), second: math.Inf(1)}
		}
		s.panels.Measure(chunk.Sparse.Between(first, end), func(i, firstUnit int, squared []float64) {
			if scope != backend.AllUnits {
				s.ruleOut(squared, firstUnit, groupOf(chunk, first+i), scope)
			}
			best[i].enter(firstUnit, squared)
		})
		for i := range best {
			found(first+i, &best[i])
		}
	})
}

// ruleOut puts the units outside a row's scope infinitely far, unless the scope has none.
func (s *sparseSession) ruleOut(squared []float64, firstUnit int, group int32, scope backend.Scope) {
	d := s.dense
	wantsOwn := scope == backend.OwnGroup
	own := len(d.groupUnits[group])
	if d.UnitGroups == nil || wantsOwn && own == 0 || !wantsOwn && own == d.Units {
		return
	}
	for at := range squared {
		if (d.UnitGroups[firstUnit+at] == group) != wantsOwn {
			squared[at] = math.Inf(1)
		}
	}
}

// bestTwo is a row's nearest units so far, and their squared distances.
type bestTwo struct {
	winner, runnerUp int32
	least, second    float64
}

// enter takes units in ascending order, so that the lowest wins a tie.
func (b *bestTwo) enter(firstUnit int, squared []float64) {
	for at, distance := range squared {
		switch {
		case distance >= b.second:
		case distance < b.least:
			b.runnerUp, b.second = b.winner, b.least
			b.winner, b.least = int32(firstUnit+at), distance
		default:
			b.runnerUp, b.second = int32(firstUnit+at), distance
		}
	}
}
