package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/fileout"
)

// RowOf makes a row for a model with this schema of a record, which has a cell
// for each column's name. Other keys are ignored.
//
// Names and cells are read as those of a CSV file with decimal points are: letter
// case and outer spaces do not matter, and 1.0 is the category 1. An empty cell or
// a mark such as NA gives NaN, which the model takes by its rule for missing
// values. A category that the schema lacks gives -1, which counts as none of them,
// or else the column's pool.
// A lacking column or a bad number is an [*Error] that names the column.
func (s Schema) RowOf(record map[string]string) ([]float64, error) {
	row := make([]float64, len(s.Columns))
	markers := spelling.NewMarkers(s.MissingValues)
	for j, column := range s.Columns {
		cell, err := s.cellOf(record, column.Name)
		if err == nil {
			row[j], err = column.valueOf(strings.TrimSpace(cell), markers)
		}
		if err != nil {
			return nil, &Error{Row: -1, ColumnName: column.Name, Problem: err.Error()}
		}
	}
	return row, nil
}

// cellOf looks for a name, or else for another spelling that is no other column's name.
func (s Schema) cellOf(record map[string]string, name string) (string, error) {
	if cell, ok := record[name]; ok {
		return cell, nil
	}
	var keys []string
	for key := range record {
		if spelling.Key(key) == spelling.Key(name) && !slices.Contains(s.Names(), key) {
			keys = append(keys, key)
		}
	}
	switch len(keys) {
	case 0:
		return "", errors.New("the record lacks this column, which the model was trained on: add it, or correct its name")
	case 1:
		return record[keys[0]], nil
	}
	slices.Sort(keys)
	return "", fmt.Errorf("the record has it as %s: keep one", quote.List(keys...))
}

func (c Column) valueOf(cell string, markers spelling.Markers) (float64, error) {
	if c.Categories != nil {
		return c.categoryOf(fileout.Unguard(cell), markers), nil
	}
	value, kind := spelling.Notation{}.Read([]byte(cell), markers)
	_, sign := spelling.CutSign([]byte(cell))
	switch {
	case kind == spelling.Missing || markers.HasValue(value) && !spelling.IsTruth(cell):
		return math.NaN(), nil
	case kind == spelling.Number || kind == spelling.Amount && spelling.SignSuits(string(sign), c.Sign):
		return value, nil
	case kind == spelling.Amount:
		return 0, fmt.Errorf("%s has a sign that the training rows lack: give the bare number, in their units", quote.List(cell))
	case kind == spelling.TooLarge:
		return 0, fmt.Errorf("%s is past the limit of ±%g: rescale the column", quote.List(cell), LargestValue)
	}
	return 0, fmt.Errorf("%s is not a number: give one such as 1234.5", quote.List(cell))
}

func (c Column) categoryOf(cell string, markers spelling.Markers) float64 {
	at := slices.Index(c.Categories, cell)
	if at >= 0 {
		return float64(at)
	}
	if spelling.IsMissing(cell) || markers.Has(cell) {
		return math.NaN()
	}
	key := spelling.Key(cell)
	at = slices.IndexFunc(c.Categories, func(category string) bool { return spelling.Key(category) == key })
	if at < 0 && c.Pooled {
		at = len(c.Categories) - 1
	}
	return float64(at)
}
