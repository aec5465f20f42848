package model_test

import (
	"context"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

var kinds = []string{"kmeans", "som", "stm", "lvq", "smnn"}

// eachKind runs a test for each of some kinds.
func eachKind(t *testing.T, kinds []string, test func(t *testing.T, kind string)) {
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

// trained is a model with calls that cannot fail.
type trained struct{ model.Model }

func train(kind string, data *dataset.Dataset) trained {
	if kind == "smnn" {
		return trained{model.Of(must(smnn.Fit(context.Background(), data, smnn.Config{})))}
	}
	return trainMap(data, stm.Config{Kind: stm.Kind(kind)})
}

func trainMap(data *dataset.Dataset, config stm.Config) trained {
	return trained{model.Of(must(stm.Fit(context.Background(), data, config)))}
}

func (m trained) predict(data *dataset.Dataset) []model.Prediction {
	return must(m.Predict(context.Background(), data, nil))
}

func (m trained) predictRow(row []float64) model.Prediction { return must(m.PredictRow(row)) }

func (m trained) accuracy(data *dataset.Dataset) float64 {
	return must(m.Evaluate(context.Background(), data, nil)).Accuracy
}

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
