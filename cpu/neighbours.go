package cpu

import (
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/nearest"
)

// OpenNeighbours implements backend.NeighbourFinder. A search runs on the goroutine that calls it.
func (b *Backend) OpenNeighbours(ctx context.Context, spec backend.NeighbourSpec) (backend.NeighbourSession, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(spec.Points) == 0 || len(spec.Points) != len(spec.Lifts)*spec.Columns {
		return nil, fmt.Errorf("cannot take %d values as %d points of %d columns", len(spec.Points), len(spec.Lifts), spec.Columns)
	}
	if index, ok := spec.OnHost.(*nearest.Index); ok {
		return index, nil
	}
	return nearest.New(spec, b.kernels), nil
}
