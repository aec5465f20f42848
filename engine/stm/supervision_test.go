package stm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestEveryKindLearnsTheDigits(t *testing.T) {
	train, test, err := digits().Split(0.25, 0)
	if err != nil {
		t.Fatal(err)
	}
	grid := stm.Rect(10, 10)
	for name, config := range map[string]stm.Config{
		"stm":        {Grid: grid},
		"in class":   {Grid: grid, WinnerInClass: true},
		"cosine":     {Grid: grid, Metric: stm.Cosine},
		"online":     {Grid: grid, Mode: stm.Online, Epochs: 5},
		"mini-batch": {Grid: grid, BatchSize: 64},
		"bubble":     {Grid: stm.Grid{Rows: 10, Columns: 10, Hex: true, Torus: true}, Kernel: stm.Bubble},
		"som":        {Grid: grid, Kind: stm.SOM},
		"kmeans":     {Kind: stm.KMeans, Units: 100},
		"glvq":       {Kind: stm.LVQ},
		"lvq1":       {Kind: stm.LVQ, Rule: stm.LVQ1},
	} {
		scores := scoresOf(t, fit(t, train, config), test)
		wantBetween(t, name+": accuracy", 0.9, scores.Accuracy, 1)
		if config.Kind == "" {
			wantBetween(t, name+": anchor accuracy", 0.9, *scores.AnchorAccuracy, 1)
		}
	}
}

func TestRefiningChangesOnlyTheLabels(t *testing.T) {
	data := digits()
	plain, refined := fit(t, data, stm.Config{Grid: stm.Rect(5, 5)}), fit(t, data, stm.Config{Grid: stm.Rect(5, 5), Refine: 5})
	wantEqual(t, "prototypes", flat(refined), flat(plain)...)
	wantEqual(t, "winners", winnersOf(t, refined, data), winnersOf(t, plain, data)...)
	wantBetween(t, "gain in accuracy", 0.02, scoresOf(t, refined, data).Accuracy-scoresOf(t, plain, data).Accuracy, 1)
}

func TestAUnitsLabel(t *testing.T) {
	data := tableOf([][]float64{{0}, {0}, {1}, {1}, {30}}, "b", "b", "a", "", "a")
	config := stm.Config{Kind: stm.SOM, Grid: stm.Rect(1, 4), Prototypes: column(0, 25, 5, 30), Epochs: stm.NoEpochs, Preparation: unscaled}
	labels := func() (labels []string) {
		for _, unit := range fit(t, data, config).Units() {
			labels = append(labels, unit.Label)
		}
		return labels
	}
	wantEqual(t, "by majority, else by the nearest prototype", labels(), "b", "a", "b", "a")
	config.Kind, config.Anchors = stm.STM, map[string]stm.Point{"b": {0}, "a": {3}}
	wantEqual(t, "by majority, else by the nearest anchor", labels(), "b", "b", "a", "a")
	model := fit(t, data, config)
	first, empty := model.Units()[0], model.Units()[1]
	wantEqual(t, "hits, mean distance and purity", []float64{float64(first.Hits), first.MeanDistance, first.Purity}, 4, 0.5, 2.0/3)
	if !math.IsNaN(empty.MeanDistance) || !math.IsNaN(empty.Purity) {
		t.Errorf("a unit without rows is %+v", empty)
	}
	wantBetween(t, "anchor accuracy", 0.75, *scoresOf(t, model, data).AnchorAccuracy, 0.75)
}

func TestARareClassKeepsItsRegion(t *testing.T) {
	rows, labels := blobs(3000, 3, 1)
	for i := range 5 {
		rows[i], labels[i] = []float64{9, 9, float64(i) / 5}, "rare"
	}
	data := tableOf(rows, labels...)
	model := fit(t, data, stm.Config{Grid: stm.Rect(6, 6)})
	rare := must(data.Subset([]int{0, 1, 2, 3, 4}))
	wantBetween(t, "anchor accuracy of the rare rows", 1, *scoresOf(t, model, rare).AnchorAccuracy, 1)
}

func TestLikeClassesAreLaidOutTogether(t *testing.T) {
	data := tableOf([][]float64{{30}, {0}, {20}, {10}}, "a", "b", "c", "d")
	anchors := fit(t, data, stm.Config{Grid: stm.Rect(1, 8)}).Settings().Anchors
	columns := []float64{anchors["b"][1], anchors["d"][1], anchors["c"][1], anchors["a"][1]}
	if columns[0] > columns[3] {
		slices.Reverse(columns)
	}
	wantNear(t, "anchors", columns, 1e-3, 0.5, 2.5, 4.5, 6.5)
}

func TestAnAngleOrdersARing(t *testing.T) {
	var values, angles []float64
	for degrees := range 361 {
		sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
		values, angles = append(values, cos, sin), append(angles, float64(degrees))
	}
	angles[7] = math.NaN()
	data := must(dataset.New(values, 2, dataset.Description{AnchorValues: []dataset.NumberColumn{{Name: "angle", Values: angles}}}))
	model := fit(t, data, stm.Config{Grid: stm.Grid{Rows: 1, Columns: 12, Torus: true}})
	for unit, prototype := range model.Prototypes() {
		degrees := math.Atan2(prototype[1], prototype[0]) * 180 / math.Pi
		wantBetween(t, "degrees from the unit's angle", -2, math.Remainder(degrees-30*float64(unit), 360), 2)
	}
	wantBetween(t, "anchor distance", 0.24, *scoresOf(t, model, data).AnchorDistance, 0.26)
	wantEqual(t, "anchor columns", model.Schema().AnchorColumns, "angle")
	wantEqual(t, "default grid", []string{fit(t, data, stm.Config{}).Settings().Grid.String()}, "1x20")
	_, err := stm.Fit(t.Context(), data, stm.Config{Grid: stm.Rect(3, 3)})
	wantError(t, err, "has 2 axes")
}

func TestCosineDistanceIgnoresLength(t *testing.T) {
	config := stm.Config{Kind: stm.KMeans, Metric: stm.Cosine, Prototypes: tableOf([][]float64{{5, 0}, {0, 0.1}})}
	model := fit(t, tableOf([][]float64{{3, 0}, {0, 70}}), config)
	prediction := must(model.PredictRow([]float64{300, 400}))
	wantNear(t, "unit and distance", []float64{float64(prediction.Unit), prediction.Distance}, 1e-7, 1, 0.2)
	_, err := model.PredictRow([]float64{0, 0})
	wantError(t, err, "all zeros")

	values, description := []float64{3, 0, 0, 0, 0, 70}, dataset.Description{Labels: []string{"b", "a", "c"}}
	_, err = stm.Fit(t.Context(), must(dataset.New(values, 2, description)), config)
	wantError(t, err, "row 1: the row is all zeros")
	description.Missing = dataset.MissingDrop
	data := must(dataset.New(values, 2, description))
	model = fit(t, data, config)
	wantEqual(t, "classes that kept a row", model.Classes(), "b", "c")
	scores := scoresOf(t, model, data)
	wantEqual(t, "rows, skipped rows and accuracy", []float64{float64(scores.Rows), float64(scores.SkippedRows), scores.Accuracy}, 2, 1, 1)
}
