package bridge

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/topolearn/topolearn/engine/stm"
)

// mostGenerated limits the values of one call, which are all held in memory.
const mostGenerated = 1 << 27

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
	generated := make([][]float64, len(points))
	for i, point := range points {
		generated[i], err = m.GenerateSmoothed(point, smoothing)
		if err := cmp.Or(err, c.ctx.Err()); err != nil {
			return nil, err
		}
	}
	t := &table{call: c, rows: len(points)}
	t.data(m.Schema().Columns, func(i int) []float64 { return generated[i] })
	return t.columns, nil
}

func (o generateOptions) points(m *stm.Model) ([]stm.Point, error) {
	grid := m.Settings().Grid
	most := mostGenerated / max(8, len(m.Schema().Columns))
	switch {
	case grid.Units() == 0:
		return nil, errors.New("only a map with a grid generates: train a SOM or an STM")
	case max(o.Samples, o.Steps) > most:
		return nil, fmt.Errorf("%d rows are past the limit of %d for this model: ask for fewer at a time", max(o.Samples, o.Steps), most)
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
