package stm_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func weighted(data *dataset.Dataset, weights ...float64) *dataset.Dataset {
	return must(data.WithRowWeights(weights))
}

// unevenWeights are not whole, so their rows cannot be copied. One in thirteen is 0.
func unevenWeights(rows int) (weights []float64) {
	for i := range rows {
		weights = append(weights, float64(i*7%13)*0.37)
	}
	return weights
}

func hitsOf(model *stm.Model) (hits []int) {
	for _, unit := range model.Units() {
		hits = append(hits, unit.Hits)
	}
	return hits
}

func TestWeightsCountInMeansHitsLabelsAndScores(t *testing.T) {
	data := weighted(tableOf([][]float64{{0}, {1}, {4}, {100}, {50}}, "a", "a", "b", "c", "d"), 0.5, 1, 4.5, 2, 0)
	config := stm.Config{Kind: stm.KMeans, Prototypes: column(0, 100), Preparation: unscaled}
	model, scores, err := stm.FitAndScore(t.Context(), data.Large(), config, nil)
	if err != nil {
		t.Fatal(err)
	}
	mean := 19.0 / 6
	wantNear(t, "prototypes", flat(model), 1e-5, mean, 100)
	wantEqual(t, "hits", hitsOf(model), 6, 2)
	wantEqual(t, "label", []string{model.Units()[0].Label}, "b")
	wantNear(t, "purity", []float64{model.Units()[0].Purity}, 1e-9, 0.75)
	wantEqual(t, "rows, skipped rows and rows of b", []int{scores.Rows, scores.SkippedRows, scores.PerClass["c"].Rows}, 4, 1, 2)
	wantNear(t, "accuracy, error and inertia", []float64{scores.Accuracy, scores.QuantizationError, scores.Inertia}, 1e-4,
		6.5/8, (0.5*mean+(mean-1)+4.5*(4-mean))/8, 0.5*mean*mean+(mean-1)*(mean-1)+4.5*(4-mean)*(4-mean))
}

func TestWeightsCountInTheScale(t *testing.T) {
	// The mean is 1, and the variance (7.5·1 + 2.5·9)/10.
	data := weighted(column(0, 4), 7.5, 2.5)
	features := must(fit(t, data, stm.Config{Kind: stm.KMeans, Units: 1}).Transform(t.Context(), data))
	wantNear(t, "features", slices.Concat(features...), 1e-12, -1/math.Sqrt(3), 3/math.Sqrt(3))
}

func TestWholeWeightsEqualRepeatedRows(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		rows, labels := blobs(40, 3, rapid.Uint64().Draw(r, "seed"))
		config := pick(r, "config", stm.Config{}, stm.Config{Kind: stm.KMeans, Units: 3}, stm.Config{Kind: stm.LVQ}, stm.Config{Kind: stm.SOM, Mode: stm.Online})
		config.Epochs = 2
		var weights []float64
		var repeated []int
		for i := range rows {
			copies := rapid.IntRange(min(1, i%4), 3).Draw(r, "copies")
			weights = append(weights, float64(copies))
			repeated = append(repeated, slices.Repeat([]int{i}, copies)...)
		}
		data := tableOf(rows, labels...)
		got, want := fit(t, weighted(data, weights...), config), fit(t, must(data.Subset(repeated)), config)
		wantEqual(r, "prototypes", flat(got), flat(want)...)
		wantEqual(r, "hits", hitsOf(got), hitsOf(want)...)
		gotScores, wantScores := scoresOf(t, got, weighted(data, weights...)), scoresOf(t, want, must(data.Subset(repeated)))
		wantNear(r, "scores", []float64{gotScores.Accuracy, gotScores.BalancedAccuracy, gotScores.Inertia}, 1e-9, wantScores.Accuracy, wantScores.BalancedAccuracy, wantScores.Inertia)
	})
}

