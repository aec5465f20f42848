package cpu

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
)

// knownWinners is the search that has already been made. Between two epochs a model asks for
// the winners of a batch of rows. On a small table, the session then finds them all, and the
// next pass has only to look them up.
type knownWinners struct {
	winners []int32
	// version is that of the prototypes which they are for.
	version int
}

func (*knownWinners) blockRows() int { return 1024 }

func (k *knownWinners) find(b *block) { copy(b.winners, k.winners[b.at:]) }

// repaysWholePass returns all the rows, if a batch is a fair part of them and another Accumulate is likely.
func (s *mapSession) repaysWholePass(p pass) (all backend.Chunk, ok bool) {
	const mostRowsPerBatched = 32
	if !s.searches.trainsPlainly || !p.plain() || s.Rows > mostRowsPerBatched*len(p.batch) {
		return all, false
	}
	// The usual way reports any error.
	all, err := s.Source.Chunk(0)
	return all, err == nil && all.Rows == s.Rows
}

func (s *mapSession) assignByWholePass(ctx context.Context, search backend.Search, all backend.Chunk) error {
	if err := s.learnWinners(ctx); err != nil {
		return err
	}
	// The work is cut evenly, so that no goroutine is woken for a few rows.
	tasks := max(1, len(search.Rows)*s.distanceValues()/(2*leastSharedValues))
	return parallel.Blocks(ctx, s.threads, len(search.Rows), 1+len(search.Rows)/tasks, func(worker, first, end int) {
		b := s.workerBlock(worker)
		b.listed = buffer.Resized(b.listed, end-first)
		for at, i := range search.Rows[first:end] {
			b.listed[at] = int32(i)
			search.Winners[first+at] = s.known.winners[i]
		}
		if search.Distances != nil {
			b.measure(search.Distances[first:end], all, 0, b.listed, search.Winners[first:])
		}
	})
}

// distanceValues is the work of one distance, as a number of values.
func (s *mapSession) distanceValues() int { return s.Columns + 64 }

func (s *mapSession) learnWinners(ctx context.Context) error {
	if s.known.version == s.version {
		return nil
	}
	s.known.winners = buffer.Resized(s.known.winners, s.Rows)
	note := func(b *block) { copy(s.known.winners[b.at:], b.winners) }
	err := s.scan(ctx, pass{keeps: true}, note, func(backend.Chunk) error { return nil })
	if err == nil {
		s.known.version = s.version
	}
	return err
}
