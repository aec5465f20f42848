package model

import (
	"context"
	"iter"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

const networkKind = "smnn"

// Network is an SMNN as a [Model].
type Network struct{ *smnn.Model }

// Unwrap implements [Model].
func (m Network) Unwrap() Fitted { return m.Model }

// Kind implements [Model].
func (m Network) Kind() string { return networkKind }

// Predict implements [Model].
func (m Network) Predict(ctx context.Context, data *dataset.Dataset, device backend.Backend) ([]Prediction, error) {
	own, err := m.Model.Predict(ctx, data, device)
	return predictionsOf(own, networkPrediction), err
}

// PredictRow implements [Model].
func (m Network) PredictRow(row []float64) (Prediction, error) {
	own, err := m.Model.PredictRow(row)
	return networkPrediction(&own), err
}

func networkPrediction(p *smnn.Prediction) Prediction {
	return Prediction{Skipped: p.Skipped, Label: p.Label, Value: p.Value, Percentile: p.Percentile, Network: p}
}

// Explain implements [Model].
func (m Network) Explain(row []float64) (Explanation, error) {
	own, err := m.Model.Explain(row)
	return Explanation{Network: &own}, err
}

// Evaluate implements [Model].
func (m Network) Evaluate(ctx context.Context, data *dataset.Dataset, device backend.Backend) (Scores, error) {
	own, err := m.Model.Evaluate(ctx, data, device)
	return NetworkScores(own), err
}

// EvaluateParts implements [Model].
func (m Network) EvaluateParts(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (Scores, error) {
	own, err := m.Model.EvaluateParts(ctx, parts, ranks, device)
	return NetworkScores(own), err
}

// NetworkScores returns a network's scores in the common form.
func NetworkScores(s smnn.Scores) Scores {
	return Scores{
		Rows: s.Rows, SkippedRows: s.SkippedRows, Classification: s.Classification,
		LogLoss: s.LogLoss, ROCAUC: s.ROCAUC, Detection: s.Detection,
		R2: s.R2, RMSE: s.RMSE, MAE: s.MAE, Coverage: s.Coverage,
		Baseline: s.Baseline, SeenRows: s.SeenRows,
	}
}
