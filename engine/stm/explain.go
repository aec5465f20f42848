package stm

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
)

// Explanation says why a row is where it is on a map.
type Explanation struct {
	Prediction
	// RunnerUp is the next nearest unit, or -1 on a map of one unit.
	RunnerUp int
	// Columns divides the squared distance among the columns, largest first.
	Columns []ColumnShare
}

// ColumnShare compares a row with its winner's prototype in one column.
type ColumnShare struct {
	// Column is an input column or, where features mix columns, a feature.
	Column           dataset.Column
	Value, Prototype float64
	// Share is the column's part of the squared distance; 0 if that is 0.
	Share float64
}

// Explain explains one row, given as to [Model.PredictRow].
func (m *Model) Explain(row []float64) (Explanation, error) {
	prediction, err := m.PredictRow(row)
	if err != nil || prediction.Skipped {
		return Explanation{Prediction: prediction}, err
	}
	reader := m.rowReader()
	defer m.rowReaders.Put(reader)
	if err := reader.store(reader.stored, row); err != nil {
		return Explanation{}, err
	}
	runnerUp, _ := nearestUnit(reader.stored, m.prototypes, func(unit int) bool { return unit != prediction.Unit })
	return Explanation{prediction, runnerUp, m.columnShares(row, reader.stored, prediction.Unit)}, nil
}

// ExplainAll explains every row, in order, with its index in the data.
func (m *Model) ExplainAll(ctx context.Context, data *dataset.Dataset, device backend.Backend) (iter.Seq2[int, Explanation], error) {
	p, err := m.place(ctx, data, device, true)
	if err != nil {
		return nil, err
	}
	return func(yield func(int, Explanation) bool) {
		scratch := make([]float32, m.frame.width())
		for i := range p.data.Len() {
			e := Explanation{Prediction: m.placed(p, i)}
			if !e.Skipped {
				e.RunnerUp, e.Columns = int(p.RunnersUp[i]), m.columnShares(p.data.Row(nil, i), p.rows.row(scratch, i), e.Unit)
			}
			if !yield(i, e) {
				return
			}
		}
	}, nil
}

func (m *Model) columnShares(row []float64, stored []float32, unit int) []ColumnShare {
	prototype, sources := widened(m.prototype(unit)), m.frame.pipeline.Sources()
	columns, shown := m.Schema().Columns, m.frame.original(prototype)
	if sources == nil {
		columns, sources = nil, countTo(len(stored))
		row, shown = m.frame.scaled(widened(stored)), m.frame.scaled(prototype)
		for _, name := range m.frame.pipeline.Features() {
			columns = append(columns, dataset.Column{Name: name})
		}
	}
	shares, total := make([]ColumnShare, len(columns)), 0.0
	for j, column := range columns {
		shares[j] = ColumnShare{Column: column, Value: row[j], Prototype: shown[j]}
	}
	for feature, j := range sources {
		gap := float64(stored[feature]) - prototype[feature]
		shares[j].Share += float64(gap * gap)
		total += float64(gap * gap)
	}
	for j := range shares {
		shares[j].Share /= cmp.Or(total, 1)
	}
	slices.SortStableFunc(shares, func(a, b ColumnShare) int { return cmp.Compare(b.Share, a.Share) })
	return shares
}
