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
	data    *dataset.Dataset
	// others holds the values of the columns after the features.
	others [][]float64
}

// New leaves out the kept column called except.
func New(data *dataset.Dataset, except string) *Table {
	schema := data.Schema()
	t := &Table{Columns: slices.Clone(schema.Columns), data: data}
	taken := append(schema.Names(), schema.IDColumn, schema.LabelColumn, except)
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
		if !slices.ContainsFunc(taken, func(name string) bool { return strings.EqualFold(name, column.Name) }) {
			t.add(column)
		}
	}
	return t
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

// Typical returns, for some rows, each column's mean or the index of its
// commonest category, the lowest in a tie. It is NaN where no row has a value.
func (t *Table) Typical(rows []int) []float64 {
	typical := make([]float64, len(t.Columns))
	known := make([]int, len(t.Columns))
	votes := make([]map[float64]int, len(t.Columns))
	for j, column := range t.Columns {
		if column.Categories != nil {
			votes[j] = map[float64]int{}
		}
	}
	var row []float64
	for _, i := range rows {
		row = t.data.Row(row, i)
		for _, values := range t.others {
			row = append(row, values[i])
		}
		for j, value := range row {
			if math.IsNaN(value) {
				continue
			}
			known[j]++
			typical[j] += value
			if votes[j] != nil {
				votes[j][value]++
			}
		}
	}
	for j := range typical {
		typical[j] /= float64(known[j])
		most := 0
		for category, count := range votes[j] {
			if count > most || count == most && category < typical[j] {
				typical[j], most = category, count
			}
		}
	}
	return typical
}
