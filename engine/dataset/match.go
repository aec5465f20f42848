package dataset

import "slices"

// Match returns the data with the columns of a model's schema, in its order.
// Columns match by name, or by position where either side has no names.
func (d *Dataset) Match(schema Schema) (*Dataset, error) {
	have, want := d.schema.Names(), schema.Names()
	if d.schema.Unnamed || schema.Unnamed || slices.Equal(have, want) {
		if len(have) != len(want) {
			return nil, d.Errorf(-1, "rows have %d columns but the model was trained on %d: give it data of the same width", len(have), len(want))
		}
		return d, nil
	}
	sources := make([]int, len(want))
	for j, name := range want {
		if sources[j] = slices.Index(have, name); sources[j] < 0 {
			return nil, d.Errorf(-1, "there is no column %q, which the model was trained on: add it, or correct its name", name)
		}
	}
	values := make(cells[float64], 0, d.rows*len(want))
	var row []float64
	for i := range d.rows {
		row = d.Row(row, i)
		for _, j := range sources {
			values = append(values, row[j])
		}
	}
	matched := *d
	matched.schema.Columns, matched.schema.ImageShape, matched.values = schema.Columns, schema.ImageShape, values
	return &matched, nil
}
