//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
)

// A graph cannot stop to make room for a new cell, so it needs totals for all of
// them. Those may take one part in totalsShare of the card's memory.
const totalsShare = 8

// epochGraph is a session's epoch as one submission.
type epochGraph struct {
	graph driver.Graph
	// refused says that there was no room for it, or that the driver would not build it.
	refused bool
}

// RunEpoch implements backend.EpochRunner. Where it can, it launches one graph and waits once.
func (s *mapSession) RunEpoch(ctx context.Context, epoch backend.Epoch) (backend.Step, error) {
	if err := cmp.Or(s.checkEpoch(epoch), ctx.Err()); err != nil {
		return backend.Step{}, err
	}
	if !s.suitsGraph() {
		return epoch.RunInSteps(ctx, s)
	}
	step := s.newStep()
	afresh := !s.sums.complete || !s.hasRoomForAllCells()
	err := s.queue.Submit(&s.epoch.graph, func() { s.launchEpoch(epoch, afresh, step) })
	s.sums.complete = err == nil
	if errors.Is(err, driver.ErrNoGraph) {
		s.card.notice(fmt.Sprintf("on cuda:%d, each epoch goes step by step, and models are unaffected: %v", s.card.number, err))
	}
	if errors.Is(err, driver.ErrNoGraph) || errors.Is(err, driver.ErrOutOfMemory) {
		s.epoch.refused = true
		s.epoch.graph.Free(s.queue)
		return epoch.RunInSteps(ctx, s)
	}
	if err != nil {
		return step, err
	}
	s.update.arrived(epoch.Operator)
	if epoch.Search == nil {
		return step, nil
	}
	return step, s.checkWinners(*epoch.Search)
}

func (s *mapSession) checkEpoch(epoch backend.Epoch) error {
	err := cmp.Or(
		s.checkFixedPoint(), s.checkReady(epoch.Scope), s.checkOperator(epoch.Operator),
		checkOptional("prototypes", epoch.Prototypes, s.spec.Units*s.spec.Columns),
	)
	if err != nil || epoch.Search == nil {
		return err
	}
	return cmp.Or(checkSearch(*epoch.Search, s.rows), s.checkReady(epoch.Search.Scope))
}

func (s *mapSession) suitsGraph() bool {
	// No copy of an epoch that grows with the map is larger than the totals.
	totalsBytes := 8 * s.cells() * s.cellWidth()
	return !s.streamed && !s.epoch.refused && totalsBytes <= min(driver.LargestGraphCopy, s.card.device.Memory()/totalsShare)
}

// launchEpoch never waits for the card, so that it can be recorded.
func (s *mapSession) launchEpoch(epoch backend.Epoch, afresh bool, step backend.Step) {
	q := s.queue
	if afresh {
		s.sums.totals.Resize(q, s.cells()*s.cellWidth())
		s.startSums()
	}
	s.sums.moved.Fill(q, 1, 0)
	s.launchPass(backend.Search{Scope: epoch.Scope}, s.moveRows)
	s.launchUpdate(epoch.Operator, step)
	if search := epoch.Search; search != nil {
		s.launchPass(*search, func(l launch) { s.readResults(l, *search) })
	}
	s.prototypes.Read(q, epoch.Prototypes)
}

// launchPass is findWinners for resident rows, with no wait between its launches.
func (s *mapSession) launchPass(search backend.Search, use func(launch)) {
	s.prepareSearch(search.Scope)
	for _, l := range s.launches(search.Rows) {
		s.launchSearch(l, search)
		use(l)
	}
}
