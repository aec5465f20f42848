package stm_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestWrongSettingsAreRefused(t *testing.T) {
	for message, config := range map[string]stm.Config{
		`unknown kind "gas"`:        {Kind: "gas"},
		`unknown metric "l1"`:       {Metric: "l1"},
		"number of epochs is -2":    {Epochs: -2},
		"sigma is NaN":              {Sigma: constant(math.NaN())},
		"rate is +Inf":              {Rate: constant(math.Inf(1))},
		"has no units":              {Grid: stm.Rect(0, 3)},
		"past the limit of 250000":  {Grid: stm.Rect(1000, 1000)},
		"has two dimensions":        {Grid: stm.Grid{Rows: 2, Columns: 2, Layers: 2, Hex: true}},
		"even number of rows":       {Grid: stm.Grid{Rows: 3, Columns: 3, Hex: true, Torus: true}},
		"kmeans has no grid":        {Kind: stm.KMeans, Grid: stm.Rect(2, 2)},
		"size the grid instead":     {Kind: stm.SOM, Units: 9},
		"som has no anchors":        {Kind: stm.SOM, WinnerInClass: true},
		"only LVQ has a rule":       {Rule: stm.LVQ1},
		"LVQ has no batch step":     {Kind: stm.LVQ, Mode: stm.Batch},
		"batch mode has no rate":    {Mode: stm.Batch, BatchSize: 5},
		"either starting":           {Start: stm.StartGiven},
		"150 prototypes but":        {Grid: stm.Rect(3, 3), Prototypes: iris()},
		"cannot make 10 segments":   {Grid: stm.Rect(3, 3), Segments: 10},
		"too few for 3 classes":     {Kind: stm.LVQ, Units: 2},
		"3 classes: use 4x4":        {Grid: stm.Rect(1, 2)},
		`"virginica" has no anchor`: {Anchors: map[string]stm.Point{"setosa": {0, 0}, "versicolor": {1, 1}}},
		"off the 8x8 grid":          {Anchors: map[string]stm.Point{"setosa": {0, 0}, "versicolor": {1, 1}, "virginica": {8, 0}}},
		`"virginica" has no room`:   {Anchors: map[string]stm.Point{"setosa": {0, 0}, "versicolor": {1, 1}, "virginica": {1, 1}}},
	} {
		_, err := stm.Fit(t.Context(), iris(), config)
		wantError(t, err, message)
	}
	for _, config := range []stm.Config{{Kind: stm.STM}, {Kind: stm.LVQ}, {Refine: 1}} {
		_, err := stm.Fit(t.Context(), column(1, 2, 3), config)
		wantError(t, err, "labels")
	}
}

func TestResolvedSettingsTrainTheSameModel(t *testing.T) {
	for name, v := range varieties() {
		v.config.Epochs = 2
		if model := fit(t, v.data, v.config); !bytes.Equal(fileOf(fit(t, v.data, model.Settings())), fileOf(model)) {
			t.Errorf("%s: the settings give another model", name)
		}
	}
}

func TestAModelSharesNothingWithItsSettings(t *testing.T) {
	config := stm.Config{
		Sigma: constant(1), Anchors: map[string]stm.Point{"setosa": {0, 0}, "versicolor": {1, 1}, "virginica": {2, 2}},
		Preparation: dataset.Preparation{
			Transforms: []dataset.Transform{{Function: dataset.Log1p, Columns: []string{"1"}}},
			Weights:    []dataset.Weight{{Columns: []string{"2"}, Factor: 2}},
		},
	}
	model := fit(t, iris(), config)
	before := fileOf(model)
	for _, c := range []stm.Config{config, model.Settings()} {
		c.Sigma.End, c.Anchors["setosa"][0], c.Preparation.Transforms[0].Columns[0], c.Preparation.Weights[0].Factor = 9, 9, "9", 9
	}
	if !bytes.Equal(fileOf(model), before) {
		t.Error("changing a Config changed the model")
	}
}

func TestASettingThatCannotActIsPointedOut(t *testing.T) {
	const misspelt = " Setosa"
	for message, config := range map[string]stm.Config{
		"tolerance has no effect": {Tolerance: 0.1},
		"there is only one":       {Kind: stm.SOM, Start: stm.StartPCA, Restarts: 3},
		`the label "rose"`:        {Anchors: map[string]stm.Point{misspelt: {0, 0}, "versicolor": {1, 1}, "virginica": {2, 2}, "rose": {3, 3}}},
	} {
		var notices error
		config.Notice = func(text string) { notices = errors.Join(notices, errors.New(text)) }
		fit(t, iris(), config)
		wantError(t, notices, message)
	}
}

func TestToleranceEndsTraining(t *testing.T) {
	data := blobTable(600, 2)
	for _, config := range []stm.Config{{Kind: stm.KMeans, Units: 9}, {Kind: stm.SOM, Grid: stm.Rect(3, 3), Sigma: constant(0.5), Epochs: 300}} {
		last := 0
		for _, config.Tolerance = range []float64{0.5, 1e-3, stm.NoTolerance} {
			history := fit(t, data, config).History()
			if !history.Converged || len(history.Errors) <= last {
				t.Errorf("%s to %g: converged is %t after %d epochs, and a looser one took %d", config.Kind, config.Tolerance, history.Converged, len(history.Errors), last)
			}
			last = len(history.Errors)
		}
	}
}

