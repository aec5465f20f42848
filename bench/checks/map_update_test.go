//go:build release

package checks

import (
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func orFatal[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func mapRowsWhere(t *testing.T, data *dataset.Dataset, keep func(i int) bool) *dataset.Dataset {
	t.Helper()
	var rows []int
	for i := range data.Len() {
		if keep(i) {
			rows = append(rows, i)
		}
	}
	return orFatal(data.Subset(rows))(t)
}

func TestMapLivesOnThroughPendigitsSecondHalf(t *testing.T) {
	both, unseen := mapTable(t, "pendigits_train.csv"), mapTable(t, "pendigits_test.csv")
	first := mapRowsWhere(t, both, func(i int) bool { return i < both.Len()/2 })
	second := mapRowsWhere(t, both, func(i int) bool { return i >= both.Len()/2 })
	lowDigits := mapRowsWhere(t, second, func(i int) bool { return second.Label(i) < "5" })
	for _, config := range []stm.Config{{Kind: stm.SOM, Grid: stm.Rect(10, 10)}, {Kind: stm.STM, Grid: stm.Rect(10, 10)}, {Kind: stm.KMeans, Units: 50}} {
		t.Run(string(config.Kind), func(t *testing.T) {
			config.Segments = 10
			_, ofBoth := mapScores(t, both, unseen, config)
			model, ofFirst := mapScores(t, first, unseen, config)
			updated := orFatal(model.Update(t.Context(), second, stm.UpdateOptions{}))(t)
			got := orFatal(updated.Evaluate(t.Context(), unseen, nil))(t).QuantizationError
			mapWithin(t, "quantization error over that of training on both", 0, got/ofBoth.QuantizationError, 1.03)
			// The first half alone passes that check too.
			mapWithin(t, "over that before the update", 0, got/ofFirst.QuantizationError, 0.999)

			before, after := orFatal(model.Predict(t.Context(), first, nil))(t), orFatal(updated.Predict(t.Context(), first, nil))(t)
			kept := 0.0
			for i := range before {
				if before[i].Segment == after[i].Segment {
					kept++
				}
			}
			mapWithin(t, "the first half's rows that keep their segment", 0.9, kept/float64(first.Len()), 1)

			drift := func(data *dataset.Dataset) float64 {
				_, drift, err := model.Monitor(t.Context(), data.Large().Parts(), nil, nil)
				return orFatal(drift.Total, err)(t)
			}
			mapWithin(t, "drift of the second half", 0, drift(second), 0.1)
			mapWithin(t, "drift of its digits 0 to 4", 0.25, drift(lowDigits), 1)
		})
	}
}
