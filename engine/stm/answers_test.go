package stm_test

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestAnExplanationSharesOutTheScaledDistance(t *testing.T) {
	// The deviations are 1 and 100.
	data := tableOf([][]float64{{0, 0}, {2, 200}})
	model := fit(t, data, stm.Config{Kind: stm.KMeans, Prototypes: data})
	e := must(model.Explain([]float64{-4, 300}))
	wantEqual(t, "unit and runner-up", []int{e.Unit, e.RunnerUp}, 0, 1)
	wantEqual(t, "distance and percentile", []float64{e.Distance, e.Percentile}, 5, 100)
	want := []stm.ColumnShare{{Column: dataset.Column{Name: "x1"}, Value: -4, Share: 0.64}, {Column: dataset.Column{Name: "x2"}, Value: 300, Share: 0.36}}
	if !reflect.DeepEqual(e.Columns, want) {
		t.Errorf("got %+v, want %+v", e.Columns, want)
	}
	wantBetween(t, "share of no distance", 0, must(model.Explain([]float64{0, 0})).Columns[0].Share, 0)
}

func TestRowsAreExplainedAlikeAloneAndTogether(t *testing.T) {
	data := iris()
	for _, config := range []stm.Config{{Refine: 1}, {Metric: stm.Cosine}, {Preparation: dataset.Preparation{Components: 2}}, {Kind: stm.KMeans, Units: 1}} {
		model, count := fit(t, data, config), 0
		for i, e := range must(model.ExplainAll(t.Context(), data, nil)) {
			if alone := must(model.Explain(data.Row(nil, i))); !reflect.DeepEqual(alone, e) {
				t.Fatalf("row %d: alone %+v, together %+v", i, alone, e)
			}
			total := 0.0
			for _, c := range e.Columns {
				total += c.Share
			}
			count++
			if e.Distance > 0 {
				wantBetween(t, "sum of the shares", 1-1e-12, total, 1+1e-12)
			}
		}
		wantEqual(t, "rows", []int{count}, 150)
	}
}

func TestPercentilesPlaceADistanceAmongThoseOfRowsLeftOut(t *testing.T) {
	// Each row counts as a fifth of the prototype, so without it the distances are 0, 1.25, 2.5, 3.75 and 5.
	// A sixth row falls below the r-th of them with the chance r/6.
	model := fit(t, column(0, 1, 2, 3, 4), stm.Config{Kind: stm.KMeans, Prototypes: column(0), Epochs: stm.NoEpochs, Preparation: unscaled})
	for value, want := range map[float64]float64{0: 0, 1.25: 100.0 / 3, -2.5: 50, 99: 100} {
		wantBetween(t, "percentile", want-1e-9, must(model.PredictRow([]float64{value})).Percentile, want+1e-9)
	}
}

func TestARowThatCannotBePlacedIsRefused(t *testing.T) {
	model := fit(t, column(0, 1, 2), stm.Config{})
	for message, row := range map[string][]float64{"has 2 values": {1, 2}, "NaN": {math.NaN()}, "past the limit": {math.Inf(1)}, "too large": {1e80}} {
		_, err := model.PredictRow(row)
		wantError(t, err, message)
	}
	_, err := model.Predict(t.Context(), column(1, 1e80), nil)
	wantError(t, err, "row 1: a value is too large")
}

func TestGenerationBlendsPrototypes(t *testing.T) {
	line, ring := mapWith(t, stm.Rect(1, 3), column(0, 10, 40)), mapWith(t, stm.Grid{Rows: 1, Columns: 3, Torus: true}, column(0, 10, 40))
	near, far := math.Exp(-1/(2*0.4*0.4)), math.Exp(-4/(2*0.4*0.4))
	wantNear(t, "at an end", must(line.Generate(stm.Point{0})), 1e-12, (10*near+40*far)/(1+near+far))
	wantNear(t, "on a ring", must(ring.Generate(stm.Point{0, 3})), 1e-12, 50*near/(1+2*near))
	wantEqual(t, "sharp", must(line.GenerateSmoothed(stm.Point{1.4}, 1e-9)), 10)
	wantEqual(t, "sharp, half way", must(line.GenerateSmoothed(stm.Point{1.5}, 0)), 25)
	for message, point := range map[string]stm.Point{"off the 1x3 grid": {2.1}, "has 3 coordinates": {0, 0, 0}, "NaN": {math.NaN()}} {
		_, err := line.Generate(point)
		wantError(t, err, message)
	}
	_, err := fit(t, iris(), stm.Config{Kind: stm.KMeans}).Generate(stm.Point{0, 0})
	wantError(t, err, "needs a grid")
}

func TestDataGeneratedAtAnAnchorIsOfItsClass(t *testing.T) {
	model := fit(t, digits(), stm.Config{Grid: stm.Rect(10, 10)})
	for class, anchor := range model.Settings().Anchors {
		wantEqual(t, "label", []string{must(model.PredictRow(must(model.Generate(anchor)))).Label}, class)
	}
}

func TestPathsAreEvenAndTakeTheShorterWay(t *testing.T) {
	path := func(grid stm.Grid, from, to stm.Point, steps int) []float64 {
		return slices.Concat(must(grid.Path(from, to, steps))...)
	}
	wantEqual(t, "flat", path(stm.Rect(3, 10), stm.Point{0, 1}, stm.Point{2, 8}, 3), 0, 1, 1, 4.5, 2, 8)
	wantEqual(t, "torus", path(stm.Grid{Rows: 1, Columns: 10, Torus: true}, stm.Point{1}, stm.Point{8}, 4), 0, 1, 0, 0, 0, 9, 0, 8)
	wantEqual(t, "hex", path(stm.Grid{Rows: 3, Columns: 3, Hex: true}, stm.Point{0, 1}, stm.Point{2, 1}, 3), 0, 1, 1, 0.5, 2, 1)
	_, err := stm.Rect(3, 3).Path(stm.Point{0, 0}, stm.Point{1, 1}, 1)
	wantError(t, err, "2 or more")
}

func TestRandomPointsCoverTheGrid(t *testing.T) {
	grid := stm.Grid{Rows: 3, Columns: 5, Layers: 9}
	points, mean := grid.RandomPoints(4000, 7), make([]float64, 3)
	for _, point := range points {
		for axis, span := range []float64{2, 4, 8} {
			wantBetween(t, "coordinate", 0, point[axis], span)
			mean[axis] += point[axis] / span / 4000
		}
	}
	wantNear(t, "mean share of each axis", mean, 0.02, 0.5, 0.5, 0.5)
	wantEqual(t, "first point of fewer", grid.RandomPoints(1, 7)[0], points[0]...)
	if slices.Equal(grid.RandomPoints(1, 8)[0], points[0]) {
		t.Error("the seed changes nothing")
	}
}

func TestUnitsAndProfilesWithGapsAreJSON(t *testing.T) {
	units := string(must(json.Marshal(fit(t, column(0, 1), stm.Config{Grid: stm.Rect(3, 3)}).Units())))
	if !strings.Contains(units, `"MeanDistance":null,"Purity":null`) {
		t.Errorf("got %s", units)
	}
	group := string(must(json.Marshal(stm.Group{Rows: 2, Values: []float64{math.NaN(), 3}})))
	if !strings.Contains(group, `"Rows":2`) || !strings.Contains(group, `"Values":[null,3]`) {
		t.Errorf("got %s", group)
	}
}
