package bridge

import (
	"cmp"

	"github.com/topolearn/topolearn/cmd/internal/generation"
	"github.com/topolearn/topolearn/engine/stm"
)

// generateOptions gives the points At, or so many random Samples, or Steps along a path From one point To another.
type generateOptions struct {
	At             []place
	From, To       *place
	Samples, Steps int
	Seed           uint64
	Smoothing      *float64
}

// place is a Point of the grid, or else the point that stands for a Class.
type place struct {
	Point stm.Point
	Class string
}

func pointsOf(m *stm.Model, places ...place) (points []stm.Point, err error) {
	for _, p := range places {
		if p.Point == nil {
			p.Point, err = m.ClassPoint(p.Class)
		}
		if err != nil {
			return nil, err
		}
		points = append(points, p.Point)
	}
	return points, nil
}

// generate gives a table in the model's columns, with a row for each point.
func (c *call) generate(o generateOptions) (any, error) {
	m, err := c.asMap()
	if err != nil {
		return nil, err
	}
	points, err := o.points(m)
	if err != nil {
		return nil, err
	}
	smoothing := *cmp.Or(o.Smoothing, new(stm.DefaultSmoothing))
	generated, err := generation.Rows(c.ctx, m, points, smoothing)
	if err != nil {
		return nil, err
	}
	t := &table{call: c, rows: len(points)}
	t.data(m.Schema().Columns, func(i int) []float64 { return generated[i] })
	return t.columns, nil
}

func (o generateOptions) points(m *stm.Model) ([]stm.Point, error) {
	if err := cmp.Or(generation.CheckGrid(m), generation.CheckCount(m, max(o.Samples, o.Steps))); err != nil {
		return nil, err
	}
	grid := m.Settings().Grid
	switch {
	case o.Samples > 0:
		return grid.RandomPoints(o.Samples, o.Seed), nil
	case o.From == nil || o.To == nil:
		return pointsOf(m, o.At...)
	}
	ends, err := pointsOf(m, *o.From, *o.To)
	if err != nil {
		return nil, err
	}
	return grid.Path(ends[0], ends[1], o.Steps)
}
