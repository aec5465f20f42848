package main

import (
	"math"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
)

// keptCell writes row i's cell of the kth kept column of a part.
type keptCell func(w rowWriter, k, i int)

func asWritten(part *dataset.Dataset) keptCell {
	return func(w rowWriter, k, i int) { w.Text(part.Kept()[k].Cells[i]) }
}

// filler fills the gaps of the kept columns from each row's prototype.
type filler struct {
	schema   dataset.Schema
	fillings [][]float64
}

func newFiller(m view) (*filler, error) {
	asMap, isMap := m.(mapView)
	switch {
	case !isMap:
		return nil, wrongCallf("--fill takes values from a row's prototype, and an SMNN has none: train a map")
	case !m.Schema().Missing.Fills():
		return nil, wrongCallf("--fill needs a map that answers for rows with gaps: train it again with --missing keep")
	}
	return &filler{m.Schema(), asMap.Fillings()}, nil
}

// cells leaves as they are the columns that the model does not have, and the rows that it skipped.
func (f *filler) cells(part *dataset.Dataset, predictions []model.Prediction) (keptCell, error) {
	matched, err := part.Match(f.schema)
	if err != nil {
		return nil, err
	}
	columns := make([]int, len(part.Kept()))
	for k, kept := range part.Kept() {
		columns[k] = slices.IndexFunc(f.schema.Columns, func(c dataset.Column) bool {
			return strings.EqualFold(strings.TrimSpace(c.Name), strings.TrimSpace(kept.Name))
		})
		if exactly := slices.IndexFunc(f.schema.Columns, func(c dataset.Column) bool { return c.Name == kept.Name }); exactly >= 0 {
			columns[k] = exactly
		}
	}
	var row []float64
	return func(w rowWriter, k, i int) {
		if k == 0 {
			row = matched.Row(row, i)
		}
		j, cell := columns[k], part.Kept()[k].Cells[i]
		switch {
		case j < 0 || predictions[i].Skipped:
			w.Text(cell)
		case math.IsNaN(row[j]):
			writeValue(w, f.schema.Columns[j], f.fillings[predictions[i].Map.Unit][j])
		case f.schema.Columns[j].Categories == nil && strings.Contains(cell, ","):
			// The filled values have a decimal point, and a column must not mix the two.
			w.Float(row[j])
		default:
			w.Text(cell)
		}
	}, nil
}
