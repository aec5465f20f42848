package stm_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestManhattanWinnersAreThoseOfAFullSearch(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		columns, units := rapid.IntRange(1, 20).Draw(r, "columns"), rapid.IntRange(1, 40).Draw(r, "units")
		// Small whole numbers are exact in float32, and often tie.
		rows := rapid.SliceOfN(rapid.SliceOfN(rapid.Map(rapid.IntRange(-4, 4), func(n int) float64 { return float64(n) }), columns, columns), units+5, units+5).Draw(r, "rows")
		config := stm.Config{Grid: stm.Rect(1, units), Metric: stm.Manhattan, Epochs: stm.NoEpochs, Prototypes: tableOf(rows[:units]), Preparation: unscaled}
		for i, got := range must(fit(t, tableOf(rows), config).Predict(t.Context(), tableOf(rows), nil)) {
			distances := make([]float64, units)
			for unit := range distances {
				for j, value := range rows[i] {
					distances[unit] += math.Abs(value - rows[unit][j])
				}
			}
			wantEqual(r, "unit and distance", []float64{float64(got.Unit), got.Distance}, float64(slices.Index(distances, slices.Min(distances))), slices.Min(distances))
		}
	})
}

func TestManhattanHoldsInTrainingAndInTheUMatrix(t *testing.T) {
	// The origin is nearer to (3,3) by Euclid, and to (5,0) by Manhattan.
	data := tableOf([][]float64{{3, 3}, {5, 0}, {0, 0}})
	config := stm.Config{Grid: stm.Rect(1, 2), Sigma: constant(0), Epochs: 1, Metric: stm.Manhattan, Prototypes: tableOf([][]float64{{3, 3}, {5, 0}}), Preparation: unscaled}
	model := fit(t, data, config)
	wantEqual(t, "prototypes", flat(model), 3, 3, 2.5, 0)
	wantEqual(t, "U-matrix", must(model.UMatrix()), 3.5, 3.5)
	if !bytes.Contains(fileOf(model), []byte(`"version":"2"`)) {
		t.Error("the first release would be given the file to read")
	}
}

// plainOnly has only what every backend must.
type plainOnly struct{ backend.Backend }

func (plainOnly) Name() string { return "a card" }

func TestWhatABackendLacksRunsOnTheCPUWithANotice(t *testing.T) {
	rows, _ := blobs(50, 3, 1)
	for lacking, v := range map[string]variety{
		"Manhattan distance": {tableOf(rows), stm.Config{Metric: stm.Manhattan}},
		"rows with gaps":     {keptGaps(withSomeGaps(rows)), stm.Config{}},
		"row weights":        {weighted(tableOf(rows), unevenWeights(50)...), stm.Config{}},
	} {
		want := fileOf(fit(t, v.data, v.config))
		var notices string
		v.config.Notice = func(notice string) { notices += notice }
		v.config.Backend = plainOnly{cpu.Default()}
		if !bytes.Equal(fileOf(fit(t, v.data, v.config)), want) || !strings.Contains(notices, "a card has no kernels for "+lacking) {
			t.Errorf("%s gave another file, or the notices %q", lacking, notices)
		}
	}
}
