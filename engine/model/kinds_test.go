package model_test

import (
	"context"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// answer is what both families say of a row.
type answer struct {
	Skipped    bool
	Label      string
	Percentile float64
}

// model is a trained one of either family.
type model struct {
	predict    func(*dataset.Dataset) []answer
	predictRow func([]float64) answer
	explainRow func([]float64) any
	evaluate   func(*dataset.Dataset) (*score.Classification, error)
}

var kinds = []string{"kmeans", "som", "stm", "lvq", "smnn"}

// eachKind runs a test for each of some kinds.
func eachKind(t *testing.T, kinds []string, test func(t *testing.T, kind string)) {
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

func train(kind string, data *dataset.Dataset) model {
	if kind == "smnn" {
		return trainNetwork(data)
	}
	return trainMap(data, stm.Config{Kind: stm.Kind(kind)})
}

func trainMap(data *dataset.Dataset, config stm.Config) model {
	ctx := context.Background()
	m := must(stm.Fit(ctx, data, config))
	answerOf := func(p stm.Prediction) answer { return answer{p.Skipped, p.Label, p.Percentile} }
	return model{
		predict:    func(rows *dataset.Dataset) []answer { return converted(must(m.Predict(ctx, rows, nil)), answerOf) },
		predictRow: func(row []float64) answer { return answerOf(must(m.PredictRow(row))) },
		explainRow: func(row []float64) any { return must(m.Explain(row)) },
		evaluate: func(rows *dataset.Dataset) (*score.Classification, error) {
			scores, err := m.Evaluate(ctx, rows, nil)
			return scores.Classification, err
		},
	}
}

func trainNetwork(data *dataset.Dataset) model {
	ctx := context.Background()
	m := must(smnn.Fit(ctx, data, smnn.Config{}))
	answerOf := func(p smnn.Prediction) answer { return answer{p.Skipped, p.Label, p.Percentile} }
	return model{
		predict:    func(rows *dataset.Dataset) []answer { return converted(must(m.Predict(ctx, rows, nil)), answerOf) },
		predictRow: func(row []float64) answer { return answerOf(must(m.PredictRow(row))) },
		explainRow: func(row []float64) any { return must(m.Explain(row)) },
		evaluate: func(rows *dataset.Dataset) (*score.Classification, error) {
			scores, err := m.Evaluate(ctx, rows, nil)
			return scores.Classification, err
		},
	}
}

func converted[P any](predictions []P, answerOf func(P) answer) (answers []answer) {
	for _, p := range predictions {
		answers = append(answers, answerOf(p))
	}
	return answers
}

func (m model) accuracy(data *dataset.Dataset) float64 { return must(m.evaluate(data)).Accuracy }

// must unwraps a call that only a broken test or product makes fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rows gathers a table.
type rows struct {
	values [][]float64
	labels []string
}

func (r *rows) add(copies int, label string, values ...float64) *rows {
	for range copies {
		r.values = append(r.values, values)
		r.labels = append(r.labels, label)
	}
	return r
}

func (r *rows) table() *dataset.Dataset { return r.tableWith("") }

func (r *rows) tableWith(rule dataset.Missing) *dataset.Dataset {
	description := dataset.Description{Labels: r.labels, Schema: dataset.Schema{Missing: rule}}
	return must(dataset.New(slices.Concat(r.values...), len(r.values[0]), description))
}

func wantAtLeast(t *testing.T, what string, got, least float64) {
	t.Helper()
	if !(got >= least) {
		t.Errorf("%s: got %.4g, want at least %g", what, got, least)
	}
}
