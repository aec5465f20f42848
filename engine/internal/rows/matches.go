package rows

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
)

// matchesPerTask is enough to repay a goroutine and a total of its own.
const matchesPerTask = 1 << 14

// cardRangeRows fill a card, and their results stay in the host's caches.
const cardRangeRows = 1 << 18

// Match is a row with its winner. Its fields travel between ranks.
type Match struct {
	// Index counts within the share of the rank that has the row.
	Index int
	// Class is -1 for an unlabelled row, and RunnerUp where there is none or none was asked for.
	Class, Winner, RunnerUp int32
	// Count is what the row counts for, by the set's [Counting].
	Count int32
	// Squared is the backend's distance to the winner.
	Squared float64
}

// Fold finds the winners of this rank's rows, and totals them. Each goroutine starts a total
// and adds some rows to it in order, so the merged result must not depend on which.
func Fold[Total any](ctx context.Context, s *Session, runnersUp bool, start func() *Total, merge func(into, other *Total), add func(*Total, Match)) (*Total, error) {
	unlabelled := int32(len(s.set.Data.Classes()))
	totals := make([]*Total, s.set.Threads)
	totals[0] = start()
	err := s.eachSearch(func(r rowRange) error {
		found, err := s.searchRange(ctx, r.first, r.rows, runnersUp)
		if err != nil {
			return err
		}
		return parallel.Blocks(ctx, len(totals), r.rows, matchesPerTask, func(worker, from, to int) {
			if totals[worker] == nil {
				totals[worker] = start()
			}
			for at := from; at < to; at++ {
				// A Match that is filled in field by field and then copied stalls the processor.
				class, runnerUp := int32(-1), int32(-1)
				if len(r.classes) > 0 && r.classes[at] != unlabelled {
					class = r.classes[at]
				}
				count := int32(1)
				if len(r.counts) > 0 {
					count = r.counts[at]
				}
				if runnersUp {
					runnerUp = found.RunnersUp[at]
				}
				add(totals[worker], Match{Index: r.first + at, Count: count, Class: class, Winner: found.Winners[at], RunnerUp: runnerUp, Squared: found.Distances[at]})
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

// eachSearch goes through the ranges of rows that are searched at a time. The CPU gains
// from having them all. On a card that would only cost the host fresh pages for the results.
func (s *Session) eachSearch(visit func(rowRange) error) error {
	if _, onCard := s.MapSession.(backend.EpochRunner); !onCard {
		return s.set.eachRange(visit)
	}
	return s.set.eachRange(func(r rowRange) (err error) {
		for at := 0; at < r.rows && err == nil; at += cardRangeRows {
			err = visit(rowRange{r.first + at, min(cardRangeRows, r.rows-at), r.classes[min(at, len(r.classes)):], r.counts[min(at, len(r.counts)):]})
		}
		return err
	})
}

// searchRange returns results that last until its next call, which uses their memory again.
func (s *Session) searchRange(ctx context.Context, first, rows int, runnersUp bool) (backend.Search, error) {
	room := &s.rangeRoom
	if len(room.Winners) < rows {
		*room = NewSearch(rows)
	}
	found := backend.Search{Winners: room.Winners[:rows], Distances: room.Distances[:rows]}
	if runnersUp {
		room.RunnersUp = buffer.Resized(room.RunnersUp, rows)
		found.RunnersUp = room.RunnersUp
	}
	if rows < s.set.share.Len() {
		room.Rows = buffer.Resized(room.Rows, rows)
		found.Rows = room.Rows
		for at := range found.Rows {
			found.Rows[at] = first + at
		}
	}
	return found, s.Assign(ctx, found)
}
