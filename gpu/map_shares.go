//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"sync"

	"github.com/topolearn/topolearn/engine/backend"
)

// sharedMap is a map whose rows are shared among cards, in order. The first card
// keeps the sums of all the rows, and makes the update. Each of the others sums
// only what an epoch changes, and hands that over.
type sharedMap struct {
	shares []*mapSession
}

// each works on every card at once, and returns the first one's failure.
func (m *sharedMap) each(work func(i int, s *mapSession) error) error {
	failures := make([]error, len(m.shares))
	var cards sync.WaitGroup
	for i, s := range m.shares {
		cards.Go(func() { failures[i] = work(i, s) })
	}
	cards.Wait()
	return cmp.Or(failures...)
}

func (m *sharedMap) SetPrototypes(prototypes []float32) error {
	return m.each(func(_ int, s *mapSession) error { return s.SetPrototypes(prototypes) })
}

func (m *sharedMap) Prototypes(dst []float32) error { return m.shares[0].Prototypes(dst) }

func (m *sharedMap) Assign(ctx context.Context, search backend.Search) error {
	if err := checkSearch(search, m.shares[0].spec.Rows); err != nil {
		return err
	}
	return m.each(func(_ int, s *mapSession) error {
		if search.Rows != nil {
			return s.assignOwnRows(ctx, search)
		}
		first, end := s.firstRow, s.firstRow+s.rows
		return s.Assign(ctx, backend.Search{
			Scope: search.Scope, Winners: search.Winners[first:end],
			RunnersUp: optionalRange(search.RunnersUp, first, end), Distances: optionalRange(search.Distances, first, end),
		})
	})
}

// assignOwnRows answers for those rows of a batch that are on this card.
func (s *mapSession) assignOwnRows(ctx context.Context, search backend.Search) error {
	var indices, rows []int
	for index, row := range search.Rows {
		if row >= s.firstRow && row < s.firstRow+s.rows {
			indices, rows = append(indices, index), append(rows, row-s.firstRow)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	own := backend.Search{
		Rows: rows, Scope: search.Scope, Winners: make([]int32, len(rows)),
		RunnersUp: like(search.RunnersUp, len(rows)), Distances: like(search.Distances, len(rows)),
	}
	err := s.Assign(ctx, own)
	scatter(search.Winners, own.Winners, indices)
	scatter(search.RunnersUp, own.RunnersUp, indices)
	scatter(search.Distances, own.Distances, indices)
	return err
}

// like makes room for a result, if it is wanted.
func like[T any](wanted []T, length int) []T {
	if wanted == nil {
		return nil
	}
	return make([]T, length)
}

func scatter[T any](dst, values []T, indices []int) {
	for i, value := range values {
		dst[indices[i]] = value
	}
}

func (m *sharedMap) Accumulate(ctx context.Context, scope backend.Scope) (total int, err error) {
	first := m.shares[0]
	moved := make([]int, len(m.shares))
	changes := make([]sumChanges, len(m.shares))
	err = m.each(func(i int, s *mapSession) (err error) {
		moved[i], err = s.Accumulate(ctx, scope)
		if err == nil && s != first {
			changes[i], err = s.takeChanges()
		}
		return err
	})
	for i := range m.shares {
		total += moved[i]
		if err == nil {
			err = first.addChanges(changes[i])
		}
	}
	if err != nil {
		// A change may have been lost, so every card starts afresh.
		for _, s := range m.shares {
			s.sums.complete = false
		}
	}
	return total, err
}

func (m *sharedMap) Sums() (backend.Sums, error) { return m.shares[0].Sums() }

func (m *sharedMap) Update(ctx context.Context, operator backend.Operator) (backend.Step, error) {
	first := m.shares[0]
	step, err := first.Update(ctx, operator)
	if err != nil {
		return step, err
	}
	prototypes := make([]float32, first.prototypes.Len())
	if err := first.Prototypes(prototypes); err != nil {
		return step, err
	}
	others := sharedMap{m.shares[1:]}
	return step, others.SetPrototypes(prototypes)
}

func (m *sharedMap) Close() error {
	return m.each(func(_ int, s *mapSession) error { return s.Close() })
}
