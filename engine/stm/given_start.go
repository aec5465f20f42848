package stm

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// PrototypeRows returns the prototypes as the Config.Prototypes that gives this
// map back. Each category's share is a kept column named COLUMN=CATEGORY, and an
// LVQ's rows bear their units' labels.
func (m *Model) PrototypeRows() (*dataset.Dataset, error) {
	description := dataset.Description{Schema: m.Schema(), Kept: m.shareColumns()}
	description.AnchorColumns = nil
	if m.description.Settings.Kind == LVQ {
		for unit := range m.labels {
			description.Labels = append(description.Labels, m.label(unit))
		}
	}
	return dataset.New(slices.Concat(m.Prototypes()...), len(description.Columns), description)
}

func shareName(column dataset.Column, category string) string { return column.Name + "=" + category }

func (m *Model) shareColumns() (columns []dataset.TextColumn) {
	for _, column := range m.Schema().Columns {
		for _, category := range column.Categories {
			columns = append(columns, dataset.TextColumn{Name: shareName(column, category)})
		}
	}
	if columns == nil {
		return nil
	}
	for _, prototype := range m.ScaledPrototypes() {
		for k, share := range slices.Concat(m.space.Pipeline.Shares(prototype)...) {
			columns[k].Values = append(columns[k].Values, share)
			columns[k].Cells = append(columns[k].Cells, strconv.FormatFloat(share, 'g', -1, 64))
		}
	}
	return columns
}

func (f *fitting) givenStart(ctx context.Context) ([]float32, error) {
	given, err := f.Prototypes.Match(f.rows.Pipeline.Schema())
	if err != nil {
		return nil, fmt.Errorf("the start: %w", err)
	}
	if given.Len() != f.Units {
		return nil, given.Errorf(-1, "the start has %d prototypes but the map has %d units: give one row for each unit, or change the map's size", given.Len(), f.Units)
	}
	table, skipped, err := f.rows.Prepare(ctx, given, f.rows.Device)
	if err != nil {
		return nil, err
	}
	if unit := slices.Index(skipped, true); unit >= 0 {
		return nil, given.Errorf(unit, problemNoPrototype)
	}
	prototypes := table.Values()
	return prototypes, f.restoreShares(prototypes, given)
}

const problemNoPrototype = "a starting prototype needs every value and, for cosine distance, one that is not 0"

// restoreShares gives starting prototypes the shares of the categories, if their rows have them.
func (f *fitting) restoreShares(prototypes []float32, given *dataset.Dataset) error {
	shares, err := newShareReader(f.rows.Pipeline.Schema(), given)
	if err != nil || !shares.found {
		return err
	}
	mapper := f.rows.NewMapper()
	for unit := range given.Len() {
		prototype, err := mapper.Blend(given, unit, shares.of(unit, given.Row(nil, unit)))
		if prototype == nil {
			return cmp.Or[error](err, given.Errorf(unit, problemNoPrototype))
		}
		copy(prototypes[unit*len(prototype):], prototype)
	}
	return nil
}

// shareReader finds the shares among a start's kept columns.
type shareReader struct {
	// values holds a share for each column, category and unit; nil for a category that has no column.
	values [][][]float64
	found  bool
}

func newShareReader(schema dataset.Schema, given *dataset.Dataset) (shareReader, error) {
	var names []string
	for _, column := range given.Kept() {
		names = append(names, column.Name)
	}
	index := spelling.NewIndex(names)
	r := shareReader{values: make([][][]float64, len(schema.Columns))}
	for j, column := range schema.Columns {
		r.values[j] = make([][]float64, len(column.Categories))
		for k, category := range column.Categories {
			at, ok := index.Find(shareName(column, category))
			if !ok {
				continue
			}
			shares := given.Kept()[at].Values
			if shares == nil || slices.ContainsFunc(shares, math.IsNaN) {
				return r, given.Errorf(-1, "column %q needs a share for every prototype: fill it with numbers, or remove it", names[at])
			}
			r.values[j][k] = shares
			r.found = true
		}
	}
	return r, nil
}

// of returns a unit's shares. A column whose category is not its largest share
// has been edited by hand, so that category holds and the column gets none.
func (r shareReader) of(unit int, row []float64) prepare.Shares {
	all := make(prepare.Shares, len(row))
	for j, categories := range r.values {
		shares := make([]float64, len(categories))
		for k, values := range categories {
			if values != nil {
				shares[k] = values[unit]
			}
		}
		if len(shares) == 0 || slices.Max(shares) <= 0 {
			continue
		}
		// The row may name a category that the training rows lack.
		known := row[j] >= 0 && row[j] < float64(len(shares))
		if !known || shares[int(row[j])] == slices.Max(shares) {
			all[j] = shares
		}
	}
	return all
}
