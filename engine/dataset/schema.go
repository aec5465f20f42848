package dataset

import (
	"fmt"
	"slices"
)

// Column is one input column.
type Column struct {
	Name string `json:"name"`
	// Categories, if any, are the texts that the column's values index.
	Categories []string `json:"categories,omitempty"`
}

// Category returns the text that a value stands for; empty if there is none.
func (c Column) Category(value float64) string {
	if value >= 0 && value < float64(len(c.Categories)) {
		return c.Categories[int(value)]
	}
	return ""
}

// Missing says what becomes of a row that lacks a value, held as NaN.
type Missing string

// The rules for missing values. The zero value refuses them.
const (
	MissingRefuse Missing = "refuse"
	MissingDrop   Missing = "drop"
	MissingMean   Missing = "mean"
)

// Schema is what a model remembers of its training data, so that later data
// can be read the same way.
type Schema struct {
	Columns []Column `json:"columns"`
	// Unnamed says that the source had no header, so the names are made up.
	Unnamed bool `json:"unnamed,omitempty"`
	// LabelColumn and IDColumn name the columns that held labels and ids.
	LabelColumn string `json:"label_column,omitempty"`
	IDColumn    string `json:"id_column,omitempty"`
	// ImageShape is height, width and perhaps channels, if rows are images.
	ImageShape []int   `json:"image_shape,omitempty"`
	Missing    Missing `json:"missing,omitempty"`
	// SourceColumns names all the source's columns in order, if they are not
	// just Columns, so that a later file of that width needs no header.
	SourceColumns []string `json:"source_columns,omitempty"`
	// ExactLabels keeps labels apart that differ only in case or outer spaces.
	ExactLabels bool `json:"exact_labels,omitempty"`
}

// Names returns the names of the columns.
func (s Schema) Names() []string {
	names := make([]string, len(s.Columns))
	for j, column := range s.Columns {
		names[j] = column.Name
	}
	return names
}

// Validate reports a schema that contradicts itself.
func (s Schema) Validate() error {
	if len(s.Columns) == 0 {
		return fmt.Errorf("there is no column of numbers to use")
	}
	if !slices.Contains([]Missing{"", MissingRefuse, MissingDrop, MissingMean}, s.Missing) {
		return fmt.Errorf("unknown rule %q for missing values: use refuse, drop or mean", s.Missing)
	}
	if s.ImageShape == nil {
		return nil
	}
	cells := 1.0
	for _, length := range s.ImageShape {
		cells *= float64(max(length, 0))
	}
	if len(s.ImageShape) < 2 || cells != float64(len(s.Columns)) {
		return fmt.Errorf("image shape %v does not fit rows of %d columns: give a height and width whose product is that",
			s.ImageShape, len(s.Columns))
	}
	return nil
}

func madeUpColumns(count int) []Column {
	columns := make([]Column, count)
	for j := range columns {
		columns[j].Name = fmt.Sprintf("x%d", j+1)
	}
	return columns
}
