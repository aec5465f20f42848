package bridge

import (
	"slices"

	"github.com/topolearn/topolearn/engine/stm"
)

// prototypes gives a row for each unit, in the schema's columns. A category is its index.
func (c *call) prototypes(noOptions) (any, error) {
	m, err := c.asMap()
	if err != nil {
		return nil, err
	}
	prototypes := m.Prototypes()
	return send(c, slices.Concat(prototypes...), len(prototypes), len(prototypes[0])), nil
}

type unitsOptions struct {
	// Fields, if set, names the columns that are wanted, and leaves out the prototypes.
	Fields []string
}

// units gives a table with a row for each unit, which ends in its prototype.
func (c *call) units(o unitsOptions) (any, error) {
	m, err := c.asMap()
	if err != nil {
		return nil, err
	}
	units := m.Units()
	t := &table{call: c, rows: len(units), only: o.Fields}
	t.places(m, func(i int) int { return i })
	t.integers("hits", func(i int) int { return units[i].Hits })
	t.floats("mean_distance", func(i int) float64 { return units[i].MeanDistance })
	if m.Classes() != nil {
		t.labels(func(i int) string { return units[i].Label })
		t.floats("purity", func(i int) float64 { return units[i].Purity })
	}
	if m.Regresses() {
		t.floats("prediction", func(i int) float64 { return units[i].Value })
	}
	t.segments(m, func(i int) string { return units[i].Segment })
	if o.Fields == nil {
		prototypes := m.Prototypes()
		t.data(m.Schema().Columns, func(i int) []float64 { return prototypes[i] })
	}
	return t.columns, nil
}

// places adds each row's unit, and where that lies on the grid.
func (t *table) places(m *stm.Model, unit func(i int) int) {
	t.integers("unit", unit)
	grid := m.Settings().Grid
	if grid.Units() == 0 {
		return
	}
	for axis, name := range []string{"grid_row", "grid_col", "grid_layer"}[:len(grid.Point(0))] {
		t.integers(name, func(i int) int { return int(grid.Point(unit(i))[axis]) })
	}
}

func (t *table) segments(m *stm.Model, segment func(i int) string) {
	if names := m.Segments(); names != nil {
		t.among(resultColumn{Name: "segment", Texts: names}, segment)
	}
}
