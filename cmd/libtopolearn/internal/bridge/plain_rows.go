package bridge

import (
	"reflect"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
)

// plainRows takes a matrix that is already in a model's columns, and so leaves the reader
// nothing to decide. The reader's work on each column would outlast the prediction of a
// few rows. It returns nil for any other rows, and for faulty ones, so that the reader words the error.
func (c *call) plainRows(schema dataset.Schema) *dataset.Dataset {
	r := c.Rows
	needsReading := func(column dataset.Column) bool { return column.Categories != nil || column.Sign != "" }
	switch {
	case r == nil || r.Columns != nil || r.Labels != nil || r.Weights != nil:
		return nil
	case !reflect.DeepEqual(c.Read, read.Options{Totals: c.Read.Totals}):
		// An array has no row of totals, but any other option needs the reader.
		return nil
	case schema.MissingValues != nil || slices.ContainsFunc(schema.Columns, needsReading):
		return nil
	}
	description := dataset.Description{
		Schema: dataset.Schema{Columns: schema.Columns, Unnamed: schema.Unnamed, ImageShape: schema.ImageShape, Missing: schema.Missing},
		File:   r.Name,
	}
	m, err := c.matrixOf(r)
	if err != nil {
		return nil
	}
	data, err := m.dataset(description)
	if err != nil {
		return nil
	}
	return data
}
