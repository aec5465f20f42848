package stm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestAFitPlacesItsRowsAndMeasuresThemFromEveryUnit(t *testing.T) {
	nan := math.NaN()
	for name, values := range map[string][]float64{
		"whole":             {0, 0, 0, 6, 8, 0, 8, 6},
		"with an empty row": {0, 0, 0, 6, nan, nan, 8, 0, 8, 6},
	} {
		t.Run(name, func(t *testing.T) {
			data, err := dataset.New(values, 2, dataset.Description{Schema: dataset.Schema{Missing: dataset.MissingKeep}})
			if err != nil {
				t.Fatal(err)
			}
			start, err := dataset.New([]float64{1, 1, 7, 1}, 2, dataset.Description{})
			if err != nil {
				t.Fatal(err)
			}
			config := stm.Config{Kind: stm.KMeans, Prototypes: start, Preparation: dataset.Preparation{Scale: dataset.ScaleNone}}
			m, placed, err := stm.FitAndPlace(t.Context(), data, config)
			if err != nil {
				t.Fatal(err)
			}
			// The prototypes end at (0, 3) and (8, 3).
			near, far := 3.0, math.Sqrt(73)
			units, want := []int32{0, 0, 1, 1}, []float64{near, far, near, far, far, near, far, near}
			if data.Len() == 5 {
				units, want = slices.Insert(units, 2, -1), slices.Insert(want, 4, nan, nan)
			}
			if !slices.Equal(placed.Units, units) || placed.Inertia != 36 {
				t.Errorf("placed %+v, not at %v with an inertia of 36", placed, units)
			}
			got, err := m.Distances(t.Context(), data, nil)
			if err != nil || slices.Compare(got, want) != 0 {
				t.Errorf("the distances are %v, not %v: %v", got, want, err)
			}
		})
	}
}
