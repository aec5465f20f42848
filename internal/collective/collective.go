// Package collective passes Go values among the ranks of a job. A nil Ranks is
// one process on its own, which pays nothing.
package collective

import (
	"bytes"
	"context"
	"encoding/gob"
	"slices"

	"github.com/topolearn/topolearn/internal/exact"
)

// Ranks is dataset.Ranks, which this package comes before.
type Ranks interface {
	Rank() int
	Size() int
	Gather(ctx context.Context, own []byte) ([][]byte, error)
	Sum(ctx context.Context, own, blocks []int64) error
}

// IsFirst reports whether this is the process that reads and writes for all.
func IsFirst(ranks Ranks) bool { return ranks == nil || ranks.Rank() == 0 }

// envelope lets gob carry a nil or an empty value.
type envelope[T any] struct{ Value T }

// Gather returns every rank's value, in order of rank. Only exported fields
// travel, and this rank's entry is its own value, not a copy.
func Gather[T any](ctx context.Context, ranks Ranks, own T) ([]T, error) {
	if ranks == nil {
		return []T{own}, nil
	}
	var message bytes.Buffer
	if err := gob.NewEncoder(&message).Encode(&envelope[T]{own}); err != nil {
		return nil, err
	}
	messages := make([][]byte, ranks.Size())
	err := gatherInPieces(ctx, ranks, message.Bytes(), func(lengths []int) [][]byte {
		for rank, length := range lengths {
			if rank != ranks.Rank() {
				messages[rank] = make([]byte, length)
			}
		}
		return messages
	})
	if err != nil {
		return nil, err
	}
	all := make([]T, len(messages))
	for rank, message := range messages {
		opened := envelope[T]{own}
		if rank != ranks.Rank() {
			opened = envelope[T]{}
			if err := gob.NewDecoder(bytes.NewReader(message)).Decode(&opened); err != nil {
				return nil, err
			}
		}
		all[rank] = opened.Value
	}
	return all, nil
}

// Merge takes every other rank's value into this rank's. The result of merge
// must not depend on the order.
func Merge[T any](ctx context.Context, ranks Ranks, own T, merge func(other T)) error {
	if ranks == nil {
		return nil
	}
	all, err := Gather(ctx, ranks, own)
	for rank, other := range all {
		if rank != ranks.Rank() {
			merge(other)
		}
	}
	return err
}

// Concat returns every rank's values, in order of rank.
func Concat[T any](ctx context.Context, ranks Ranks, own []T) ([]T, error) {
	all, err := Gather(ctx, ranks, own)
	return slices.Concat(all...), err
}

// Any reports whether a condition holds on some rank.
func Any(ctx context.Context, ranks Ranks, holds bool) (bool, error) {
	all, err := Gather(ctx, ranks, holds)
	return slices.Contains(all, true), err
}

// Add replaces each value with its total over the ranks.
func Add[T int | uint64](ctx context.Context, ranks Ranks, values []T) error {
	return Merge(ctx, ranks, values, func(other []T) {
		for i, value := range other {
			values[i] += value
		}
	})
}

// AddSums replaces each sum with its total over the ranks.
func AddSums(ctx context.Context, ranks Ranks, sums []exact.Sum) error {
	return Merge(ctx, ranks, sums, func(other []exact.Sum) {
		for i := range other {
			sums[i].Merge(&other[i])
		}
	})
}