// Weights of millions cannot become copies, so these take the weighted sums.
func TestLargeWeightsGiveTheMapOfRepeatedRows(t *testing.T) {
	rows, labels := blobs(90, 4, 5)
	rows[3][1], rows[8][0] = math.NaN(), math.NaN()
	data := keptGaps(rows, labels...)
	var weights []float64
	var repeated []int
	for i := range rows {
		weights = append(weights, float64(1+i%4)*1e6)
		repeated = append(repeated, slices.Repeat([]int{i}, 1+i%4)...)
	}
	for _, config := range []stm.Config{{Kind: stm.KMeans}, {Kind: stm.SOM, Grid: stm.Rect(2, 3)}, {Kind: stm.SOM, Grid: stm.Rect(2, 3), Metric: stm.Manhattan}} {
		config.Prototypes = tableOf(rows[10:16])
		got, want := fit(t, weighted(data, weights...), config), fit(t, must(data.Subset(repeated)), config)
		wantNear(t, "prototypes", flat(got), 1e-5, flat(want)...)
		for unit, hits := range hitsOf(want) {
			wantEqual(t, "hits", hitsOf(got)[unit:unit+1], hits*1e6)
		}
	}
}

func TestWeightsThatAreSharesStillGiveHits(t *testing.T) {
	data := weighted(tableOf([][]float64{{0}, {1}, {10}, {11}}, "a", "a", "b", "b"), 0.5, 0.25, 0.125, 0.125)
	model := fit(t, data, stm.Config{Kind: stm.KMeans, Prototypes: column(0, 10)})
	wantEqual(t, "hits", hitsOf(model), 3, 1)
	if got := scoresOf(t, model, data).Confusion; !reflect.DeepEqual(got, [][]int{{3, 0}, {0, 1}}) {
		t.Errorf("the confusion is %v", got)
	}
}

func TestClassWeightsChangeLabelsAndNotScores(t *testing.T) {
	data := tableOf([][]float64{{0}, {0}, {0}, {4}, {8}}, "a", "a", "a", "b", "")
	for want, config := range map[float64]stm.Config{
		// a's rows weigh 2/3 each and b's 2. The unlabelled row keeps its 1.
		16.0 / 5: {Balanced: true},
		28.0 / 9: {ClassWeights: map[string]float64{"B": 5}},
	} {
		config.Kind, config.Units = stm.KMeans, 1
		model, scores, err := stm.FitAndScore(t.Context(), data.Large(), config, nil)
		if err != nil {
			t.Fatal(err)
		}
		wantNear(t, "prototype", flat(model), 1e-5, want)
		wantEqual(t, "rows of a", []int{scores.PerClass["a"].Rows}, 3)
		// Later rows may lack a class that has a weight.
		update(t, model, tableOf([][]float64{{1}}, "a"), 0)
	}
}

func TestWeightsCountInATarget(t *testing.T) {
	data := weighted(withTargets([][]float64{{0}, {1}, {2}}, 10, 20, math.NaN()), 1.5, 0.5, 7)
	model := fit(t, data, stm.Config{Kind: stm.KMeans, Units: 1})
	wantNear(t, "value", valuesOf(model), 1e-9, 12.5)
	scores := scoresOf(t, model, data)
	wantNear(t, "errors", []float64{*scores.MAE, *scores.RMSE, *scores.R2}, 1e-9, 3.75, math.Sqrt(18.75), 0)
}

func TestAnUpdateKeepsTheWeightOfEarlierRows(t *testing.T) {
	model := fit(t, weighted(column(0, 2), 2.5, 2.5), stm.Config{Kind: stm.KMeans, Units: 1})
	updated := update(t, model, weighted(column(7, 7), 1.25, 8.75), 0)
	wantNear(t, "prototype", flat(updated), 1e-5, 5)
	wantEqual(t, "hits", hitsOf(updated), 15)
}

func TestOneHeavyRowGivesItselfAway(t *testing.T) {
	data := blobTable(60, 2)
	weights := slices.Repeat([]float64{1.5}, 60)
	config := stm.Config{Kind: stm.KMeans, Units: 1}
	even := fit(t, weighted(data, weights...), config).HoldsTrainingRows()
	weights[7] = 100
	wantEqual(t, "holding rows", []bool{even, fit(t, weighted(data, weights...), config).HoldsTrainingRows()}, false, true)
}

func TestOnlineStepsHeedWeights(t *testing.T) {
	values, weights := slices.Repeat([]float64{0, 10}, 200), slices.Repeat([]float64{0.15, 1.35}, 200)
	for _, batchSize := range []int{1, 20} {
		model := fit(t, weighted(column(values...), weights...), stm.Config{Kind: stm.KMeans, Units: 1, BatchSize: batchSize})
		wantNear(t, "prototype", flat(model), 0.1, 9)
	}
}

