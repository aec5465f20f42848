package stm_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestKMeansFindsFiveFarRowsAmongMany(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	rows := make([][]float64, 300_000)
	for i := range rows {
		centre := float64(i % 2 * 10)
		rows[i] = []float64{centre + random.NormFloat64(), centre + random.NormFloat64()}
	}
	config := stm.Config{Kind: stm.KMeans, Units: 3}
	var data *dataset.Dataset
	for config.Seed = range 20 {
		// The rows are far in both columns, or in one.
		far := []float64{2000, -2000 * float64(config.Seed%2)}
		for i := range 5 {
			rows[1234+i*50_001] = far
		}
		data = tableOf(rows)
		var hits []int
		for _, unit := range fit(t, data, config).Units() {
			hits = append(hits, unit.Hits)
		}
		slices.Sort(hits)
		wantEqual(t, "hits", hits, 5, 149_997, 149_998)
	}
	wantSameEverywhere(t, variety{data, config}, collectivetest.Placing{Ranks: 2, MaxMemory: 1 << 20})
}

func TestAMapSaysWhetherOneRowMakesUpMostOfAPrototype(t *testing.T) {
	few, fewLabels := blobs(24, 40, 1)
	many, manyLabels := blobs(3000, 2, 1)
	withLoner := append(slices.Clone(many), []float64{90, 90})
	// One row fifty times, and a slightly different one.
	withCopies := slices.Concat(many, slices.Repeat([][]float64{{90, 90}}, 50), [][]float64{{90, 91}})
	for name, c := range map[string]struct {
		variety
		holds bool
	}{
		"an STM with more units than rows": {variety{tableOf(few, fewLabels...), stm.Config{Grid: stm.Rect(10, 10)}}, true},
		"a centre for a lone row":          {variety{tableOf(withLoner), stm.Config{Kind: stm.KMeans, Units: 4}}, true},
		"a centre for copies of a row":     {variety{tableOf(withCopies), stm.Config{Kind: stm.KMeans, Units: 4}}, true},
		"an untrained start":               {variety{tableOf(many), stm.Config{Start: stm.StartRandom, Epochs: stm.NoEpochs}}, true},
		"small batches at a high rate":     {variety{tableOf(many), stm.Config{Grid: stm.Rect(3, 3), BatchSize: 4, Rate: constant(1)}}, true},
		"a small STM":                      {variety{tableOf(many, manyLabels...), stm.Config{Grid: stm.Rect(4, 4)}}, false},
		"a small SOM":                      {variety{tableOf(many), stm.Config{Grid: stm.Rect(4, 4)}}, false},
		"k-means":                          {variety{tableOf(many), stm.Config{Kind: stm.KMeans}}, false},
		"LVQ":                              {variety{tableOf(many, manyLabels...), stm.Config{Kind: stm.LVQ}}, false},
	} {
		wantEqual(t, name, []bool{fit(t, c.data, c.config).HoldsTrainingRows()}, c.holds)
	}
}
