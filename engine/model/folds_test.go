package model_test

import (
	"math"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/stm"
)

// With one unit and a row left out, the unit is the mean of the other two rows, and
// the scale is half their distance. So the errors are 2.5/1.5, 1/2 and 3.5/0.5.
func TestEachFoldFitsItsOwnPreparation(t *testing.T) {
	data, err := dataset.New([]float64{0, 1, 4}, 1, dataset.Description{})
	if err != nil {
		t.Fatal(err)
	}
	folds, err := data.Large().Folds(t.Context(), 3, 0)
	if err != nil {
		t.Fatal(err)
	}
	config := stm.Config{Kind: stm.KMeans, Units: 1, Preparation: dataset.Preparation{Scale: dataset.ScaleStandard}}
	got, err := model.CrossValidate(t.Context(), folds, nil, func(train *dataset.Large) (*stm.Model, error) {
		return stm.FitLarge(t.Context(), train, config)
	})
	if err != nil {
		t.Fatal(err)
	}
	const mean, deviation = 3.0555556, 3.4654378
	if !(math.Abs(*got.Mean.QuantizationError-mean) < 1e-3 && math.Abs(*got.Deviation.QuantizationError-deviation) < 1e-3) {
		t.Errorf("got %g ± %g, want %g ± %g", *got.Mean.QuantizationError, *got.Deviation.QuantizationError, mean, deviation)
	}
	if got.Mean.Rows != 3 || len(got.Folds) != 3 || got.Mean.Classification != nil || got.Mean.LogLoss != nil {
		t.Errorf("got %+v", got)
	}
}
