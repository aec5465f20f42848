package dataset

import (
	"cmp"
	"math"
	"slices"
)

// rowNumbers is the columns that have a role of their own, each nil or with a
// number for every row. Its fields travel between ranks.
type rowNumbers struct{ Targets, Weights, Groups []float64 }

func (n rowNumbers) each(change func([]float64) []float64) rowNumbers {
	if n.Targets != nil {
		n.Targets = change(n.Targets)
	}
	if n.Weights != nil {
		n.Weights = change(n.Weights)
	}
	if n.Groups != nil {
		n.Groups = change(n.Groups)
	}
	return n
}

func (n rowNumbers) followedBy(later rowNumbers) rowNumbers {
	return rowNumbers{append(n.Targets, later.Targets...), append(n.Weights, later.Weights...), append(n.Groups, later.Groups...)}
}

func (n rowNumbers) count() (columns int) {
	for _, column := range [][]float64{n.Targets, n.Weights, n.Groups} {
		if column != nil {
			columns++
		}
	}
	return columns
}

// TargetValues returns each row's number to predict, NaN for a row that has none. It is nil if the rows have no target.
func (d *Dataset) TargetValues() []float64 { return d.numbers.Targets }

// RowWeights returns how many rows each counts for in training, or nil if each counts once.
func (d *Dataset) RowWeights() []float64 { return d.numbers.Weights }

// Groups returns a number for each row, the same for rows that a split must not part, or else nil.
func (d *Dataset) Groups() []float64 { return d.numbers.Groups }

// WithRowWeights returns the same rows with other weights, or with none for nil.
func (d *Dataset) WithRowWeights(weights []float64) (*Dataset, error) {
	weighted := *d
	weighted.numbers.Weights = weights
	return &weighted, weighted.checkNumbers()
}

// nameNumbers gives a name to each such column that the schema does not name.
func (d *Dataset) nameNumbers() {
	if d.numbers.Targets != nil {
		d.schema.TargetColumn = cmp.Or(d.schema.TargetColumn, "target")
	}
	if d.numbers.Weights != nil {
		d.schema.WeightColumn = cmp.Or(d.schema.WeightColumn, "weight")
	}
	if d.numbers.Groups != nil {
		d.schema.GroupColumn = cmp.Or(d.schema.GroupColumn, "group")
	}
}

func (d *Dataset) checkNumbers() error {
	n := d.numbers
	for _, column := range [][]float64{n.Targets, n.Weights, n.Groups} {
		if column != nil && len(column) != d.rows {
			return d.Errorf(-1, "there are %d rows but %d targets, weights or groups: give one for each row", d.rows, len(column))
		}
	}
	if i := slices.IndexFunc(n.Targets, func(target float64) bool { return math.Abs(target) > LargestValue }); i >= 0 {
		return d.Errorf(i, "the target %g is past the limit of ±%g: rescale it or remove the row", n.Targets[i], LargestValue)
	}
	if i := slices.IndexFunc(n.Weights, func(weight float64) bool { return !(weight >= 0 && weight <= LargestValue) }); i >= 0 {
		return d.Errorf(i, "the weight is %g: give each row a number, 0 or more", n.Weights[i])
	}
	if i := slices.IndexFunc(n.Groups, math.IsNaN); i >= 0 {
		return d.Errorf(i, "the group is NaN: give each row a number")
	}
	return nil
}
