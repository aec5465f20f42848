package dataset

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// LargestValue is the limit on a value's size, 1e100: distances must stay finite.
const LargestValue = spelling.LargestNumber

// Description is all that a dataset has besides its values. Every field is
// optional: columns without names are called x1, x2 and so on.
type Description struct {
	Schema
	// Labels holds each row's class; an empty one marks an unlabelled row.
	Labels []string
	IDs    []string
	// File names the source in errors.
	File string
	// FirstRow is the position of the first row, if these are only part of the source's.
	FirstRow int
	// Ignored names the source's columns that were left out.
	Ignored []string
	// Kept and AnchorValues are columns that follow the rows and are not features.
	Kept         []TextColumn
	AnchorValues []NumberColumn
	// These are as the methods of a Dataset return them. TargetValues takes the place of Labels.
	TargetValues, RowWeights, Groups []float64
}

// Dataset is a table of rows. It never changes, so goroutines may share it.
// Slices that its methods return must not be written to.
type Dataset struct {
	schema  Schema
	file    string
	ignored []string

	// gaps says that these rows, or those that they were taken from, lack a value.
	gaps bool

	rows         int
	values       values
	labels       []int32
	ids          []string
	kept         []TextColumn
	anchorValues []NumberColumn
	numbers      rowNumbers
	// positions is nil while row i is still row first+i of the source.
	first     int
	positions []int
	// files is nil unless the rows come from several.
	files []string
}

// New makes a dataset of values, row after row. It keeps the slice.
func New[T Number](values []T, columns int, description Description) (*Dataset, error) {
	d := described(description)
	switch {
	case len(values) == 0:
		return nil, d.Errorf(-1, problemNoRows)
	case columns <= 0 || len(values)%columns != 0:
		return nil, d.Errorf(-1, "%d values do not make whole rows of %d columns", len(values), columns)
	}
	d.values = cells[T](values)
	return d.complete(len(values)/columns, columns, description.Labels)
}

const problemNoRows = "there are no rows: give at least one row of numbers"

// described returns a dataset that has no values yet.
func described(description Description) *Dataset {
	return &Dataset{
		schema: description.Schema, file: description.File, first: description.FirstRow, ignored: description.Ignored,
		ids: description.IDs, kept: description.Kept, anchorValues: description.AnchorValues,
		numbers: rowNumbers{description.TargetValues, description.RowWeights, description.Groups},
	}
}

// complete checks a dataset that has been given its values, and fills in what its description left out.
func (d *Dataset) complete(rows, columns int, labels []string) (*Dataset, error) {
	switch {
	case d.schema.Columns == nil:
		d.schema.Columns, d.schema.Unnamed = madeUpColumns(columns), true
	case len(d.schema.Columns) != columns:
		return nil, d.Errorf(-1, "%d columns are named but rows have %d", len(d.schema.Columns), columns)
	}
	d.rows = rows
	if err := d.schema.Validate(); err != nil {
		return nil, d.Errorf(-1, "%v", err)
	}
	if err := cmp.Or(d.checkLengths(labels), d.checkNumbers()); err != nil {
		return nil, err
	}
	d.nameNumbers()
	if len(d.ids) == 0 {
		d.ids = nil
	}
	if d.schema.AnchorColumns == nil {
		for _, column := range d.anchorValues {
			d.schema.AnchorColumns = append(d.schema.AnchorColumns, column.Name)
		}
	}
	d.setLabels(labels)
	if err := d.checkValues(); err != nil {
		return nil, err
	}
	return d, nil
}

// FromMatrix makes a dataset of a copy of a gonum matrix.
func FromMatrix(m mat.Matrix, description Description) (*Dataset, error) {
	rows, columns := m.Dims()
	values := make([]float64, rows*columns)
	for i := range rows {
		mat.Row(values[i*columns:][:columns], i, m)
	}
	return New(values, columns, description)
}

func (d *Dataset) setLabels(labels []string) {
	index := map[string]int32{}
	for _, label := range labels {
		index[label] = -1
	}
	d.schema.Classes = slices.DeleteFunc(spelling.Sorted(maps.Keys(index)), func(name string) bool { return name == "" })
	if len(d.schema.Classes) == 0 {
		d.schema.Classes, d.labels = nil, nil
		return
	}
	for class, name := range d.schema.Classes {
		index[name] = int32(class)
	}
	d.labels = make([]int32, len(labels))
	for i, label := range labels {
		d.labels[i] = index[label]
	}
}

func (d *Dataset) checkValues() error {
	if d.Bytes() != nil && !d.schema.hasCategories() {
		return nil
	}
	if !slices.ContainsFunc(d.schema.Columns, func(c Column) bool { return c.Logarithmic || c.Categories != nil }) && d.values.allOrdinary() {
		return nil
	}
	row := make([]float64, len(d.schema.Columns))
	for i := range d.rows {
		if !d.needsCheck(row, i) {
			continue
		}
		row = d.Row(row, i)
		lacks, err := d.schema.checkRow(row, d.schema.Missing.Allows())
		if err != nil {
			err.File, err.Row = d.File(i), d.Position(i)
			if source := d.schema.SourceColumns; source != nil {
				err.Column = slices.Index(source, err.ColumnName) + 1
			}
			return err
		}
		d.gaps = d.gaps || lacks
	}
	return nil
}

// Len returns the number of rows.
func (d *Dataset) Len() int { return d.rows }

// Schema returns the columns and their roles.
func (d *Dataset) Schema() Schema { return d.schema }

// Ignored names the source's columns that were left out.
func (d *Dataset) Ignored() []string { return d.ignored }

// Row returns row i in original units, in dst if that has room.
func (d *Dataset) Row(dst []float64, i int) []float64 {
	width := len(d.schema.Columns)
	dst = slices.Grow(dst[:0], width)[:width]
	d.values.row(dst, i)
	return dst
}

// Lacking names the columns in which row i has no value.
func (d *Dataset) Lacking(i int) (names []string) {
	if !d.gaps || !d.needsCheck(nil, i) {
		return nil
	}
	for j, value := range d.Row(nil, i) {
		if math.IsNaN(value) {
			names = append(names, d.schema.Columns[j].Name)
		}
	}
	return names
}

// Bytes returns all the values if they are held as bytes, and otherwise nil.
func (d *Dataset) Bytes() []uint8 {
	bytes, _ := d.values.(cells[uint8])
	return bytes
}

// Floats returns all the values if they are held as float32, and otherwise nil.
func (d *Dataset) Floats() []float32 {
	floats, _ := d.values.(cells[float32])
	return floats
}

// Classes returns the labels that occur: numbers by value, then other text byte
// by byte. It is nil if no row has a label.
func (d *Dataset) Classes() []string { return d.schema.Classes }

// Class returns row i's index in Classes, or -1 if it is unlabelled.
func (d *Dataset) Class(i int) int {
	if d.labels == nil {
		return -1
	}
	return int(d.labels[i])
}

// Label returns row i's label, empty if it has none.
func (d *Dataset) Label(i int) string {
	if class := d.Class(i); class >= 0 {
		return d.schema.Classes[class]
	}
	return ""
}

// IDs returns each row's id, or nil if the rows have none.
func (d *Dataset) IDs() []string { return d.ids }

// Position returns where row i stood in its source, counted from 0, before
// any row was dropped or held out.
func (d *Dataset) Position(i int) int {
	if d.positions == nil {
		return d.first + i
	}
	return d.positions[i]
}

// File returns the name of the source that row i came from.
func (d *Dataset) File(i int) string {
	if d.files == nil {
		return d.file
	}
	return d.files[i]
}
