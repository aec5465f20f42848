package rows

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/parallel"
)

// matchesPerTask is enough to repay a goroutine and a total of its own.
const matchesPerTask = 1 << 14

// Match is a row with its winner. Its fields travel between ranks.
type Match struct {
	// Index counts within the share of the rank that has the row.
	Index int
	// Class is -1 for an unlabelled row, and RunnerUp where there is none or none was asked for.
	Class, Winner, RunnerUp int32
	// Squared is the backend's distance to the winner.
	Squared float64
}

// Fold finds the winners of this rank's rows, and totals them. Each goroutine starts a total
// and adds some rows to it in order, so the merged result must not depend on which.
func Fold[Total any](ctx context.Context, s *Session, runnersUp bool, start func() *Total, merge func(into, other *Total), add func(*Total, Match)) (*Total, error) {
	unlabelled := int32(len(s.set.Data.Classes()))
	totals := make([]*Total, s.set.Threads)
	totals[0] = start()
	err := s.set.eachRange(func(first, rows int, classes []int32) error {
		found, err := s.searchRange(ctx, first, rows, runnersUp)
		if err != nil {
			return err
		}
		return parallel.Blocks(ctx, len(totals), rows, matchesPerTask, func(worker, from, to int) {
			if totals[worker] == nil {
				totals[worker] = start()
			}
			for at := from; at < to; at++ {
				match := Match{Index: first + at, Class: -1, Winner: found.Winners[at], RunnerUp: -1, Squared: found.Distances[at]}
				if classes != nil && classes[at] != unlabelled {
					match.Class = classes[at]
				}
				if runnersUp {
					match.RunnerUp = found.RunnersUp[at]
				}
				add(totals[worker], match)
			}
		})
	})
	for _, other := range totals[1:] {
		if other != nil {
			merge(totals[0], other)
		}
	}
	return totals[0], err
}

func (s *Session) searchRange(ctx context.Context, first, rows int, runnersUp bool) (backend.Search, error) {
	found := NewSearch(rows)
	if runnersUp {
		found.RunnersUp = make([]int32, rows)
	}
	if rows < s.set.share.Len() {
		found.Rows = make([]int, rows)
		for at := range found.Rows {
			found.Rows[at] = first + at
		}
	}
	return found, s.Assign(ctx, found)
}
