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
	plainTileRows = 64
	unitLanes     = 16
)

type searchBuffers struct {
	biases       driver.Buffer[float32]
	largestNorm  driver.Buffer[float64]
	groupScopes  driver.Buffer[int32]
	crowdedCount driver.Buffer[int64]

	// These hold one launch's rows at a time.
	batch                                   driver.Buffer[int]
	candidates, crowded, winners, runnersUp driver.Buffer[int32]
	distances                               driver.Buffer[float64]
}

// free gives back what grows with a launch.
func (b *searchBuffers) free(q *driver.Queue) {
	b.batch.Free(q)
	b.candidates.Free(q)
	b.crowded.Free(q)
	b.winners.Free(q)
	b.runnersUp.Free(q)
	b.distances.Free(q)
}

func checkSearch(search backend.Search, allRows int) error {
	rows := allRows
	if search.Rows != nil {
		rows = len(search.Rows)
	}
	return cmp.Or(
		checkIndices("row", search.Rows, allRows),
		checkLength("Winners", len(search.Winners), rows),
		checkOptional("RunnersUp", search.RunnersUp, rows),
		checkOptional("Distances", search.Distances, rows),
	)
}

func (s *mapSession) Assign(ctx context.Context, search backend.Search) error {
	if err := checkSearch(search, s.rows); err != nil {
		return err
	}
	err := s.findWinners(ctx, search, func(l launch) {
		s.search.winners.Read(s.queue, search.Winners[l.first:l.end])
		s.search.runnersUp.Read(s.queue, optionalRange(search.RunnersUp, l.first, l.end))
		s.search.distances.Read(s.queue, optionalRange(search.Distances, l.first, l.end))
	})
	if err != nil {
		return err
	}
	// The caller indexes by these, and could not recover from a card's nonsense.
	return checkIndices("the card's winner", search.Winners, s.spec.Units)
}

// findWinners calls use while a launch's results are in s.search. If memory runs
// out it starts again, so use may meet a row twice.
func (s *mapSession) findWinners(ctx context.Context, search backend.Search, use func(launch)) error {
	if !s.hasPrototypes {
		return errNoPrototypes
	}
	if search.Scope < backend.AllUnits || search.Scope > backend.OtherGroups {
		return fmt.Errorf("gpu: unknown scope %d", search.Scope)
	}
	q := s.queue
	b := &s.search
	bound := exact.NewBound(s.spec.Columns)
	return withRoom(s.shrink, func() error {
		b.groupScopes.Set(q, s.groupScopes(search.Scope))
		b.biases.Resize(q, s.spec.Units)
		b.largestNorm.Fill(q, 1, 0)
		q.Launch("bias_prototypes", teamBlocks(s.spec.Units),
			&s.prototypes, s.spec.Units, s.spec.Columns, bound.Slack, &b.biases, &b.largestNorm)
		if s.screen != nil {
			s.screen.packPrototypes()
		}
		return s.eachLaunch(ctx, search.Rows, rowWork{func(l launch) { s.launchSearch(l, search, bound) }, use})
	})
}

// launchSearch narrows the candidates on tensor cores, then in float32 for the
// rows that are left, and lets the reference distance choose.
func (s *mapSession) launchSearch(l launch, search backend.Search, bound exact.Bound) {
	q := s.queue
	b := &s.search
	wantRunnersUp := search.RunnersUp != nil
	// An empty buffer is a null pointer, which tells a kernel to do without it.
	b.batch.Set(q, l.batch)
	b.runnersUp.Resize(q, len(optionalRange(search.RunnersUp, l.first, l.end)))
	b.distances.Resize(q, len(optionalRange(search.Distances, l.first, l.end)))
	b.candidates.Resize(q, l.rows()*unitLanes)
	b.winners.Resize(q, l.rows())
	if s.screen != nil {
		s.screen.run(l, wantRunnersUp)
	}
	problem := func(more ...any) []any {
		return append([]any{
			&l.onCard.cells, &s.offsets, s.spec.Columns, &b.batch, l.at, l.rows(),
			&s.prototypes, s.spec.Units, &l.onCard.groups, &s.unitGroups, &b.groupScopes,
		}, more...)
	}
	q.Launch("find_candidates", ceilDiv(l.rows(), plainTileRows),
		problem(&b.biases, &b.largestNorm, bound.Slack, bound.Floor, wantRunnersUp, &b.candidates, &b.crowded, &b.crowdedCount)...)
	q.Launch("choose_winners", teamBlocks(l.rows()), problem(&b.candidates, &b.winners, &b.runnersUp, &b.distances)...)
}

// groupScopes returns the scope of each group of rows: all units where the one
// asked for would hold none. It is nil if every row may choose from all.
func (s *mapSession) groupScopes(scope backend.Scope) []int32 {
	if scope == backend.AllUnits {
		return nil
	}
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
