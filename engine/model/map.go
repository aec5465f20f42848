package model

import (
	"context"
	"iter"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/scoring"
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
	return Prediction{Skipped: p.Skipped, Label: p.Label, Value: p.Value, Percentile: p.Percentile, Map: p}
}

// Explain implements [Model].
func (m Map) Explain(row []float64) (Explanation, error) {
	own, err := m.Model.Explain(row)
	return Explanation{Map: &own}, err
}

// Evaluate implements [Model].
func (m Map) Evaluate(ctx context.Context, data *dataset.Dataset, device backend.Backend) (Scores, error) {
	return m.EvaluateParts(ctx, data.Large().Parts(), nil, device)
}

// EvaluateParts implements [Model].
func (m Map) EvaluateParts(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (Scores, error) {
	own, err := m.Model.EvaluateParts(ctx, parts, ranks, device)
	if err != nil {
		return MapScores(own), err
	}
	return m.fullScores(own), nil
}

// Monitor is [stm.Model.Monitor], with the scores of EvaluateParts.
func (m Map) Monitor(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (Scores, stm.Drift, error) {
	own, drift, err := m.Model.Monitor(ctx, parts, ranks, device)
	if err != nil {
		return MapScores(own), drift, err
	}
	return m.fullScores(own), drift, nil
}

// fullScores adds to MapScores what the map knows of its training rows.
func (m Map) fullScores(own stm.Scores) Scores {
	scores := MapScores(own)
	if own.Classification != nil && len(m.Classes()) == 2 && m.AllLabelled() {
		scores.Baseline = scoring.ClassBaseline(own.Classification, m.rowsOfTwoClasses())
	}
	if m.areTrainingRows(own) {
		scores.SeenRows = own.Rows
	}
	return scores
}

// rowsOfTwoClasses counts the training rows of each class, which with only two follows from the units' purities.
func (m Map) rowsOfTwoClasses() []float64 {
	first := m.Classes()[0]
	rows := make([]float64, 2)
	for _, unit := range m.Units() {
		if unit.Hits == 0 {
			continue
		}
		ofFirst := math.Round(unit.Purity * float64(unit.Hits))
		if unit.Label != first {
			ofFirst = float64(unit.Hits) - ofFirst
		}
		rows[0] += ofFirst
		rows[1] += float64(unit.Hits) - ofFirst
	}
	return rows
}

// areTrainingRows compares the rows' count and their distances from their winners with
// the units' own records. Distances of 0 tell nothing: new rows of few distinct values have those too.
func (m Map) areTrainingRows(s stm.Scores) bool {
	hits := 0
	distances := 0.0
	for _, unit := range m.Units() {
		if unit.Hits > 0 {
			hits += unit.Hits
			distances += float64(unit.MeanDistance * float64(unit.Hits))
		}
	}
	// Hits count weights, and Rows does not.
	countsAgree := hits == s.Rows || m.Schema().WeightColumn != ""
	return countsAgree && math.Abs(distances/float64(hits)-s.QuantizationError) < 1e-10*s.QuantizationError
}

// MapScores returns a map's scores in the common form. The baseline answers the commonest class of the scored rows.
func MapScores(s stm.Scores) Scores {
	scores := Scores{
		Rows: s.Rows, SkippedRows: s.SkippedRows, Classification: s.Classification,
		QuantizationError: &s.QuantizationError, Inertia: &s.Inertia, TopographicError: s.TopographicError,
		Silhouette: s.Silhouette, SegmentAgreement: s.SegmentAgreement,
		AnchorAccuracy: s.AnchorAccuracy, AnchorDistance: s.AnchorDistance,
		R2: s.R2, RMSE: s.RMSE, MAE: s.MAE, Baseline: s.Baseline,
	}
	if s.Classification != nil {
		scores.Baseline = scoring.ClassBaseline(s.Classification, scoring.Shares(s.Classification))
	}
	return scores
}
