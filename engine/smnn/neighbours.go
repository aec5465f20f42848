package smnn

import (
	"context"
	"errors"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/locality"
)

const (
	// With fewer points a search costs less than sending its query, and with fewer
	// rows all the searches cost less than sending the points.
	leastSentPoints, leastSentRows = 1024, 64
	// searchesPerRow is about how many a solver makes.
	searchesPerRow = 3
	// batchesPerTask keeps most of a task's searches full.
	batchesPerTask = 4
)

// openNeighbours opens a backend's search of a cloud, for locating so many rows.
// It returns nil if the cloud's own index is to serve, or if there is no cloud.
func openNeighbours(ctx context.Context, device backend.Backend, c *cloud.Cloud, rows int) (backend.NeighbourSession, error) {
	finder, ok := device.(backend.NeighbourFinder)
	// A tree reads a few points for each query, where a card reads them all.
	if !ok || c == nil || c.Index.SearchesTree() || c.Points.Len() < leastSentPoints || rows < leastSentRows {
		return nil, nil
	}
	spec := c.Spec()
	spec.Most = locality.Most(spec.Columns)
	spec.Queries = searchesPerRow * rows
	spec.OnHost = c.Index
	session, err := finder.OpenNeighbours(ctx, spec)
	if errors.Is(err, backend.ErrUnsupported) {
		return nil, nil
	}
	return session, err
}
