package smnn_test

import (
	"bytes"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestChangingTheSettingsLeavesTheModelAlone(t *testing.T) {
	weights := []dataset.Weight{{Columns: []string{"x1"}, Factor: 2}}
	m := must(smnn.Fit(t.Context(), blobs(1, 60, 2), smnn.Config{Preparation: dataset.Preparation{Weights: weights}}))
	before := fileOf(m)
	settings := m.Settings()
	settings.Preparation.Weights[0].Factor = 9
	settings.Preparation.Weights[0].Columns[0] = "x2"
	*settings.Locality = 9
	settings.Rate.Start = 9
	weights[0].Factor = 7
	if !bytes.Equal(fileOf(m), before) {
		t.Error("the model changed")
	}
}

func TestRepeatedRowsKeepTheirLabelsWhenStreamed(t *testing.T) {
	rows := make([][]float64, manyRows)
	for i := range rows {
		rows[i] = []float64{float64(i % 2), 5 * float64(i%2)}
	}
	for _, ranks := range []int{1, 2} {
		m := must(fitPlaced(t.Context(), streaming(ranks), table("ab", rows...), smnn.Config{Epochs: 2}))
		if got := must(m.Evaluate(t.Context(), table("ab", rows[:2]...), nil)).Accuracy; got != 1 || m.TrainingScores().Accuracy != 1 {
			t.Errorf("on %d ranks, the accuracy is %g, and %g in training", ranks, got, m.TrainingScores().Accuracy)
		}
	}
}

func TestANetworkHoldsRowsUnlessItsSupportBlendsThem(t *testing.T) {
	data := blobs(1, 300, 2)
	blends := must(stm.Fit(t.Context(), data, stm.Config{Kind: stm.KMeans}))
	rows := must(stm.Fit(t.Context(), data, stm.Config{Kind: stm.KMeans, Epochs: stm.NoEpochs}))
	for support, want := range map[*stm.Model]bool{nil: true, blends: false, rows: true} {
		m := must(smnn.Fit(t.Context(), data, smnn.Config{Support: smnn.Support{Map: support}}))
		if got := must(smnn.Read(bytes.NewReader(fileOf(m)))).HoldsTrainingRows(); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
