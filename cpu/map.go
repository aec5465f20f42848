package cpu

import (
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// gatherRows and gatherValues cap what is copied of a batch at a time.
	gatherRows, gatherValues = 4096, 1 << 22
	// mostChunkRows caps the rows whose moves wait to be applied.
	mostChunkRows = 1 << 17
	// leastSharedValues is the work that is worth waking another goroutine for.
	leastSharedValues = 1 << 15
)

type mapSession struct {
	backend.MapSpec
	threads int
	kernels *simd.Kernels

	// prototypesBefore is Update's copy, kept for its memory.
	prototypes, prototypesBefore []float32
	// version counts the changes to the prototypes.
	version    int
	groupUnits [][]int32
	searches   searches
	// blocks and blurrers are each worker's scratch space, made on first use.
	blocks   []*block
	blurrers []*blurrer
	gathered backend.Chunk
	known    knownWinners
	sums     *cellSums
}

// OpenMap implements backend.Backend. The session reads the rows from their
// source on every pass.
func (b *Backend) OpenMap(_ context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	s := &mapSession{
		MapSpec: spec, threads: b.threads, kernels: b.kernels, version: 1,
		prototypes: make([]float32, spec.Units*spec.Columns),
		groupUnits: make([][]int32, spec.Groups),
		searches:   searches{forced: b.forcedSearch},
		blocks:     make([]*block, b.threads),
		blurrers:   make([]*blurrer, b.threads),
	}
	for unit, group := range spec.UnitGroups {
		s.groupUnits[group] = append(s.groupUnits[group], int32(unit))
	}
	if spec.Sparse {
		return newSparseSession(s)
	}
	return s, nil
}

func (s *mapSession) SetPrototypes(prototypes []float32) error {
	if len(prototypes) != len(s.prototypes) {
		return fmt.Errorf("got %d values for %d x %d prototypes", len(prototypes), s.Units, s.Columns)
	}
	copy(s.prototypes, prototypes)
	s.version++
	return nil
}

func (s *mapSession) Prototypes(dst []float32) error {
	copy(dst, s.prototypes)
	return nil
}

func (s *mapSession) prototype(unit int) []float32 { return s.prototypes[unit*s.Columns:][:s.Columns] }

func (s *mapSession) Close() error { return nil }

func (s *mapSession) Assign(ctx context.Context, search backend.Search) error {
	p := pass{batch: search.Rows, scope: search.Scope, runnersUp: search.RunnersUp != nil}
	if all, ok := s.repaysWholePass(p); ok {
		return s.assignByWholePass(ctx, search, all)
	}
	return s.scan(ctx, p, func(b *block) {
		copy(search.Winners[b.at:], b.winners)
		if p.runnersUp {
			copy(search.RunnersUp[b.at:], b.runnersUp)
		}
		if search.Distances != nil {
			b.listed = countUp(buffer.Resized(b.listed, len(b.winners)))
			b.measure(search.Distances[b.at:][:len(b.winners)], b.chunk, b.first, b.listed, b.winners)
		}
	}, func(backend.Chunk) error { return nil })
}

// pass is one search through a batch of rows, or through all of them.
type pass struct {
	batch     []int
	scope     backend.Scope
	runnersUp bool
	// keeps lets a search cache winners and sketches by row, as more passes will follow.
	keeps bool
}

// plain reports whether the pass asks for each row's nearest unit, and no more.
func (p pass) plain() bool { return p.scope == backend.AllUnits && !p.runnersUp }

// scan finds the winners block by block, and hands each to visit while it is
// still in the cache. It calls finish at the end of each chunk.
func (s *mapSession) scan(ctx context.Context, p pass, visit func(*block), finish func(backend.Chunk) error) (err error) {
	defer func() {
		if err != nil {
			// Only some rows' bounds may have taken in the last drift.
			s.searches = searches{forced: s.searches.forced}
		}
	}()
	total := s.Rows
	next := s.Source.Chunk
	if p.batch != nil {
		total = len(p.batch)
		most := min(gatherRows, wholeTiles(1+gatherValues/s.Columns))
		next = func(first int) (backend.Chunk, error) { return s.gather(p.batch[first:min(total, first+most)]) }
	}
	chosen, err := s.searchFor(ctx, p, total)
	if err != nil {
		return err
	}
	if p.batch != nil && s.HostMemory == 0 {
		all, err := s.Source.Chunk(0)
		if err != nil {
			return err
		}
		if all.Rows == s.Rows {
			return s.scanScattered(ctx, p, chosen, all, visit)
		}
	}
	for done := 0; done < total; {
		chunk, err := next(done)
		if err != nil {
			return err
		}
		chunk.Rows = min(chunk.Rows, mostChunkRows)
		err = parallel.Blocks(ctx, s.threads, chunk.Rows, chosen.blockRows(), func(worker, first, end int) {
			b := s.block(worker, p, chunk, first, end, done+first)
			chosen.find(b)
			visit(b)
		})
		if err != nil {
			return err
		}
		if err := finish(chunk); err != nil {
			return err
		}
		done += chunk.Rows
	}
	return nil
}

// scanScattered is scan for a batch of rows that are all in one chunk. Each worker
// gathers a block of its own, which then stays in its cache.
func (s *mapSession) scanScattered(ctx context.Context, p pass, chosen search, all backend.Chunk, visit func(*block)) error {
	const mostGathered = 1 << 15
	size := min(chosen.blockRows(), max(simd.LineupRows, mostGathered/s.Columns&^(simd.LineupRows-1)))
	return parallel.Blocks(ctx, s.threads, len(p.batch), size, func(worker, first, end int) {
		gathered := s.resized(s.workerBlock(worker).gathered, end-first)
		for at, i := range p.batch[first:end] {
			s.copyRow(gathered, at, all, i)
		}
		b := s.block(worker, p, gathered, 0, end-first, first)
		b.gathered = gathered
		chosen.find(b)
		visit(b)
	})
}
