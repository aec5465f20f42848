package main

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

func (m mapView) export(_ context.Context, part string, scaled bool) (table, error) {
	switch part {
	case "prototypes":
		if scaled {
			return unitTable(numberColumns(m.Features()...), m.ScaledPrototypes()), nil
		}
		return m.prototypesTable()
	case "umatrix":
		heights, err := m.UMatrix()
		return unitTable(numberColumns("distance"), slices.Collect(slices.Chunk(heights, 1))), err
	case "units":
		return m.unitsTable(), nil
	}
	return table{}, errNoSuchPart(m.summary().Kind, part, "prototypes, units or umatrix")
}

func numberColumns(names ...string) []dataset.Column {
	columns := make([]dataset.Column, len(names))
	for j, name := range names {
		columns[j].Name = name
	}
	return columns
}

// withColumns appends the names of some columns, which are kept as they are so
// that the table reads back. A field that one of them repeats gives way.
func withColumns(fields []string, columns []dataset.Column) []string {
	names := dataset.Schema{Columns: columns}.Names()
	fields = slices.Clone(fields)
	for at := range fields {
		for slices.Contains(names, fields[at]) {
			fields[at] = "map_" + fields[at]
		}
	}
	return append(fields, names...)
}

func unitTable(columns []dataset.Column, rows [][]float64) table {
	return table{header: withColumns([]string{"unit"}, columns), keys: 1, write: func(w rowWriter) {
		for unit, row := range rows {
			w.Int(unit)
			writeValues(w, columns, row)
			w.EndRow()
		}
	}}
}

// prototypesTable ends with what else --init needs to give the map back.
func (m mapView) prototypesTable() (table, error) {
	rows, err := m.PrototypeRows()
	if err != nil {
		return table{}, err
	}
	schema := m.Schema()
	labelled := rows.Classes() != nil && schema.LabelColumn != ""
	header := withColumns([]string{"unit"}, schema.Columns)
	for _, shares := range rows.Kept() {
		header = append(header, shares.Name)
	}
	if labelled {
		header = append(header, schema.LabelColumn)
	}
	return table{header: header, keys: 1, extras: len(header) - 1 - len(schema.Columns), write: func(w rowWriter) {
		for unit := range rows.Len() {
			w.Int(unit)
			writeValues(w, schema.Columns, rows.Row(nil, unit))
			for _, shares := range rows.Kept() {
				w.Float(shares.Values[unit])
			}
			if labelled {
				w.Text(rows.Label(unit))
			}
			w.EndRow()
		}
	}}, nil
}

// unitsTable has the same fields for every map, empty where they do not apply, and with a target one more.
func (m mapView) unitsTable() table {
	place := gridFields(m.Settings().Grid)
	if place == nil {
		place = []string{"grid_row", "grid_col"}
	}
	header := slices.Concat([]string{"unit"}, place, []string{"x", "y", "hits", "mean_distance", "label", "purity", "segment"})
	if m.Regresses() {
		header = append(header, "prediction")
	}
	return table{header: header, write: func(w rowWriter) {
		for index, unit := range m.Units() {
			w.Int(index)
			where := slices.Repeat([]float64{math.NaN()}, len(place)+2)
			if unit.Point != nil {
				where = slices.Concat(unit.Point, []float64{unit.X, unit.Y})
			}
			for _, value := range where {
				w.Float(value)
			}
			w.Int(unit.Hits)
			w.Float(unit.MeanDistance)
			writeOptional(w, unit.Label)
			w.Float(unit.Purity)
			writeOptional(w, unit.Segment)
			if m.Regresses() {
				w.Float(unit.Value)
			}
			w.EndRow()
		}
	}}
}

func writeOptional(w rowWriter, text string) {
	if text == "" {
		w.Float(math.NaN())
	} else {
		w.Text(text)
	}
}
