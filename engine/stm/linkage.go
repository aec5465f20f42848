package stm

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/cluster"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
)

// Linkage is a way to join units into segments.
type Linkage string

// The linkages. Units without rows take no part in any of them.
const (
	// LinkKMeans is k-means on the prototypes, weighted by their rows, with restarts.
	LinkKMeans Linkage = "kmeans"
	// LinkAverage joins the groups whose units are nearest on average. It suits
	// well-parted groups of very unequal size. Where groups overlap, it gives one
	// large segment and some of a few stray rows.
	LinkAverage Linkage = "average"
	// LinkWard joins the groups whose union adds least to their rows' sum of squares.
	LinkWard Linkage = "ward"
)

// mostLinked limits the points that a linkage works on, since its time can grow
// with their square. The units of a larger map are first gathered into so many.
const mostLinked = 2500

// linking is a map's units, ready to be joined into any number of segments.
type linking struct {
	// points are the units that have rows, or gatherings of them.
	points cluster.Points
	// pointOf holds the point that each unit goes with.
	pointOf []int
	// tree is nil under LinkKMeans.
	tree   cluster.Tree
	random exact.Random
}

// occupied returns the units that have rows, and each unit's index among them, or -1.
func (m *Model) occupied(device rows.Device) (points cluster.Points, pointOf []int) {
	points.Device = device
	pointOf = slices.Repeat([]int{-1}, len(m.hits))
	for unit, weight := range m.unitWeights() {
		if weight > 0 {
			pointOf[unit] = len(points.Vectors)
			points.Vectors = append(points.Vectors, m.prototype(unit))
			points.Weights = append(points.Weights, weight)
		}
	}
	return points, pointOf
}

// unitWeights returns how many training rows each unit stands for.
func (m *Model) unitWeights() []float64 { return rows.Converted[float64](m.hits) }

// link does the work that all counts of segments up to most share.
func (m *Model) link(ctx context.Context, options SegmentOptions, most int) (*linking, error) {
	l := &linking{random: exact.NewRandom(m.description.Settings.Seed, "segments")}
	l.points, l.pointOf = m.occupied(rows.On(options.Backend))
	if options.Connected {
		return l, l.linkNeighbours(ctx, m)
	}
	if err := l.gather(ctx, max(most, mostLinked)); err != nil {
		return nil, err
	}
	err := l.adoptEmptyUnits(ctx, m)
	if err != nil || most >= mostLinked {
		return l, err
	}
	switch options.Linkage {
	case LinkWard:
		l.tree, err = l.points.Ward(ctx)
	case LinkAverage:
		l.tree, err = l.points.Average(ctx, m.metric(false))
	}
	return l, err
}

// metric measures between rows, which may lack values, or else between prototypes.
func (m *Model) metric(mayLack bool) cluster.Metric {
	return func(others [][]float32) func([]float64, []float32) {
		return m.space.Between(m.kernels, mayLack, others)
	}
}

func (l *linking) gather(ctx context.Context, count int) error {
	if len(l.points.Vectors) <= count {
		return nil
	}
	groups, err := l.points.Gather(ctx, count, l.random.Fork(0))
	if err != nil {
		return err
	}
	l.points = l.points.Means(groups, count)
	for unit, point := range l.pointOf {
		if point >= 0 {
			l.pointOf[unit] = groups[point]
		}
	}
	return nil
}

// adoptEmptyUnits gives each unit without rows to the nearest point.
func (l *linking) adoptEmptyUnits(ctx context.Context, m *Model) error {
	if !slices.Contains(l.pointOf, -1) {
		return nil
	}
	units, err := m.space.TableOf(l.points.Device, m.prototypes)
	if err != nil {
		return err
	}
	found := rows.NewSearch(units.Len())
	if err := units.Assign(ctx, slices.Concat(l.points.Vectors...), found); err != nil {
		return err
	}
	for unit, point := range l.pointOf {
		if point < 0 {
			l.pointOf[unit] = int(found.Winners[unit])
		}
	}
	return nil
}

// linkNeighbours first gives each unit without rows to a point beside it on the
// grid, so that a segment can reach across empty units and be in one piece.
func (l *linking) linkNeighbours(ctx context.Context, m *Model) error {
	g, err := m.needGrid("making connected segments")
	if err != nil {
		return err
	}
	sides := make([][]int, len(l.pointOf))
	for unit := range sides {
		sides[unit] = g.sides(unit)
	}
	units := cluster.Points{Device: l.points.Device, Vectors: slices.Collect(slices.Chunk(m.prototypes, m.space.Width()))}
	units.Spread(l.pointOf, sides)
	neighbours := make([][]int, len(l.points.Vectors))
	for unit, point := range l.pointOf {
		for _, other := range sides[unit] {
			neighbours[point] = append(neighbours[point], l.pointOf[other])
		}
	}
	l.tree, err = l.points.ConnectedWard(ctx, neighbours)
	return err
}

// cut returns each unit's group, of count.
func (l *linking) cut(ctx context.Context, count int) ([]int, error) {
	groups := countTo(len(l.points.Vectors))
	var err error
	switch {
	case count == len(groups):
	case l.tree != nil:
		groups = l.tree.Cut(count)
	default:
		groups, err = l.points.KMeans(ctx, count, l.random.Fork(count))
	}
	if err != nil {
		return nil, err
	}
	ofUnits := make([]int, len(l.pointOf))
	for unit, point := range l.pointOf {
		ofUnits[unit] = groups[point]
	}
	return ofUnits, nil
}
