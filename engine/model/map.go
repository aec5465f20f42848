package model

import (
	"context"
	"iter"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// Map is a k-means, SOM, STM or LVQ as a [Model].
type Map struct{ *stm.Model }

// Unwrap implements [Model].
func (m Map) Unwrap() Fitted { return m.Model }

// Kind implements [Model].
func (m Map) Kind() string { return string(m.Settings().Kind) }

// Predict implements [Model].
func (m Map) Predict(ctx context.Context, data *dataset.Dataset, device backend.Backend) ([]Prediction, error) {
	own, err := m.Model.Predict(ctx, data, device)
	return predictionsOf(own, mapPrediction), err
}

// PredictRow implements [Model].
func (m Map) PredictRow(row []float64) (Prediction, error) {
	own, err := m.Model.PredictRow(row)
	return mapPrediction(&own), err
}

func mapPrediction(p *stm.Prediction) Prediction {
	return Prediction{Skipped: p.Skipped, Label: p.Label, Percentile: p.Percentile, Map: p}
}

// Explain implements [Model].
func (m Map) Explain(row []float64) (Explanation, error) {
	own, err := m.Model.Explain(row)
	return Explanation{Map: &own}, err
}

// Evaluate implements [Model].
func (m Map) Evaluate(ctx context.Context, data *dataset.Dataset, device backend.Backend) (Scores, error) {
	own, err := m.Model.Evaluate(ctx, data, device)
	return MapScores(own), err
}

// EvaluateParts implements [Model].
func (m Map) EvaluateParts(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (Scores, error) {
	own, err := m.Model.EvaluateParts(ctx, parts, ranks, device)
	return MapScores(own), err
}

// MapScores returns a map's scores in the common form.
func MapScores(s stm.Scores) Scores {
	return Scores{
		Rows: s.Rows, SkippedRows: s.SkippedRows, Classification: s.Classification,
		QuantizationError: &s.QuantizationError, Inertia: &s.Inertia, TopographicError: s.TopographicError,
		AnchorAccuracy: s.AnchorAccuracy, AnchorDistance: s.AnchorDistance,
	}
}