func TestRestartsKeepTheLeastInertia(t *testing.T) {
	data := blobTable(200, 2)
	for _, config := range []stm.Config{{Kind: stm.KMeans, Units: 15}, {Kind: stm.SOM, Grid: stm.Rect(4, 4)}} {
		var inertias []float64
		for _, config.Restarts = range []int{2, 4, 32} {
			inertias = append(inertias, -scoresOf(t, fit(t, data, config), data).Inertia)
		}
		if !slices.IsSorted(inertias) || inertias[0] == inertias[2] {
			t.Errorf("%s: more restarts gave inertias of minus %v", config.Kind, inertias)
		}
	}
}

func TestKMeansRevivesAnEmptyUnit(t *testing.T) {
	model := fit(t, column(0, 1, 10, 11, 30), stm.Config{Kind: stm.KMeans, Prototypes: column(0, 12, 1000), Preparation: unscaled})
	wantEqual(t, "centres", flat(model), 0.5, 10.5, 30)
}

func TestARadiusOfZeroIsKMeans(t *testing.T) {
	rows, _ := blobs(100, 3, 1)
	config := stm.Config{Kind: stm.KMeans, Prototypes: tableOf(rows[:6]), Epochs: 4}
	want := flat(fit(t, tableOf(rows), config))
	config.Kind = stm.SOM
	config.Grid = stm.Rect(2, 3)
	config.Sigma = constant(0)
	wantEqual(t, "prototypes", flat(fit(t, tableOf(rows), config)), want...)
}

func TestSchedulesAnneal(t *testing.T) {
	halving, falling := stm.Schedule{Start: 8, End: 1}, stm.Schedule{Start: 3}
	wantNear(t, "geometric", []float64{halving.At(0, 4), halving.At(1, 4), halving.At(2, 4), halving.At(3, 4), halving.At(0, 1)}, 1e-14, 8, 4, 2, 1, 8)
	wantNear(t, "to 0", []float64{falling.At(0, 4), falling.At(1, 4), falling.At(3, 4)}, 1e-14, 3, 2, 0)
}

func TestAnOperatorOfYourOwnCanBeASOM(t *testing.T) {
	grid := stm.Grid{Rows: 3, Columns: 4, Hex: true}
	for _, batchSize := range []int{0, 1, 10} {
		config := stm.Config{Kind: stm.SOM, Grid: grid, Epochs: 3, BatchSize: batchSize}
		want := flat(fit(t, iris(), config))
		config.Operator = func(m stm.Match, h []float64) {
			for unit := range h {
				h[unit] += math.Exp(-math.Pow(grid.Distance(unit, m.Winner)/m.Sigma, 2) / 2)
			}
		}
		wantNear(t, "prototypes", flat(fit(t, iris(), config)), 1e-5, want...)
	}
}

func TestAnOperatorThatIsNotFiniteMakesNoModel(t *testing.T) {
	for _, weight := range []float64{math.NaN(), math.Inf(1)} {
		for _, batchSize := range []int{0, 1, 10} {
			_, err := stm.Fit(t.Context(), iris(), stm.Config{Kind: stm.SOM, BatchSize: batchSize, Operator: func(m stm.Match, h []float64) { h[m.Winner] = weight }})
			wantError(t, err, "diverged")
		}
	}
}

func TestProgressFollowsTheHistory(t *testing.T) {
	var reported []float64
	model := fit(t, iris(), stm.Config{Epochs: 4, Progress: func(p stm.Progress) {
		reported = append(reported, p.Error)
		wantEqual(t, "epoch", []int{p.Epoch, p.Epochs}, len(reported), 4)
	}})
	wantEqual(t, "errors", model.History().Errors, reported...)
	wantNear(t, "last error", reported[3:], 1e-12, scoresOf(t, model, iris()).QuantizationError)
}

func TestCancellingStopsTheWork(t *testing.T) {
	for name, v := range varieties() {
		ctx, cancel := context.WithCancel(t.Context())
		epochs := 0
		v.config.Progress = func(stm.Progress) { epochs++; cancel() }
		if model, err := stm.Fit(ctx, v.data, v.config); model != nil || !errors.Is(err, context.Canceled) || epochs != 1 {
			t.Errorf("%s: got %v after %d epochs", name, err, epochs)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	model := fit(t, iris(), stm.Config{Kind: stm.SOM})
	_, predicting := model.Predict(ctx, iris(), nil)
	_, scoring := model.Evaluate(ctx, iris(), nil)
	_, segmenting := model.Segment(ctx, 2, false)
	wantEqual(t, "errors", []error{predicting, scoring, segmenting}, context.Canceled, context.Canceled, context.Canceled)
}
