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
	plainTile = 64
	unitLanes = 16
	// A tile of rows is split over the units into mostParts at most, and each
	// part leaves findingBytes for each lane of a row.
	mostParts, findingBytes = 16, 16
)

// splitBlocks is how many blocks a plain search of few rows is spread over. It
// about fills the largest cards.
const splitBlocks = 256

type searchBuffers struct {
	biases       driver.Buffer[float32]
	largestNorm  driver.Buffer[float64]
	groupScopes  driver.Buffer[int32]
	crowdedCount driver.Buffer[int64]

	// These hold one launch's rows at a time.
	batch                                   driver.Buffer[int]
	candidates, crowded, winners, runnersUp driver.Buffer[int32]
	distances                               driver.Buffer[float64]
	findings                                driver.Buffer[uint8]
}

// free gives back what grows with a launch.
func (b *searchBuffers) free(q *driver.Queue) {
	b.batch.Free(q)
	b.candidates.Free(q)
	b.crowded.Free(q)
	b.winners.Free(q)
	b.runnersUp.Free(q)
	b.distances.Free(q)
	b.findings.Free(q)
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
	if err := s.findWinners(ctx, search, func(l launch) { s.readResults(l, search) }); err != nil {
		return err
	}
	return s.checkWinners(search)
}

func (s *mapSession) readResults(l launch, search backend.Search) {
	s.search.winners.Read(s.queue, search.Winners[l.first:l.end])
	s.search.runnersUp.Read(s.queue, optionalRange(search.RunnersUp, l.first, l.end))
	s.search.distances.Read(s.queue, optionalRange(search.Distances, l.first, l.end))
}

// checkWinners protects the caller, which indexes by them and could not recover from a card's nonsense.
func (s *mapSession) checkWinners(search backend.Search) error {
	return checkIndices("the card's winner", search.Winners, s.spec.Units)
}

func (s *mapSession) checkReady(scope backend.Scope) error {
	if !s.hasPrototypes {
		return errNoPrototypes
	}
	if scope < backend.AllUnits || scope > backend.OtherGroups {
		return fmt.Errorf("gpu: unknown scope %d", scope)
	}
	return nil
}

// findWinners calls use while a launch's results are in s.search. If memory runs
// out it starts again, so use may meet a row twice.
func (s *mapSession) findWinners(ctx context.Context, search backend.Search, use func(launch)) error {
	if err := s.checkReady(search.Scope); err != nil {
		return err
	}
	return withRoom(s.shrink, func() error {
		s.prepareSearch(search.Scope)
		return s.eachLaunch(ctx, search.Rows, rowWork{func(l launch) { s.launchSearch(l, search) }, use})
	})
}

// prepareSearch lays out the prototypes as they now are.
func (s *mapSession) prepareSearch(scope backend.Scope) {
	q := s.queue
	b := &s.search
	b.groupScopes.Set(q, s.groupScopes(scope))
	b.biases.Resize(q, s.spec.Units)
	b.largestNorm.Fill(q, 1, 0)
	q.Launch("bias_prototypes", teamBlocks(s.spec.Units),
		&s.prototypes, s.spec.Units, s.spec.Columns, exact.NewBound(s.spec.Columns).Slack, &b.biases, &b.largestNorm)
	if s.screen != nil {
		s.screen.packPrototypes()
	}
}

// launchSearch narrows the candidates on tensor cores, then in float32 for the
// rows that are left, and lets the reference distance choose.
func (s *mapSession) launchSearch(l launch, search backend.Search) {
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
	s.findCandidates(l, wantRunnersUp)
	q.Launch("choose_winners", teamBlocks(l.rows()), s.problem(l, &b.candidates, &b.winners, &b.runnersUp, &b.distances)...)
}

// problem returns the arguments that a search's kernels start with, and then more.
func (s *mapSession) problem(l launch, more ...any) []any {
	return append([]any{
		&l.onCard.cells, &s.offsets, s.spec.Columns, &s.search.batch, l.at, l.rows(),
		&s.prototypes, s.spec.Units, &l.onCard.groups, &s.unitGroups, &s.search.groupScopes,
	}, more...)
}

// findCandidates is the plain search. Only the card knows how many rows a screen
// left, so it is given the blocks and the room to split them if they are few.
func (s *mapSession) findCandidates(l launch, wantRunnersUp bool) {
	q := s.queue
	b := &s.search
	bound := exact.NewBound(s.spec.Columns)
	rowTiles := ceilDiv(l.rows(), plainTile)
	room := 0
	// A card that is short of memory does without.
	if parts := min(mostParts, ceilDiv(s.spec.Units, plainTile)); parts > 1 && !s.streamed {
		room = min(splitBlocks, rowTiles*parts)
	}
	b.findings.Resize(q, room*plainTile*unitLanes*findingBytes)
	q.Launch("find_candidates", max(rowTiles, room), s.problem(l,
		&b.biases, &b.largestNorm, bound.Slack, bound.Floor, wantRunnersUp, &b.candidates, &b.crowded, &b.crowdedCount, &b.findings, room)...)
	mostSplitRows := min(l.rows(), room/2*plainTile)
	q.Launch("join_candidates", driver.Blocks(mostSplitRows*unitLanes),
		&b.findings, room, l.rows(), s.spec.Units, &b.largestNorm, bound.Slack, bound.Floor, wantRunnersUp, &b.candidates, &b.crowded, &b.crowdedCount)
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
