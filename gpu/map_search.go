//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
	"github.com/topolearn/topolearn/internal/exact"
)

// Shapes that the kernels fix.
const (
	tileRows    = 64
	unitLanes   = 16
	teamThreads = 8
)

// searchBuffers hold one launch's rows at a time.
type searchBuffers struct {
	biases      driver.Buffer[float32]
	largestNorm driver.Buffer[float64]
	groupScopes driver.Buffer[int32]

	batch                          driver.Buffer[int]
	candidates, winners, runnersUp driver.Buffer[int32]
	distances                      driver.Buffer[float64]
}

func (s *mapSession) Assign(ctx context.Context, search backend.Search) error {
	rows := s.spec.Rows
	if search.Rows != nil {
		rows = len(search.Rows)
	}
	if err := cmp.Or(
		checkIndices("row", search.Rows, s.spec.Rows),
		checkLength("Winners", len(search.Winners), rows),
		checkOptional("RunnersUp", search.RunnersUp, rows),
		checkOptional("Distances", search.Distances, rows),
	); err != nil {
		return err
	}
	return s.findWinners(ctx, search, rows, func(first, end int) {
		s.search.winners.Read(s.queue, search.Winners[first:end])
		s.search.runnersUp.Read(s.queue, part(search.RunnersUp, first, end))
		s.search.distances.Read(s.queue, part(search.Distances, first, end))
	})
}

// part cuts a slice that may have been left out.
func part[T any](values []T, first, end int) []T {
	if values == nil {
		return nil
	}
	return values[first:end]
}

// findWinners searches a launch of rows at a time, and calls use while the
// results of rows first to end are in s.search.
func (s *mapSession) findWinners(ctx context.Context, search backend.Search, rows int, use func(first, end int)) error {
	if !s.hasPrototypes {
		return errNoPrototypes
	}
	if search.Scope < backend.AllUnits || search.Scope > backend.OtherGroups {
		return fmt.Errorf("gpu: unknown scope %d", search.Scope)
	}
	q, b := s.queue, &s.search
	units, columns, bound := s.spec.Units, s.spec.Columns, exact.NewBound(s.spec.Columns)
	b.groupScopes.Set(q, s.groupScopes(search.Scope))
	b.biases.Resize(q, units)
	b.largestNorm.Fill(q, 1, 0)
	q.Launch("bias_prototypes", driver.Blocks(units*teamThreads),
		&s.prototypes, units, columns, bound.Slack, &b.biases, &b.largestNorm)

	return inLaunches(ctx, q, rows, func(first, end int) {
		count := end - first
		// An empty buffer is a null pointer, which tells a kernel to do without it.
		b.batch.Set(q, part(search.Rows, first, end))
		b.runnersUp.Resize(q, len(part(search.RunnersUp, first, end)))
		b.distances.Resize(q, len(part(search.Distances, first, end)))
		b.candidates.Resize(q, count*unitLanes)
		b.winners.Resize(q, count)
		problem := func(more ...any) []any {
			return append([]any{
				s.cells(), &s.offsets, columns, &b.batch, first, count,
				&s.prototypes, units, &s.rowGroups, &s.unitGroups, &b.groupScopes,
			}, more...)
		}
		q.Launch("find_candidates", (count+tileRows-1)/tileRows,
			problem(&b.biases, &b.largestNorm, bound.Slack, bound.Floor, search.RunnersUp != nil, &b.candidates)...)
		q.Launch("choose_winners", driver.Blocks(count*teamThreads),
			problem(&b.candidates, &b.winners, &b.runnersUp, &b.distances)...)
		use(first, end)
	})
}

// groupScopes returns the scope of each group of rows: all units where the one
// asked for would hold none.
func (s *mapSession) groupScopes(scope backend.Scope) []int32 {
	members := map[int32]int{}
	for _, group := range s.spec.UnitGroups {
		members[group]++
	}
	scopes := make([]int32, s.spec.Groups)
	for group := range scopes {
		inScope := members[int32(group)]
		if scope == backend.OtherGroups {
			inScope = len(s.spec.UnitGroups) - inScope
		}
		if inScope > 0 {
			scopes[group] = int32(scope)
		}
	}
	return scopes
}
