package rows

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
)

// EachTarget visits each of this rank's rows that has a target, in order, with its winner.
func (s *Session) EachTarget(ctx context.Context, visit func(winner int, target float64)) error {
	first := 0
	var found backend.Search
	for part, err := range s.set.All.Parts() {
		if err != nil {
			return err
		}
		if err := s.searchRange(ctx, &found, first, part.Len(), false); err != nil {
			return err
		}
		for i, target := range part.TargetValues() {
			if !math.IsNaN(target) {
				visit(int(found.Winners[i]), target)
			}
		}
		first += part.Len()
	}
	return nil
}
