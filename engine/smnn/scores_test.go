package smnn_test

import (
	"math"
	"testing"

	"github.com/topolearn/topolearn/engine/smnn"
)

// Between the vertices 0 (a) and 1 (b), the logits of x are 1 - x and x.
func TestScoresMatchAHandCalculation(t *testing.T) {
	m := must(smnn.Fit(t.Context(), table("ab", []float64{0}, []float64{1}), untrained(smnn.Paper)))
	s := must(m.Evaluate(t.Context(), table("aabbc", []float64{0}, []float64{0.75}, []float64{0.75}, []float64{1}, []float64{1}), nil))
	loss := (2*math.Log1p(math.Exp(-1)) + math.Log1p(math.Exp(0.5)) + math.Log1p(math.Exp(-0.5)) - math.Log(1e-15)) / 5
	if s.Rows != 5 || s.Accuracy != 0.6 || !near(*s.LogLoss, loss, 1e-12) || *s.ROCAUC != 3.5/4 {
		t.Errorf("rows %d, accuracy %v, log loss %v (want %v), area %v", s.Rows, s.Accuracy, *s.LogLoss, loss, *s.ROCAUC)
	}
}

func TestTrainingScoresLeaveEachRowsOwnVertexOut(t *testing.T) {
	data := table("ab", []float64{0}, []float64{1}, []float64{2}, []float64{3}, []float64{4}, []float64{5})
	for _, method := range []smnn.Method{smnn.Local, smnn.Paper, smnn.Fixed} {
		m := must(smnn.Fit(t.Context(), data, untrained(method)))
		if leftOut, kept := m.TrainingScores().Accuracy, must(m.Evaluate(t.Context(), data, nil)).Accuracy; leftOut != 0 || kept != 1 {
			t.Errorf("%s: alternating labels score %v without their vertices and %v with them", method, leftOut, kept)
		}
	}
}

func TestBadRowsAndSettingsAreRefused(t *testing.T) {
	data := blobs(1, 30, 2)
	for words, config := range map[string]smnn.Config{
		"unknown method":     {Method: "deep"},
		"locality is NaN":    {Locality: new(math.NaN())},
		"has no locality":    {Method: smnn.Paper, Locality: new(1.0)},
		"epochs is -2":       {Epochs: -2},
		"needs a spacing":    {Support: smnn.Support{Rule: smnn.SupportNet}},
		"just one of a rule": {Support: smnn.Support{Rule: smnn.SupportAll, Rows: data}},
		"count or a share":   {Support: smnn.Support{Rule: smnn.SupportRandom, Count: 3, Share: 0.5}},
	} {
		_, err := smnn.Fit(t.Context(), data, config)
		wantError(t, err, words)
	}
	_, err := smnn.Fit(t.Context(), table("a", []float64{0}, []float64{1}), smnn.Config{})
	wantError(t, err, "two classes or more")
	m := must(smnn.Fit(t.Context(), data, smnn.Config{}))
	_, err = m.PredictRow([]float64{1})
	wantError(t, err, "the model takes 2")
	_, err = m.Explain([]float64{1, math.NaN()})
	wantError(t, err, "column 2")
}
