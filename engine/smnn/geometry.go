package smnn

import (
	"sync"

	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/locality"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/engine/smnn/internal/walk"
)

// A locator is a method's rule for coordinates, on one goroutine. It sets
// faces[i] to those of row i, leaving the vertex skips[i] out unless that is -1.
type locator interface {
	Locate(faces []cloud.Face, rows vector.Rows, skips []int32)
}

// geometry gives rows their coordinates on a support. Goroutines may share it.
type geometry struct {
	// itinerary gives the fastest order to take some rows in.
	itinerary func(vector.Rows) []int
	finders   sync.Pool
	// searched is set if the locators are solvers, whose searches a backend can make.
	searched *cloud.Cloud
}

func newGeometry(points vector.Rows, itinerary func(vector.Rows) []int, newLocator func() locator) *geometry {
	g := &geometry{itinerary: itinerary}
	g.finders.New = func() any {
		return &finder{locator: newLocator(), points: points, miss: make([]float64, points.Width), edge: make([]float64, points.Width)}
	}
	return g
}

// localGeometry takes the cloud of the points.
func localGeometry(points vector.Rows, c *cloud.Cloud, lambda float64) *geometry {
	if c.Wide() {
		return newGeometry(points, c.Itinerary, func() locator { return locality.NewSpanSolver(c, lambda) })
	}
	g := newGeometry(points, c.Itinerary, func() locator { return locality.NewSolver(c, lambda) })
	g.searched = c
	return g
}

// walkGeometry takes the complex of the points.
func walkGeometry(points vector.Rows, c *walk.Complex) *geometry {
	return newGeometry(points, c.Itinerary, func() locator { return c.NewWalker() })
}
