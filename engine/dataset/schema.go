package dataset

import (
	"fmt"
	"math"
	"slices"
)

// Column is one input column.
type Column struct {
	Name string `json:"name"`
	// Categories, if any, are the texts that the column's values index.
	Categories []string `json:"categories,omitempty"`
	// Logarithmic says that a model takes log1p of the values, so they must be above -1.
	Logarithmic bool `json:"logarithmic,omitempty"`
	// Pooled says that the last category, [OtherCategory], stands for every value that has none of its own.
	Pooled bool `json:"pooled,omitempty"`
	// Sign is the currency or percent sign that the column's numbers were written with.
	Sign string `json:"sign,omitempty"`
}

// OtherCategory is the name under which a column's rare values are pooled.
const OtherCategory = "(other)"

// Category returns the text that a value stands for; empty if there is none.
func (c Column) Category(value float64) string {
	if value >= 0 && value < float64(len(c.Categories)) {
		return c.Categories[int(value)]
	}
	return ""
}

// Missing says what becomes of a row that lacks a value, held as NaN.
type Missing string

// The rules for missing values. In a Schema the zero value refuses them, and in
// the options of package read it is MissingKeep.
const (
	// MissingKeep fills a gap with its column's mean. An SMNN also learns from its being there.
	MissingKeep   Missing = "keep"
	MissingRefuse Missing = "refuse"
	MissingDrop   Missing = "drop"
	// MissingMean only fills the gap.
	MissingMean Missing = "mean"
)

// Fills reports whether a model with this rule answers for a row that lacks a value.
func (m Missing) Fills() bool { return m == MissingKeep || m == MissingMean }

// Allows reports whether a dataset with this rule may hold such a row.
func (m Missing) Allows() bool { return m.Fills() || m == MissingDrop }

// Schema is what a model remembers of its training data, so that later data
// can be read the same way.
type Schema struct {
	Columns []Column `json:"columns"`
	// Unnamed says that the source had no header, so the names are made up.
	Unnamed bool `json:"unnamed,omitempty"`
	// LabelColumn and IDColumn name the columns that held labels and ids.
	LabelColumn string `json:"label_column,omitempty"`
	IDColumn    string `json:"id_column,omitempty"`
	// These name the columns that held the number to predict, the rows' weights and their groups.
	TargetColumn string `json:"target_column,omitempty"`
	WeightColumn string `json:"weight_column,omitempty"`
	GroupColumn  string `json:"group_column,omitempty"`
	// AnchorColumns names those that held Dataset.AnchorValues.
	AnchorColumns []string `json:"target_columns,omitempty"`
	// ImageShape is height, width and perhaps channels, if rows are images. Up to
	// four channels may come first instead, if the width is more than that.
	ImageShape []int `json:"image_shape,omitempty"`
	// PictureBits is 8 or 16 if the rows came from picture files, which later ones are brought to.
	PictureBits int     `json:"picture_bits,omitempty"`
	Missing     Missing `json:"missing,omitempty"`
	// Spillover says whether the rows are compensated events of a cytometer.
	Spillover Spillover `json:"spillover,omitempty"`
	// MissingValues are further marks for no value, words or numbers, in the source's cells.
	MissingValues []string `json:"missing_values,omitempty"`
	// SourceColumns names all the source's columns in order, if they are not
	// just Columns, so that a later file of that width needs no header.
	SourceColumns []string `json:"source_columns,omitempty"`
	// Classes are the labels that occur. A Dataset fills them in, in the order of
	// [Dataset.Classes]; a saved model keeps the order that it was trained with.
	Classes []string `json:"classes,omitempty"`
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

// Width counts one for each column of numbers and each category.
func (s Schema) Width() (width int) {
	for _, column := range s.Columns {
		width += max(1, len(column.Categories))
	}
	return width
}

func (s Schema) hasCategories() bool {
	return slices.ContainsFunc(s.Columns, func(c Column) bool { return c.Categories != nil })
}

// Validate reports a schema that contradicts itself.
func (s Schema) Validate() error {
	if len(s.Columns) == 0 {
		return fmt.Errorf("there is no column of numbers to use")
	}
	if s.Missing != "" && s.Missing != MissingRefuse && !s.Missing.Allows() {
		return fmt.Errorf("unknown rule %q for missing values: use keep, refuse, drop or mean", s.Missing)
	}
	for _, column := range s.Columns {
		if (column.Categories != nil || column.Pooled) && len(column.Categories) == 0 {
			return fmt.Errorf("column %q has no categories: leave it out", column.Name)
		}
	}
	if !slices.Contains([]int{0, 8, 16}, s.PictureBits) {
		return fmt.Errorf("pictures cannot have %d bits: give 8 or 16", s.PictureBits)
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

// CheckRow reports a row that a model with this schema cannot answer for. A
// category that the schema lacks is given as -1.
func (s Schema) CheckRow(row []float64) error {
	if len(row) != len(s.Columns) {
		return &Error{Row: -1, Problem: fmt.Sprintf("the row has %d values but the model takes %d", len(row), len(s.Columns))}
	}
	if _, err := s.checkRow(row, s.Missing.Fills()); err != nil {
		return err
	}
	return nil
}

func (s Schema) checkRow(row []float64, mayLack bool) (lacks bool, _ *Error) {
	for j, value := range row {
		var problem string
		switch column := &s.Columns[j]; {
		case math.IsNaN(value) && mayLack:
			lacks = true
			continue
		case math.IsNaN(value):
			problem = "the value is NaN: fill it in, or choose the keep, drop or mean rule for missing values"
		case math.Abs(value) > LargestValue:
			problem = fmt.Sprintf("%g is past the limit of ±%g: rescale the column or remove the row", value, LargestValue)
		case column.Logarithmic && value <= -1:
			problem = fmt.Sprintf("log1p needs values above -1, and this is %g: correct it, or transform the column with asinh", value)
		case column.Categories != nil && (value != math.Floor(value) || value < -1 || value >= float64(len(column.Categories))):
			problem = fmt.Sprintf("%g is not the index of a category: give 0 to %d, or -1 for none of them", value, len(column.Categories)-1)
		default:
			continue
		}
		return false, &Error{Row: -1, Column: j + 1, ColumnName: s.Columns[j].Name, Problem: problem}
	}
	return lacks, nil
}

func madeUpColumns(count int) []Column {
	columns := make([]Column, count)
	for j := range columns {
		columns[j].Name = fmt.Sprintf("x%d", j+1)
	}
	return columns
}
