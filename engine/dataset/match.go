package dataset

import (
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// Match returns the data as a model with that schema reads it. Columns match by
// name, or by position where either side has no names. Categories and labels
// match by their text; categories that the schema lacks come after its own, or
// join its pool.
func (d *Dataset) Match(schema Schema) (*Dataset, error) {
	if err := d.checkSpillover(schema); err != nil {
		return nil, err
	}
	sources, err := d.sourcesOf(schema)
	if err != nil {
		return nil, err
	}
	matched := *d
	matched.schema.Columns, matched.schema.ImageShape = slices.Clone(schema.Columns), schema.ImageShape
	recodings := make([][]float64, len(sources))
	moved := len(sources) != len(d.schema.Columns) || !slices.IsSorted(sources)
	for k, j := range sources {
		if recodings[k], err = matched.schema.Columns[k].adopt(d.schema.Columns[j]); err != nil {
			return nil, d.Errorf(-1, "%v", err)
		}
		moved = moved || recodings[k] != nil
	}
	if moved {
		matched.values = d.rearranged(sources, recodings)
	}
	matched.respellLabels(schema)
	if slices.ContainsFunc(schema.Columns, func(c Column) bool { return c.Logarithmic }) {
		if err := matched.checkValues(); err != nil {
			return nil, err
		}
	}
	return &matched, nil
}

// sourcesOf finds the column of the data for each column of a schema.
func (d *Dataset) sourcesOf(schema Schema) ([]int, error) {
	have, want := d.schema.Names(), schema.Names()
	sources := make([]int, len(want))
	if d.schema.Unnamed || schema.Unnamed || slices.Equal(have, want) {
		if len(have) != len(want) {
			return nil, d.Errorf(-1, "rows have %d columns but the model was trained on %d: give it data of the same width", len(have), len(want))
		}
		for k := range sources {
			sources[k] = k
		}
		return sources, nil
	}
	index := spelling.NewIndex(have)
	for k, name := range want {
		var found bool
		sources[k], found = index.Find(name)
		if !found {
			return nil, d.Errorf(-1, "there is no column %q, which the model was trained on: add it, or correct its name", name)
		}
	}
	return sources, nil
}

// adopt adds the categories that only the source has, and returns the new index
// of each of the source's; nil if none changes.
func (c *Column) adopt(source Column) (recoding []float64, err error) {
	switch {
	case c.Categories == nil && source.Categories != nil:
		return nil, fmt.Errorf("column %q holds categories but the model was trained on numbers: read it with the model's schema", c.Name)
	case c.Categories != nil && source.Categories == nil:
		return nil, fmt.Errorf("column %q holds numbers but the model was trained on categories: read it with the model's schema", c.Name)
	case slices.Equal(c.Categories, source.Categories):
		return nil, nil
	}
	index := spelling.NewIndex(c.Categories)
	c.Categories = slices.Clone(c.Categories)
	for _, category := range source.Categories {
		at, known := index.Find(category)
		if !known && c.Pooled {
			at = len(c.Categories) - 1
		} else if !known {
			at, c.Categories = len(c.Categories), append(c.Categories, category)
		}
		recoding = append(recoding, float64(at))
	}
	return recoding, nil
}

func (d *Dataset) rearranged(sources []int, recodings [][]float64) values {
	if sparse := d.sparseRearranged(sources, recodings); sparse != nil {
		return sparse
	}
	values := make(cells[float64], 0, d.rows*len(sources))
	var row []float64
	for i := range d.rows {
		row = d.Row(row, i)
		for k, j := range sources {
			value := row[j]
			if recodings[k] != nil && value >= 0 {
				value = recodings[k][int(value)]
			}
			values = append(values, value)
		}
	}
	return values
}

// respellLabels writes each label as the schema's classes spell it.
func (d *Dataset) respellLabels(schema Schema) {
	if schema.ExactLabels || d.schema.ExactLabels || d.labels == nil {
		return
	}
	index, respelled := spelling.NewIndex(schema.Classes), slices.Clone(d.schema.Classes)
	for class, name := range respelled {
		if at, known := index.Find(name); known {
			respelled[class] = schema.Classes[at]
		}
	}
	if slices.Equal(respelled, d.schema.Classes) {
		return
	}
	labels := make([]string, d.rows)
	for i, class := range d.labels {
		if class >= 0 {
			labels[i] = respelled[class]
		}
	}
	d.setLabels(labels)
}
