package stm_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func withTargets(rows [][]float64, targets ...float64) *dataset.Dataset {
	return must(dataset.New(slices.Concat(rows...), len(rows[0]), dataset.Description{TargetValues: targets}))
}

// measured returns rows of six normal columns, with a target that is a function of each.
func measured(count int, seed uint64, target func(row []float64) float64) *dataset.Dataset {
	random := rand.New(rand.NewPCG(seed, 0))
	var rows [][]float64
	var targets []float64
	for range count {
		row := make([]float64, 6)
		for j := range row {
			row[j] = random.NormFloat64()
		}
		rows = append(rows, row)
		targets = append(targets, target(row))
	}
	return withTargets(rows, targets...)
}

func ofTwoColumns(row []float64) float64 { return 1e9 + row[1]*row[1] + 2*row[4] }

func valuesOf(model *stm.Model) (values []float64) {
	for _, unit := range model.Units() {
		values = append(values, unit.Value)
	}
	return values
}

func TestAUnitPredictsTheMeanOfItsRows(t *testing.T) {
	rows := [][]float64{{0}, {1}, {2}, {100}, {101}}
	model := twoMeans(t, withTargets(rows, 9, 11, math.NaN(), 49, 51))
	// The units differ so clearly that the overall mean, 30, counts for the least: an eighth of a row.
	low, high := (20+30.0/8)/2.125, (100+30.0/8)/2.125
	wantNear(t, "values", valuesOf(model), 1e-12, low, high)
	wantNear(t, "a prediction", []float64{must(model.PredictRow([]float64{90})).Value}, 1e-12, high)

	s := scoresOf(t, model, withTargets([][]float64{{3}, {99}, {5}}, low+3, high-4, math.NaN()))
	gap := (high - 4 - low - 3) / 2
	wantNear(t, "scores", []float64{*s.MAE, *s.RMSE, *s.R2, *s.Baseline.Prediction}, 1e-12, 3.5, math.Sqrt(12.5), 1-12.5/(gap*gap), 30)
}

func TestAnUpdateTakesInNewTargets(t *testing.T) {
	model := twoMeans(t, withTargets([][]float64{{0}, {1}, {100}, {101}}, 9, 11, 49, 51))
	both := twoMeans(t, withTargets([][]float64{{0}, {1}, {100}, {101}, {2}}, 9, 11, 49, 51, 16))
	wantNear(t, "values", valuesOf(update(t, model, withTargets([][]float64{{2}}, 16), 0)), 1e-12, valuesOf(both)...)
	wantNear(t, "values after rows without targets", valuesOf(update(t, model, column(2), 1)), 1e-12, valuesOf(model)...)
}

func TestAnSTMIsLaidOutByItsTarget(t *testing.T) {
	data, unseen := measured(800, 1, ofTwoColumns), measured(800, 2, ofTwoColumns)
	model := fit(t, data, stm.Config{Grid: stm.Rect(6, 10)})
	wantEqual(t, "classes", model.Classes())
	lines := make([]float64, 10)
	for _, unit := range model.Units() {
		lines[int(unit.Point[1])] += unit.Value
	}
	wantEqual(t, "the target along the longest axis", lines, slices.Sorted(slices.Values(lines))...)
	wantBetween(t, "r2", 0.8, *scoresOf(t, model, unseen).R2, 1)
	alike := fit(t, data, stm.Config{Grid: stm.Rect(6, 10), Preparation: dataset.Preparation{Scale: dataset.ScaleStandard}})
	wantBetween(t, "r2 with columns that count alike", 0.3, *scoresOf(t, alike, unseen).R2, 0.75)
	wantBetween(t, "r2 after an update", 0.8, *scoresOf(t, update(t, model, measured(800, 3, ofTwoColumns), 0), unseen).R2, 1)
}

func TestATargetOfNoiseIsSmoothedAway(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 0))
	noise := func([]float64) float64 { return random.NormFloat64() }
	model := fit(t, measured(400, 1, noise), stm.Config{Kind: stm.SOM})
	wantBetween(t, "r2", -0.08, *scoresOf(t, model, measured(2000, 2, noise)).R2, 0.01)
}

func TestATargetThatIsMostlyOneValueLaysOutAMap(t *testing.T) {
	for _, sign := range []float64{1, -1} {
		rare := func(row []float64) float64 { return sign * max(0, row[0]-1.5) }
		wantBetween(t, "r2", 0.6, *scoresOf(t, fit(t, measured(1000, 1, rare), stm.Config{}), measured(1000, 2, rare)).R2, 1)
	}
}

func TestTargetsAtFaultAreNamed(t *testing.T) {
	rows := [][]float64{{0}, {1}}
	refusal := func(data *dataset.Dataset, config stm.Config) error {
		_, err := stm.Fit(t.Context(), data, config)
		return err
	}
	wantError(t, refusal(withTargets(rows, 3, 3), stm.Config{}), `"target" does not vary`)
	wantError(t, refusal(withTargets(rows, math.NaN(), math.NaN()), stm.Config{}), `no row has a value of "target"`)
	wantError(t, refusal(withTargets(rows, 3, 4), stm.Config{Kind: stm.LVQ}), "cannot predict a number")
	wantError(t, refusal(withTargets(rows, 3, 4), stm.Config{Anchors: map[string]stm.Point{"a": {0, 0}}}), "no classes to anchor")

	data := measured(200, 1, func(row []float64) float64 { return row[0] })
	targets := slices.Clone(data.TargetValues())
	targets[7] = -9999
	var notices []string
	fit(t, withTargets(rowsOf(data), targets...), stm.Config{Notice: func(text string) { notices = append(notices, text) }})
	wantEqual(t, "a warning", []bool{strings.Contains(strings.Join(notices, "\n"), "a target of -9999")}, true)
}
