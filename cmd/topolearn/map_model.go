package main

import (
	"context"
	"iter"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// mapModel is a map as the commands use it.
type mapModel struct{ *stm.Model }

func (m mapModel) summary() summary {
	settings, history := m.Settings(), m.History()
	// The flags write none as 0, where a Config has its own constants.
	settings.Epochs, settings.Tolerance = max(0, settings.Epochs), max(0, settings.Tolerance)
	return summary{Kind: string(settings.Kind), Epochs: len(history.Errors), Converged: history.Converged, HoldsRows: m.HoldsTrainingRows(), Settings: settings}
}

// gridFields names a point's coordinates; none without a grid.
func gridFields(g stm.Grid) []string {
	if g.Units() == 0 {
		return nil
	}
	return []string{"grid_row", "grid_col", "grid_layer"}[:len(g.Point(0))]
}

func (m mapModel) answerFields() []string {
	fields := append(append([]string{"unit"}, gridFields(m.Settings().Grid)...), "distance", "percentile")
	if m.Classes() != nil {
		fields = append(fields, "label")
	}
	if m.Segments() != nil {
		fields = append(fields, "segment")
	}
	return fields
}

func (m mapModel) predict(ctx context.Context, data *dataset.Dataset, device backend.Backend) (answers, error) {
	predictions, err := m.Predict(ctx, data, device)
	return mapAnswers{predictions, m.Units()}, err
}

type mapAnswers struct {
	predictions []stm.Prediction
	units       []stm.Unit
}

func (a mapAnswers) percentile(i int) (float64, bool) {
	return a.predictions[i].Percentile, !a.predictions[i].Skipped
}

func (a mapAnswers) write(w rowWriter, i int) {
	p := a.predictions[i]
	w.Int(p.Unit)
	for _, coordinate := range a.units[p.Unit].Point {
		w.Int(int(coordinate))
	}
	w.Float(p.Distance)
	w.Float(p.Percentile)
	if p.Label != "" {
		w.Text(p.Label)
	}
	if p.Segment != "" {
		w.Text(p.Segment)
	}
}

func (m mapModel) evaluate(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], ranks dataset.Ranks, device backend.Backend) (any, error) {
	return m.EvaluateParts(ctx, parts, ranks, device)
}

func (m mapModel) trainingScores(ctx context.Context, data *dataset.Large, device backend.Backend) (any, error) {
	return m.EvaluateParts(ctx, data.Parts(), data.Options().Ranks, device)
}
