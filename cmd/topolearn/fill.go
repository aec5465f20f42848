package main

import (
	"math"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
)

// filler fills the gaps of the kept columns from each row's prototype.
type filler struct {
	columns  []dataset.Column
	fillings [][]float64
	// indices finds a column by its name.
	indices map[string]int
}

func newFiller(m view) (*filler, error) {
	asMap, isMap := m.(mapView)
	switch {
	case !isMap:
		return nil, wrongCallf("--fill takes values from a row's prototype, and an SMNN has none: train a map")
	case !m.Schema().Missing.Fills():
		return nil, wrongCallf("--fill needs a map that answers for rows with gaps: train it again with --missing keep")
	}
	f := &filler{columns: m.Schema().Columns, fillings: asMap.Fillings(), indices: map[string]int{}}
	for j, column := range f.columns {
		f.indices[column.Name] = j
	}
	return f, nil
}

// cells takes a part that was read with the model's schema, and so has its columns. It leaves
// as they are the kept columns that the model does not have, and the rows that it skipped.
func (f *filler) cells(part *dataset.Dataset, predictions []model.Prediction) keptCell {
	var row []float64
	return func(w rowWriter, k, i int) {
		if k == 0 {
			row = part.Row(row, i)
		}
		kept := part.Kept()[k]
		j := f.indices[kept.Input]
		switch {
		case kept.Input == "" || predictions[i].Skipped:
			w.Text(kept.Cells[i])
		case math.IsNaN(row[j]):
			writeValue(w, f.columns[j], f.fillings[predictions[i].Map.Unit][j])
		case f.columns[j].Categories == nil && strings.Contains(kept.Cells[i], ","):
			// The filled values have a decimal point, and a column must not mix the two.
			w.Float(row[j])
		default:
			w.Text(kept.Cells[i])
		}
	}
}
