package stm

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/simd"
)

// Explanation says why a row is where it is on a map.
type Explanation struct {
	Prediction
	// RunnerUp is the next nearest unit, or -1 on a map of one unit.
	RunnerUp int
	// Columns divides the squared distance among the columns, largest first.
	Columns []ColumnShare
	// Layers divides it among the layers, largest first. It is nil without layers, or with principal components.
	Layers []LayerShare `json:",omitempty"`
	// Rival is nil unless the model has segments or is k-means, and has more than one group.
	Rival *Rival `json:",omitempty"`
}

// LayerShare is a layer's part of a row's squared distance from its winner.
type LayerShare struct {
	Name  string  `json:"name"`
	Share float64 `json:"share"`
}

// ColumnShare compares a row with its winner's prototype in one column.
type ColumnShare struct {
	// Column is an input column or, with principal components, a feature.
	Column           dataset.Column
	Value, Prototype float64
	// Share is the column's part of the squared distance, or of the Manhattan distance itself. It is 0 if that is 0, and at a gap that is skipped.
	Share float64
}

// Explain explains one row, given as to [Model.PredictRow].
func (m *Model) Explain(row []float64) (Explanation, error) {
	mapper := m.mappers.Get().(*rows.Mapper)
	defer m.mappers.Put(mapper)
	prediction, prepared, err := m.predictRow(mapper, row)
	if err != nil || prediction.Skipped {
		return Explanation{Prediction: prediction}, err
	}
	ruler := mapper.From(prepared)
	runnerUp, _ := ruler.Nearest(m.prototypes, func(unit int) bool { return unit != prediction.Unit })
	if m.IsSparse() {
		runnerUp, _ = m.nearestSparse(prepared, prediction.Unit)
	}
	columns := m.columnShares(row, prepared, ruler, prediction.Unit)
	return Explanation{prediction, runnerUp, columns, m.layerShares(columns), m.rival(row, prepared, ruler, prediction.Unit)}, nil
}

// ExplainAll explains every row, in order, with its index in the data.
func (m *Model) ExplainAll(ctx context.Context, data *dataset.Dataset, device backend.Backend) (iter.Seq2[int, Explanation], error) {
	a, err := m.assign(ctx, data, device, true)
	if err != nil {
		return nil, err
	}
	return func(yield func(int, Explanation) bool) {
		scratch := make([]float32, m.space.Width())
		ruler := a.table.NewRuler()
		for i := range a.data.Len() {
			e := Explanation{Prediction: m.predictionAt(a, i)}
			if !e.Skipped {
				e.RunnerUp = int(a.RunnersUp[i])
				prepared := a.table.Row(scratch, i)
				ruler.From(prepared)
				row := a.data.Row(nil, i)
				e.Rival = m.rival(row, prepared, ruler, e.Unit)
				e.Columns = m.columnShares(row, prepared, ruler, e.Unit)
				e.Layers = m.layerShares(e.Columns)
			}
			if !yield(i, e) {
				return
			}
		}
	}, nil
}

// columnShares takes a ruler that measures from the prepared row.
func (m *Model) columnShares(row []float64, prepared []float32, ruler *simd.Ruler, unit int) []ColumnShare {
	shares := m.columnTerms(row, prepared, ruler, unit)
	total := 0.0
	for _, c := range shares {
		total += c.Share
	}
	for j := range shares {
		shares[j].Share /= cmp.Or(total, 1)
	}
	slices.SortStableFunc(shares, func(a, b ColumnShare) int { return cmp.Compare(b.Share, a.Share) })
	return shares
}

// columnTerms is columnShares in the columns' own order, with each one's term of the distance as its Share.
func (m *Model) columnTerms(row []float64, prepared []float32, ruler *simd.Ruler, unit int) []ColumnShare {
	if m.space.Pipeline.Encodes() {
		return m.decodedTerms(row, unit)
	}
	prototype := rows.Converted[float64](m.prototype(unit))
	sources := m.space.Pipeline.Sources()
	columns := m.Schema().Columns
	shown := m.space.Original(prototype)
	if sources == nil {
		columns = nil
		sources = countTo(len(prepared))
		row, shown = m.space.Features(rows.Converted[float64](prepared)), m.space.Features(prototype)
		for _, name := range m.space.Pipeline.Features() {
			columns = append(columns, dataset.Column{Name: name})
		}
	}
	shares := make([]ColumnShare, len(columns))
	for j, column := range columns {
		shares[j] = ColumnShare{Column: column, Value: row[j], Prototype: shown[j]}
	}
	for feature, j := range sources {
		shares[j].Share += ruler.Term(m.prototype(unit), feature)
	}
	return shares
}

func (m *Model) layerShares(columns []ColumnShare) (layers []LayerShare) {
	settings := m.space.Pipeline.Settings()
	if settings.Layers == nil || m.space.Pipeline.Sources() == nil {
		return nil
	}
	shares := make(map[string]float64, len(columns))
	for _, c := range columns {
		shares[c.Column.Name] = c.Share
	}
	for _, layer := range settings.Layers {
		own := LayerShare{Name: layer.Name}
		for _, column := range layer.Columns {
			own.Share += shares[column]
		}
		layers = append(layers, own)
	}
	slices.SortStableFunc(layers, func(a, b LayerShare) int { return cmp.Compare(b.Share, a.Share) })
	return layers
}
