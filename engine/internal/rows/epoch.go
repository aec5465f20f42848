package rows

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
)

// Epoch is Accumulate and Update. A backend that runs an epoch as one step also
// searches the watched rows in it, which spares [Session.SampleError] a step.
func (s *Session) Epoch(ctx context.Context, scope backend.Scope, operator backend.Operator) (backend.Step, error) {
	epoch := backend.Epoch{Scope: scope, Operator: operator}
	runner, inOneStep := s.MapSession.(backend.EpochRunner)
	if !inOneStep || s.set.Metric.constrains() || s.set.watched == nil {
		return epoch.RunInSteps(ctx, s)
	}
	s.watched = nil
	epoch.Search = s.newWatchedSearch()
	step, err := runner.RunEpoch(ctx, epoch)
	if err == nil {
		s.watched = epoch.Search
	}
	return step, err
}

// SetPrototypes is the backend's.
func (s *Session) SetPrototypes(prototypes []float32) error {
	s.watched = nil
	return s.MapSession.SetPrototypes(prototypes)
}

func (s *Session) newWatchedSearch() *backend.Search {
	search := NewSearch(len(s.set.watched))
	search.Rows = s.set.watched
	return &search
}
