//go:build gpu && cgo

package gpu_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// The rows are just enough for a fit to send the card its products and its searches.
func TestAFitOnTheCardHasTheCPUsWeights(t *testing.T) {
	const rows, columns = 1030, 130
	random := rand.New(rand.NewPCG(1, 1))
	var values []float64
	var description dataset.Description
	for range rows {
		for range columns {
			values = append(values, random.NormFloat64())
		}
		description.TargetValues = append(description.TargetValues, values[len(values)-1])
	}
	data, err := dataset.New(values, columns, description)
	must(t, err)
	weights := func(device backend.Backend) (all []float64) {
		config := smnn.Config{Preparation: dataset.Preparation{Components: 3}, Locality: new(0.3), Epochs: 2, Backend: device}
		model, err := smnn.Fit(t.Context(), data, config)
		must(t, err)
		for index := range model.Vertices() {
			all = slices.Concat(all, model.Vertex(index).Scaled, model.Vertex(index).Weights)
		}
		return all
	}
	card, log := openCard(t), emulatorLog(t)
	// A squared error takes no exponential, so even a real card has no cause to differ.
	if !slices.Equal(weights(card), weights(nil)) {
		t.Error("the vertices or their weights differ")
	}
	for _, kernel := range []string{"add_outer_products", "screen_neighbours", "target_gradients"} {
		if isEmulated(t) && log.count("launch "+kernel) == 0 {
			t.Errorf("%s was never launched", kernel)
		}
	}
}