func TestImpossibleWeightsAreRefused(t *testing.T) {
	labelled := tableOf([][]float64{{0}, {1}}, "a", "b")
	for part, v := range map[string]variety{
		"every row has the weight 0": {weighted(labelled, 0, 0), stm.Config{}},
		"the weights add up to":      {weighted(labelled, 1e16, 1e16), stm.Config{}},
		"no row has the label":       {labelled, stm.Config{ClassWeights: map[string]float64{"c": 2}}},
		"give a number above 0":      {labelled, stm.Config{ClassWeights: map[string]float64{"a": math.NaN()}}},
		"needs classes":              {column(0, 1), stm.Config{Balanced: true}},
	} {
		_, err := stm.Fit(t.Context(), v.data, v.config)
		wantError(t, err, part)
	}
}

func TestWholeWeightsDoNotMakeFreshRowsLookFar(t *testing.T) {
	rows, _ := blobs(200, 10, 1)
	fresh, _ := blobs(2000, 10, 2)
	for _, weight := range []float64{10, 300} {
		model := fit(t, weighted(tableOf(rows), slices.Repeat([]float64{weight}, len(rows))...), stm.Config{})
		wantBetween(t, "the share above 95", 0.01, shareAbove(t, model, tableOf(fresh), 95), 0.09)
	}
}

func TestTheSizeOfWeightsDoesNotChangeATargetsSmoothing(t *testing.T) {
	data := measured(150, 1, func(row []float64) float64 { return row[0] + row[1] })
	config := stm.Config{Kind: stm.SOM, Prototypes: must(data.Subset([]int{0, 1, 2, 3, 4, 5, 6, 7, 8})), Grid: stm.Rect(3, 3), Epochs: stm.NoEpochs}
	heavy := weighted(data, slices.Repeat([]float64{200.5}, data.Len())...)
	wantNear(t, "values", valuesOf(fit(t, heavy, config)), 1e-6, valuesOf(fit(t, data, config))...)
}

func TestClassWeightsAreNotTakenForDrift(t *testing.T) {
	data := tableOf([][]float64{{0}, {0}, {0}, {0}, {0}, {0}, {9}, {9}}, "a", "a", "a", "a", "a", "", "b", "b")
	for _, config := range []stm.Config{{Balanced: true}, {ClassWeights: map[string]float64{"b": 4}}} {
		config.Kind, config.Units = stm.KMeans, 2
		model := fit(t, data, config)
		for _, m := range []*stm.Model{model, update(t, model, data, 0.5), update(t, model, tableOf(rowsOf(data)), 0)} {
			drift := driftOf(t, m, tableOf(rowsOf(data)))
			wantNear(t, "the drift and the shift", []float64{drift.Total, drift.Columns[0].Shift}, 1e-6, 0, 0)
		}
	}
}

func TestTinyWeightsGiveTheDriftOfEvenOnes(t *testing.T) {
	data := blobTable(60, 2)
	model := fit(t, data, stm.Config{Kind: stm.KMeans})
	tiny := driftOf(t, model, weighted(data, slices.Repeat([]float64{1e-300}, data.Len())...))
	wantNear(t, "the drift, and that by chance", []float64{tiny.Total, tiny.ByChance}, 1e-9, 0, driftOf(t, model, data).ByChance)
}

// Its rows were (0, gap), (0, gap) and (0, 2) of class a, and (9, 9) of b, which weighed 3.
func TestASavedMapRemembersItsGapsAndClassWeights(t *testing.T) {
	model := must(stm.Load("testdata/kmeans-weighted.topo"))
	later := keptGaps([][]float64{{0, 6}, {0, 6}, {0, 6}, {9, 9}})
	wantNear(t, "drift", []float64{driftOf(t, model, later).Total}, 1e-9, 0)
	// Two thirds of the earlier weight had the second column: (2·2 + 3·6)/5.
	unit := must(model.PredictRow([]float64{0, 6})).Unit
	wantNear(t, "prototype", update(t, model, later, 0).Prototypes()[unit], 1e-5, 0, 4.4)
}
