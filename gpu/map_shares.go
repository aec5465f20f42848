//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/backend"
)

// sharedMap is a map whose rows are shared among cards, in order. The cards'
// integer sums are added on the host, and the first card makes the update.
type sharedMap struct {
	shares []*mapSession
	merged cellTable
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
	moved := make([]int, len(m.shares))
	err = m.each(func(i int, s *mapSession) (err error) {
		moved[i], err = s.Accumulate(ctx, scope)
		return err
	})
	for _, rows := range moved {
		total += rows
	}
	return total, err
}

func (m *sharedMap) Sums() (merged backend.Sums, err error) {
	byCard := make([]backend.Sums, len(m.shares))
	err = m.each(func(i int, s *mapSession) (err error) {
		byCard[i], err = s.Sums()
		return err
	})
	if err != nil {
		return merged, err
	}
	for _, sums := range byCard {
		merged.Cells = append(merged.Cells, sums.Cells...)
	}
	slices.Sort(merged.Cells)
	merged.Cells = slices.Compact(merged.Cells)
	width := m.shares[0].cellWidth()
	merged.Counts, merged.Totals = make([]int64, len(merged.Cells)), make([]int64, len(merged.Cells)*width)
	for _, sums := range byCard {
		for from, cell := range sums.Cells {
			to, _ := slices.BinarySearch(merged.Cells, cell)
			merged.Counts[to] += sums.Counts[from]
			for j, total := range sums.Totals[from*width:][:width] {
				merged.Totals[to*width+j] += total
			}
		}
	}
	return merged, nil
}

func (m *sharedMap) Update(ctx context.Context, operator backend.Operator) (step backend.Step, err error) {
	first := m.shares[0]
	sums, err := m.Sums()
	if err != nil {
		return step, err
	}
	if err := first.setTable(&m.merged, sums); err != nil {
		return step, err
	}
	if step, err = first.updateFrom(ctx, &m.merged, operator); err != nil {
		return step, err
	}
	prototypes := make([]float32, first.prototypes.Len())
	if err := first.Prototypes(prototypes); err != nil {
		return step, err
	}
	return step, m.SetPrototypes(prototypes)
}

func (m *sharedMap) Close() error {
	return m.each(func(_ int, s *mapSession) error { return s.Close() })
}
