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
	epoch.Search = s.watchedSearch()
	step, err := runner.RunEpoch(ctx, epoch)
	s.watchedIsCurrent = err == nil
	return step, err
}

// SetPrototypes is the backend's.
func (s *Session) SetPrototypes(prototypes []float32) error {
	s.watchedIsCurrent = false
	return s.MapSession.SetPrototypes(prototypes)
}

// watchedSearch returns the session's one search of the watched rows, to be made anew.
func (s *Session) watchedSearch() *backend.Search {
	if s.watched == nil {
		s.watched = new(NewSearch(len(s.set.watched)))
		s.watched.Rows = s.set.watched
	}
	return s.watched
}
