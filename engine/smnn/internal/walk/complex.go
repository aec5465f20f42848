// Package walk finds the coordinates ξ of the SMNN paper's section 3: inside a
// support's hull, barycentric in the Delaunay simplex; outside, barycentric in
// the simplex of a hull facet and the point on a sphere round the data.
//
// Both come from one walk. It steps from simplex to simplex across a facet that
// has the row on its far side. At a facet of the hull it slides the row towards
// the centre, onto that facet's plane, and goes on. What lies across a facet is
// looked up in a whole triangulation, or else found by the ratio test of the
// dual simplex method, which needs none and so works in any dimension.
package walk

import (
	"context"
	"errors"
	"math"

	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/delaunay"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/simd"
)

// tieBreak is small enough to leave the triangulation of points in general
// position alone, and large enough to stand above a walk's rounding.
const tieBreak = 1e-10

// Complex is the Delaunay complex of some points, in their affine hull. Once
// set up it does not change, and goroutines may share it.
type Complex struct {
	span  *span
	cloud *cloud.Cloud
	// triangulation is nil unless KeepIfItRepays has built it.
	triangulation *delaunay.Triangulation
	// centre and radius are in the cloud's frame.
	centre []float64
	radius float64
}

// New returns the complex of one or more distinct points; keys are as for a
// cloud. Until SetSphere says otherwise, the centre is the points' centroid and
// coordinates do not fade outside the hull.
func New(points vector.Rows, keys []uint64, kernels *simd.Kernels) *Complex {
	s := newSpan(points)
	c := &Complex{span: s, cloud: cloud.New(s.projectAll(points), keys, tieBreak, kernels), radius: math.Inf(1)}
	c.centre = c.cloud.Points.Mean()
	return c
}

// Itinerary is that of the cloud.
func (c *Complex) Itinerary(rows vector.Rows) []int {
	return c.cloud.Itinerary(c.span.projectAll(rows))
}

// Dimension is that of the points' affine hull.
func (c *Complex) Dimension() int { return c.span.dimension() }

// Surrounds reports whether a point is well inside the hull, once projected
// on the affine hull. Call it before SetSphere.
func (c *Complex) Surrounds(point []float64) bool {
	if c.Dimension() == 0 {
		return true
	}
	w := c.NewWalker()
	w.setRow(point)
	vector.Subtract(w.ray, w.row, c.centre)
	vector.AddScaled(w.row, 1e-3, w.ray)
	return w.search(-1) && w.reach == 1
}

// SetSphere sets the paper's sphere. The centre is inside the hull.
func (c *Complex) SetSphere(centre []float64, radius float64) {
	w := c.NewWalker()
	w.setRow(centre)
	c.centre, c.radius = w.row, radius*c.cloud.Scale()
}

// Triangulate returns the whole triangulation, or a *delaunay.SizeError.
func (c *Complex) Triangulate(ctx context.Context) (*delaunay.Triangulation, error) {
	switch {
	case c.triangulation != nil:
		return c.triangulation, nil
	case c.Dimension() == 0:
		return nil, errors.New("the support is a single point, which has no triangulation")
	}
	return delaunay.Build(ctx, c.cloud, c.span.seed)
}

// KeepIfItRepays builds the triangulation for later walks to use, if it saves
// more on a number of rows than it costs: a simplex takes about a third of a
// search to build. Walks do without one that cannot be built.
func (c *Complex) KeepIfItRepays(rows int) {
	if delaunay.Estimate(c.cloud.Points.Len(), c.Dimension()) <= min(3*float64(rows), 1e6) {
		c.triangulation, _ = c.Triangulate(context.Background())
	}
}
