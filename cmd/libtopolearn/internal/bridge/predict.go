package bridge

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
)

type predictOptions struct {
	// Fields, if set, names the columns that are wanted.
	Fields   []string
	Decision smnn.Decision
}

// predict gives a table with the fields of the command line's predict.
func (c *call) predict(o predictOptions) (any, error) {
	m, err := model.With(c.model, o.Decision)
	if err != nil {
		return nil, err
	}
	data, err := c.answeredRows()
	if err != nil {
		return nil, err
	}
	t := &table{call: c, rows: data.Len(), only: o.Fields}
	switch m := m.(type) {
	case model.Map:
		err = c.predictByMap(t, m, data)
	case model.Network:
		err = c.predictByNetwork(t, m, data)
	}
	if err == nil && m.Schema().Missing.Fills() {
		t.skips = nil
		t.integers("missing", func(i int) int { return len(data.Lacking(i)) })
	}
	return t.columns, err
}

// predictor is either family's model.
type predictor[Prediction any] interface {
	Predict(context.Context, *dataset.Dataset, backend.Backend) ([]Prediction, error)
	PredictRow([]float64) (Prediction, error)
}

// answersOf saves a single row the time of opening a session.
func answersOf[Prediction any](c *call, m predictor[Prediction], data *dataset.Dataset) ([]Prediction, error) {
	if data.Len() == 1 && !data.IsSparse() {
		// Predict skips some rows that PredictRow refuses, and says where the others are at fault.
		if answer, err := m.PredictRow(data.Row(nil, 0)); err == nil {
			return []Prediction{answer}, nil
		}
	}
	return m.Predict(c.ctx, data, c.device)
}

func (c *call) predictByMap(t *table, m model.Map, data *dataset.Dataset) error {
	answers, err := answersOf(c, m.Model, data)
	if err != nil {
		return err
	}
	t.skips = func(i int) bool { return answers[i].Skipped }
	t.places(m.Model, func(i int) int { return answers[i].Unit })
	t.floats("distance", func(i int) float64 { return answers[i].Distance })
	t.floats("percentile", func(i int) float64 { return answers[i].Percentile })
	if m.Classes() != nil {
		t.labels(func(i int) string { return answers[i].Label })
	}
	if m.Regresses() {
		t.floats("prediction", func(i int) float64 { return answers[i].Value })
	}
	t.segments(m.Model, func(i int) string { return answers[i].Segment })
	return nil
}

func (c *call) predictByNetwork(t *table, m model.Network, data *dataset.Dataset) error {
	answers, err := answersOf(c, m.Model, data)
	if err != nil {
		return err
	}
	t.skips = func(i int) bool { return answers[i].Skipped }
	if m.Regresses() {
		t.floats("prediction", func(i int) float64 { return answers[i].Value })
		t.floats("low", func(i int) float64 { return answers[i].Low })
		t.floats("high", func(i int) float64 { return answers[i].High })
	} else {
		t.labels(func(i int) string { return answers[i].Label })
	}
	for class, name := range m.Classes() {
		t.floats("p_"+name, func(i int) float64 { return answers[i].Probabilities[class] })
	}
	t.floats("residual", func(i int) float64 { return answers[i].Residual })
	t.floats("percentile", func(i int) float64 { return answers[i].Percentile })
	return nil
}
