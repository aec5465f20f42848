package dataset

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/exact"
)

const problemNoRowsLeft = "no rows are left"

// Subset returns a copy of the given rows, which keep their positions.
func (d *Dataset) Subset(rows []int) (*Dataset, error) {
	if len(rows) == 0 {
		return nil, d.Errorf(-1, problemNoRowsLeft)
	}
	subset := *d
	subset.rows = len(rows)
	subset.positions = make([]int, len(rows))
	subset.kept = nil
	subset.anchorValues = nil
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
		column.Cells = gather(column.Cells, rows, 1)
		if column.Values != nil {
			column.Values = gather(column.Values, rows, 1)
		}
		subset.kept = append(subset.kept, column)
	}
	for _, column := range d.anchorValues {
		subset.anchorValues = append(subset.anchorValues, NumberColumn{column.Name, gather(column.Values, rows, 1)})
	}
	subset.numbers = d.numbers.each(func(all []float64) []float64 { return gather(all, rows, 1) })
	subset.values = d.values.gather(rows, len(d.schema.Columns))
	subset.setLabels(labels)
	return &subset, nil
}

// Split holds out a fraction of each class, chosen by the seed, and leaves
// every class at least one training row. Both parts keep the rows' order.
// Rows that have Groups go a group at a time, as near to the fraction as that allows.
func (d *Dataset) Split(fraction float64, seed uint64) (train, holdout *Dataset, err error) {
	if d.Groups() != nil {
		kept, held, err := d.Large().splitGroups(context.Background(), fraction, seed)
		if err != nil {
			return nil, nil, err
		}
		return kept.Whole(), held.Whole(), nil
	}
	// Unlabelled rows are stratum 0.
	sizes := make([]int, len(d.schema.Classes)+1)
	for i := range d.rows {
		sizes[d.Class(i)+1]++
	}
	quota, err := d.quotas(fraction, sizes)
	if err != nil {
		return nil, nil, err
	}
	var kept, held []int
	for _, i := range holdoutRandom(seed).Sample(d.rows, d.rows) {
		if stratum := d.Class(i) + 1; quota[stratum] > 0 {
			quota[stratum]--
			held = append(held, i)
		} else {
			kept = append(kept, i)
		}
	}
	slices.Sort(kept)
	slices.Sort(held)
	if train, err = d.Subset(kept); err != nil {
		return nil, nil, err
	}
	holdout, err = d.Subset(held)
	return train, holdout, err
}

func holdoutRandom(seed uint64) exact.Random { return exact.NewRandom(seed, "holdout") }

func checkFraction(fraction float64) error {
	if !(fraction > 0 && fraction < 1) {
		return fmt.Errorf("cannot hold out %g of the rows: give a fraction between 0 and 1, such as 0.25", fraction)
	}
	return nil
}

// quotas returns the rows to hold out of strata of the given sizes.
func (d *Dataset) quotas(fraction float64, sizes []int) ([]int, error) {
	if err := checkFraction(fraction); err != nil {
		return nil, err
	}
	// Rounding the running total keeps many small classes from all rounding one way.
	quotas := make([]int, len(sizes))
	seen := 0
	given := 0
	for stratum, size := range sizes {
		seen += size
		quotas[stratum] = max(0, min(size-1, int(math.Round(fraction*float64(seen)))-given))
		given += quotas[stratum]
	}
	if given == 0 {
		return nil, d.Errorf(-1, "holding out %g of %d rows leaves none to score: raise the fraction", fraction, seen)
	}
	return quotas, nil
}
