package cpu

import (
	"context"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// gatherRows caps the rows of a batch that are copied side by side at a time.
const gatherRows = 4096

type mapSession struct {
	backend.MapSpec
	threads int
	kernels *simd.Kernels

	prototypes []float32
	panels     *simd.Panels
	// packed is false while the panels lag behind the prototypes.
	packed       bool
	unitsInGroup []int
	// searchers and blurrers are each worker's scratch space, made on first use.
	searchers []*searcher
	blurrers  []*blurrer
	gathered  backend.Chunk
	sums      *cellSums
}

// OpenMap implements backend.Backend. The session reads the rows from their
// source on every pass and keeps no copy.
func (b *Backend) OpenMap(_ context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	s := &mapSession{
		MapSpec: spec, threads: b.threads, kernels: b.kernels,
		prototypes:   make([]float32, spec.Units*spec.Columns),
		panels:       b.kernels.NewPanels(spec.Units, spec.Columns),
		unitsInGroup: make([]int, spec.Groups),
		searchers:    make([]*searcher, b.threads),
		blurrers:     make([]*blurrer, b.threads),
	}
	for _, group := range spec.UnitGroups {
		s.unitsInGroup[group]++
	}
	return s, nil
}

func (s *mapSession) SetPrototypes(prototypes []float32) error {
	if len(prototypes) != len(s.prototypes) {
		return fmt.Errorf("got %d values for %d x %d prototypes", len(prototypes), s.Units, s.Columns)
	}
	copy(s.prototypes, prototypes)
	s.packed = false
	return nil
}

func (s *mapSession) Prototypes(dst []float32) error {
	copy(dst, s.prototypes)
	return nil
}

func (s *mapSession) prototype(unit int) []float32 { return s.prototypes[unit*s.Columns:][:s.Columns] }

func (s *mapSession) Close() error { return nil }

func (s *mapSession) Assign(ctx context.Context, search backend.Search) error {
	return s.scan(ctx, search.Rows, search.Scope, func(at int, row *scoredRow) {
		winner := row.takeWinner()
		search.Winners[at] = winner
		if search.Distances != nil {
			search.Distances[at] = s.kernels.Distance(row.values, s.prototype(int(winner)))
		}
		if search.RunnersUp != nil {
			search.RunnersUp[at] = row.takeWinner()
		}
	})
}

// scan scores the rows of a batch, or all rows, and hands each to visit while
// it is still in the cache. at is the row's place in the batch.
func (s *mapSession) scan(ctx context.Context, batch []int, scope backend.Scope, visit func(at int, row *scoredRow)) error {
	if !s.packed {
		s.panels.Pack(s.prototypes)
		s.packed = true
	}
	total, next := s.Rows, s.Source.Chunk
	if batch != nil {
		total = len(batch)
		next = func(first int) (backend.Chunk, error) { return s.gather(batch[first:min(total, first+gatherRows)]) }
	}
	for done := 0; done < total; {
		chunk, err := next(done)
		if err != nil {
			return err
		}
		err = parallel.Blocks(ctx, s.threads, chunk.Rows, s.blockRows(), func(worker, first, end int) {
			if s.searchers[worker] == nil {
				s.searchers[worker] = s.newSearcher()
			}
			searcher := s.searchers[worker]
			searcher.score(chunk, first, end)
			for i := first; i < end; i++ {
				visit(done+i, searcher.row(chunk, i, i-first, scope))
			}
		})
		if err != nil {
			return err
		}
		done += chunk.Rows
	}
	return nil
}

func (s *mapSession) gather(rows []int) (backend.Chunk, error) {
	g := &s.gathered
	g.Rows, g.Floats, g.Bytes = len(rows), g.Floats[:0], g.Bytes[:0]
	g.Groups = slices.Grow(g.Groups[:0], len(rows))[:len(rows)]
	for at, i := range rows {
		chunk, err := s.Source.Chunk(i)
		if err != nil {
			return backend.Chunk{}, err
		}
		if s.ByteOffsets != nil {
			g.Bytes = append(g.Bytes, chunk.Bytes[:s.Columns]...)
		} else {
			g.Floats = append(g.Floats, chunk.Floats[:s.Columns]...)
		}
		g.Groups[at] = groupOf(chunk, 0)
	}
	return *g, nil
}

func groupOf(chunk backend.Chunk, i int) int32 {
	if len(chunk.Groups) == 0 {
		return 0
	}
	return chunk.Groups[i]
}
