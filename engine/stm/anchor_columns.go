package stm

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/option"
)

// anchorAxis maps a column's range onto an axis of the grid, to give each row
// an anchor of its own.
type anchorAxis struct {
	Column  string  `json:"column"`
	Lowest  float64 `json:"lowest"`
	Highest float64 `json:"highest"`
}

func newAnchorAxes(g Grid, data *dataset.Dataset) ([]anchorAxis, error) {
	if want := len(g.longAxes()); len(data.AnchorValues()) != want {
		return nil, data.Errorf(-1, "there are %d anchor columns but the %v grid has %d axes: give one column for each ("+option.Grid+" 20 is a line)",
			len(data.AnchorValues()), g, want)
	}
	var axes []anchorAxis
	for _, column := range data.AnchorValues() {
		known := slices.DeleteFunc(slices.Clone(column.Values), math.IsNaN)
		if len(known) == 0 || slices.Min(known) == slices.Max(known) {
			return nil, data.Errorf(-1, "anchor column %q does not vary, so it cannot order the map: choose another", column.Name)
		}
		axes = append(axes, anchorAxis{column.Name, slices.Min(known), slices.Max(known)})
	}
	return axes, nil
}

// rowAnchors holds an anchor for each row. One that is not known is NaN.
type rowAnchors []place

// newRowAnchors returns nil if the data lacks one of the columns.
func newRowAnchors(g Grid, axes []anchorAxis, data *dataset.Dataset) rowAnchors {
	anchors, gridAxes := make(rowAnchors, data.Len()), slices.Sorted(slices.Values(g.longAxes()))
	for index, axis := range axes {
		found := slices.IndexFunc(data.AnchorValues(), func(c dataset.NumberColumn) bool { return c.Name == axis.Column })
		if found < 0 {
			return nil
		}
		for i, value := range data.AnchorValues()[found].Values {
			anchors[i][gridAxes[index]] = (value - axis.Lowest) * g.span(gridAxes[index]) / (axis.Highest - axis.Lowest)
		}
	}
	for i, at := range anchors {
		anchors[i] = g.place(at[:])
	}
	return anchors
}

func (a rowAnchors) known(i int) bool { return !math.IsNaN(a[i][0] + a[i][1] + a[i][2]) }

func (a rowAnchors) knownRows() []int {
	return slices.DeleteFunc(countTo(len(a)), func(i int) bool { return !a.known(i) })
}

// rowAnchorSigma is the radius of ψ round a row's own anchor.
const rowAnchorSigma = 0.5

func (f *fitting) setUpRowAnchors() (err error) {
	if f.anchorAxes, err = newAnchorAxes(f.Grid, f.rows.Data); err != nil {
		return err
	}
	f.rowAnchors = newRowAnchors(f.Grid, f.anchorAxes, f.rows.Data)
	if len(f.rowAnchors.knownRows()) == 0 {
		return f.rows.Data.Errorf(-1, "no row has a value in every anchor column: fill some in")
	}
	f.AnchorSigma = cmp.Or(f.AnchorSigma, rowAnchorSigma)
	f.operator = f.neighbourhoodOperator(nil).byRow(f.Grid, f.rowAnchors, f.AnchorSigma)
	return nil
}
