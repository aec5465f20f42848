package stm

import (
	"cmp"
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/collective"
)

// candidate is a row's number, and the key that ranks it.
type candidate struct {
	Key    uint64
	Number int
}

// shortlist keeps the rows of least key, the lowest in a tie, from any number
// that are offered in order.
type shortlist struct {
	size int
	kept []candidate
	// full says that kept starts with size rows in order.
	full bool
}

func (s *shortlist) wants(key uint64) bool { return !s.full || key < s.kept[s.size-1].Key }

func (s *shortlist) add(key uint64, number int) {
	s.kept = append(s.kept, candidate{key, number})
	if len(s.kept) == 2*s.size {
		s.trim()
	}
}

func (s *shortlist) trim() {
	slices.SortFunc(s.kept, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.Key, b.Key), a.Number-b.Number) })
	s.kept, s.full = s.kept[:min(s.size, len(s.kept))], len(s.kept) >= s.size
}

// settle leaves the list with the best rows of all the ranks, in order.
func (s *shortlist) settle(ctx context.Context, ranks dataset.Ranks) (err error) {
	s.trim()
	s.kept, err = collective.Concat(ctx, ranks, s.kept)
	s.trim()
	return err
}

func (s *shortlist) numbers() []int {
	numbers := make([]int, len(s.kept))
	for at, c := range s.kept {
		numbers[at] = c.Number
	}
	return numbers
}
