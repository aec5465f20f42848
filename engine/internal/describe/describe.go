// Package describe sums up any group of a dataset's rows, column by column.
package describe

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// Table is a dataset's features, its label or target and its other kept columns, the id aside.
type Table struct {
	Columns []dataset.Column
	// LeftOut names the kept columns of ids, dates or free text, which have no typical value.
	LeftOut []string
	data    *dataset.Dataset
	// others holds the values of the columns after the features.
	others [][]float64
}

// New leaves out the kept column called except.
func New(data *dataset.Dataset, except string) *Table {
	schema := data.Schema()
	t := &Table{Columns: slices.Clone(schema.Columns), data: data}
	taken := append(schema.Names(), schema.IDColumn, schema.LabelColumn, schema.WeightColumn, except)
	if data.Classes() != nil && (except == "" || except != schema.LabelColumn) {
		labels := dataset.TextColumn{Name: schema.LabelColumn}
		if labels.Name == "" {
			labels.Name = "label"
		}
		for i := range data.Len() {
			labels.Cells = append(labels.Cells, data.Label(i))
		}
		t.add(labels)
	}
	if targets := data.TargetValues(); targets != nil && except != schema.TargetColumn {
		t.add(dataset.TextColumn{Name: schema.TargetColumn, Values: targets})
		taken = append(taken, schema.TargetColumn)
	}
	for _, column := range data.Kept() {
		switch {
		case slices.ContainsFunc(taken, func(name string) bool { return strings.EqualFold(name, column.Name) }):
		case column.Values == nil && !namesCategories(column.Cells):
			t.LeftOut = append(t.LeftOut, column.Name)
		default:
			t.add(column)
		}
	}
	return t
}

// namesCategories reports whether some texts repeat, and are mostly not dates.
func namesCategories(cells []string) bool {
	const fewestToTell, alwaysFew = 3, 10
	counts := spelling.Count(cells)
	delete(counts, "")
	filled := 0
	for _, count := range counts {
		filled += count
	}
	if filled >= fewestToTell && len(counts) == filled || len(counts) > alwaysFew && 2*len(counts) > filled {
		return false
	}
	dates := 0
	for text, count := range counts {
		if spelling.IsDate(text) {
			dates += count
		}
	}
	return 2*dates <= filled
}

func (t *Table) add(column dataset.TextColumn) {
	if column.Values != nil {
		t.Columns = append(t.Columns, dataset.Column{Name: column.Name})
		t.others = append(t.others, column.Values)
		return
	}
	index := map[string]float64{}
	for _, cell := range column.Cells {
		index[cell] = math.NaN()
	}
	categories := spelling.Sorted(maps.Keys(index))
	for at, category := range categories {
		if category != "" {
			index[category] = float64(at)
		}
	}
	values := make([]float64, len(column.Cells))
	for i, cell := range column.Cells {
		values[i] = index[cell]
	}
	t.Columns = append(t.Columns, dataset.Column{Name: column.Name, Categories: categories})
	t.others = append(t.others, values)
}

// row returns the values of all the columns, in dst if that has room.
func (t *Table) row(dst []float64, i int) []float64 {
	dst = t.data.Row(dst, i)
	for _, values := range t.others {
		dst = append(dst, values[i])
	}
	return dst
}
