package stm_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/stm"
)

// warmStart returns a map of iris, and the settings that take it up unchanged.
func warmStart(t *testing.T) (*stm.Model, stm.Config) {
	t.Helper()
	config := stm.Config{Kind: stm.SOM, Grid: stm.Rect(5, 5)}
	first := fit(t, iris(), config)
	config.Pipeline = first.Pipeline()
	config.Prototypes = must(first.PrototypeRows())
	config.Epochs = stm.NoEpochs
	return first, config
}

func TestAWarmStartWithThePipelineKeepsEveryWinner(t *testing.T) {
	first, config := warmStart(t)
	want := winnersOf(t, first, iris())
	indices := make([]int, 50)
	for i := range indices {
		indices[i] = i
	}
	few := must(iris().Subset(indices))
	wantEqual(t, "winners", winnersOf(t, fit(t, few, config), iris()), want...)

	config.Pipeline = nil
	if slices.Equal(winnersOf(t, fit(t, few, config), iris()), want) {
		t.Error("a pipeline fitted to the 50 rows changes no winner, so the test shows nothing")
	}
}

func TestRowsAreMatchedToAGivenPipeline(t *testing.T) {
	_, config := warmStart(t)
	config.Epochs = 2
	schema := iris().Schema()
	var values []float64
	for _, row := range rowsOf(iris()) {
		slices.Reverse(row)
		values = append(values, row...)
	}
	columns := slices.Clone(schema.Columns)
	slices.Reverse(columns)
	reversed := must(dataset.New(values, 4, dataset.Description{Schema: dataset.Schema{Columns: columns}}))
	wantEqual(t, "prototypes", flat(fit(t, reversed, config)), flat(fit(t, iris(), config))...)
	wantSameEverywhere(t, variety{reversed, config}, collectivetest.Placings...)
}

func TestWhatAGivenPipelineCannotServeIsRefused(t *testing.T) {
	_, config := warmStart(t)
	_, err := stm.Fit(t.Context(), column(1, 2, 3), config)
	wantError(t, err, "the model was trained on 4")

	gaps := must(dataset.New([]float64{1, 2, 3, math.NaN()}, 4, dataset.Description{Schema: dataset.Schema{Missing: dataset.MissingMean}}))
	refusing := config
	refusing.Pipeline = fit(t, must(dataset.New([]float64{1, 2, 3, 4}, 4, dataset.Description{})), stm.Config{Kind: stm.KMeans, Units: 1}).Pipeline()
	_, err = stm.Fit(t.Context(), gaps, refusing)
	wantError(t, err, "no means to fill gaps with")

	config.Preparation = unscaled
	_, err = stm.Fit(t.Context(), iris(), config)
	wantError(t, err, "not both")
}

func TestACheckpointKnowsItsPipeline(t *testing.T) {
	first, _ := warmStart(t)
	config := stm.Config{Kind: stm.SOM, Pipeline: first.Pipeline(), Checkpoint: filepath.Join(t.TempDir(), "checkpoint")}
	fit(t, iris(), config)
	config.Resume = config.Checkpoint
	fit(t, iris(), config)
	config.Pipeline = fit(t, must(iris().Subset([]int{0, 60, 120})), stm.Config{}).Pipeline()
	_, err := stm.Fit(t.Context(), iris(), config)
	wantError(t, err, "pipeline")
}
