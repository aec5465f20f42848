package smnn_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

func supportRows(m *smnn.Model) (rows []int) {
	for index := range m.Vertices() {
		rows = append(rows, m.Vertex(index).Row)
	}
	return rows
}

func TestMedoidsAndTheBoundaryOfALine(t *testing.T) {
	data := table("aaaaaabbb", slices.Collect(slices.Chunk([]float64{0, 1, 2, 10, 11, 12, 20, 21, 22}, 1))...)
	for support, want := range map[smnn.Support][]int{
		{Rule: smnn.SupportMedoids, Count: 3}: {1, 4, 7},
		{Rule: smnn.SupportBoundary}:          {5, 6},
		{Rule: smnn.SupportRandom, Count: 99}: {0, 1, 2, 3, 4, 5, 6, 7, 8},
	} {
		if got := supportRows(must(smnn.Fit(t.Context(), data, smnn.Config{Support: support}))); !slices.Equal(got, want) {
			t.Errorf("%s takes the rows %v, want %v", support.Rule, got, want)
		}
	}
}

func TestANetIsSpacedAndLeavesNoRowFarOff(t *testing.T) {
	data := blobs(1, 300, 3)
	net := supportRows(must(smnn.Fit(t.Context(), data, smnn.Config{Preparation: unscaled, Support: smnn.Support{Rule: smnn.SupportNet, Epsilon: 1.5}})))
	for i := range data.Len() {
		nearest := math.Inf(1)
		for _, other := range net {
			if other != i {
				nearest = min(nearest, floats.Distance(data.Row(nil, i), data.Row(nil, other), 2))
			}
		}
		if slices.Contains(net, i) != (nearest >= 1.5) {
			t.Errorf("row %d is %v from the net", i, nearest)
		}
	}
}

func TestEveryRowTrainsASmallSupport(t *testing.T) {
	data, fresh := blobs(1, 600, 2), blobs(2, 600, 2)
	units := must(stm.Fit(t.Context(), data, stm.Config{Grid: stm.Rect(4, 4)}))
	for _, support := range []smnn.Support{{Rule: smnn.SupportRandom, Count: 16}, {Map: units}, {Rows: blobs(3, 16, 2)}} {
		for _, method := range []smnn.Method{smnn.Local, smnn.Paper} {
			config := smnn.Config{Method: method, Support: support}
			m := must(smnn.Fit(t.Context(), data, config))
			config.Epochs = smnn.NoEpochs
			before, after := must(must(smnn.Fit(t.Context(), data, config)).Evaluate(t.Context(), fresh, nil)), must(m.Evaluate(t.Context(), fresh, nil))
			if m.Vertices() != 16 || !(after.Accuracy > 0.93 && *after.LogLoss < *before.LogLoss) {
				t.Errorf("%s on %s: %d vertices, accuracy %v, log loss from %v to %v", method, m.Settings().Support.Rule, m.Vertices(), after.Accuracy, *before.LogLoss, *after.LogLoss)
			}
		}
	}
}

func TestASupportOfOnePointAnswers(t *testing.T) {
	for _, method := range []smnn.Method{smnn.Local, smnn.Paper, smnn.Fixed} {
		m := must(smnn.Fit(t.Context(), table("aab", []float64{3, 3}, []float64{3, 3}, []float64{3, 3}), smnn.Config{Method: method}))
		if p := must(m.PredictRow([]float64{3, 3})); p.Label != "a" || p.Residual != 0 {
			t.Errorf("%s: got %+v", method, p)
		}
	}
}

// Only the first two of twelve columns tell the classes apart.
func TestLearntWeightsFavourTheColumnsThatMatter(t *testing.T) {
	data, fresh := blobs(1, 600, 12), blobs(2, 1500, 12)
	learnt := must(smnn.Fit(t.Context(), data, smnn.Config{Epochs: 20}))
	plain := must(smnn.Fit(t.Context(), data, smnn.Config{Preparation: dataset.Preparation{Scale: dataset.ScaleStandard}}))
	var factors []float64
	for _, weight := range learnt.Settings().Preparation.Weights {
		factors = append(factors, weight.Factor)
	}
	if !(slices.Min(factors[:2]) > 1.3*slices.Max(factors[2:])) || plain.Settings().Preparation.Weights != nil {
		t.Errorf("the weights are %v, and with a given scale %v", factors, plain.Settings().Preparation.Weights)
	}
	if with, without := *must(learnt.Evaluate(t.Context(), fresh, nil)).LogLoss, *must(plain.Evaluate(t.Context(), fresh, nil)).LogLoss; !(with < without) {
		t.Errorf("the log loss is %v with weights and %v without", with, without)
	}
}
