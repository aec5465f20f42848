package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/exact"
)

// Subset returns a copy of the given rows, which keep their positions.
func (d *Dataset) Subset(rows []int) (*Dataset, error) {
	if len(rows) == 0 {
		return nil, d.Errorf(-1, "no rows are left")
	}
	subset := *d
	subset.rows, subset.positions, subset.kept, subset.targets = len(rows), make([]int, len(rows)), nil, nil
	var labels []string
	for at, i := range rows {
		if i < 0 || i >= d.rows {
			return nil, d.Errorf(-1, "there is no row %d: rows count from 0 to %d", i, d.rows-1)
		}
		subset.positions[at] = d.Position(i)
		if d.labels != nil {
			labels = append(labels, d.Label(i))
		}
	}
	if d.ids != nil {
		subset.ids = gather(d.ids, rows, 1)
	}
	if d.files != nil {
		subset.files = gather(d.files, rows, 1)
	}
	for _, column := range d.kept {
		if column.Cells = gather(column.Cells, rows, 1); column.Values != nil {
			column.Values = gather(column.Values, rows, 1)
		}
		subset.kept = append(subset.kept, column)
	}
	for _, column := range d.targets {
		subset.targets = append(subset.targets, NumberColumn{column.Name, gather(column.Values, rows, 1)})
	}
	subset.values = d.values.gather(rows, len(d.schema.Columns))
	subset.setLabels(labels)
	return &subset, nil
}

// Usable returns the rows that can train a model: under MissingDrop, those
// with no missing value, and otherwise all of them.
func (d *Dataset) Usable() (*Dataset, error) {
	if d.schema.Missing != MissingDrop {
		return d, nil
	}
	var complete []int
	var row []float64
	for i := range d.rows {
		if row = d.Row(row, i); !slices.ContainsFunc(row, math.IsNaN) {
			complete = append(complete, i)
		}
	}
	switch len(complete) {
	case d.rows:
		return d, nil
	case 0:
		return nil, d.Errorf(-1, "every row lacks a value: leave out the empty columns, or fill them with their mean")
	}
	return d.Subset(complete)
}

// Split holds out a fraction of each class, chosen by the seed, and leaves
// every class at least one training row. Both parts keep the rows' order.
func (d *Dataset) Split(fraction float64, seed uint64) (train, holdout *Dataset, err error) {
	if !(fraction > 0 && fraction < 1) {
		return nil, nil, fmt.Errorf("cannot hold out %g of the rows: give a fraction between 0 and 1, such as 0.25", fraction)
	}
	// Unlabelled rows are stratum 0.
	quota := make([]int, len(d.schema.Classes)+1)
	for i := range d.rows {
		quota[d.Class(i)+1]++
	}
	// Rounding the running total keeps many small classes from all rounding one way.
	seen, given := 0, 0
	for stratum, size := range quota {
		seen += size
		quota[stratum] = max(0, min(size-1, int(math.Round(fraction*float64(seen)))-given))
		given += quota[stratum]
	}
	var kept, held []int
	for _, i := range exact.NewRandom(seed, "holdout").Sample(d.rows, d.rows) {
		if stratum := d.Class(i) + 1; quota[stratum] > 0 {
			quota[stratum]--
			held = append(held, i)
		} else {
			kept = append(kept, i)
		}
	}
	if held == nil {
		return nil, nil, d.Errorf(-1, "holding out %g of %d rows leaves none to score: raise the fraction", fraction, d.rows)
	}
	slices.Sort(kept)
	slices.Sort(held)
	if train, err = d.Subset(kept); err != nil {
		return nil, nil, err
	}
	holdout, err = d.Subset(held)
	return train, holdout, err
}
