package stm_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestAHexagonalUnitHasSixNeighboursAtDistanceOne(t *testing.T) {
	grid := stm.Grid{Rows: 3, Columns: 3, Hex: true}
	for _, unit := range []int{1, 2, 3, 5, 7, 8} {
		wantBetween(t, "distance from the middle", 1, grid.Distance(4, unit), 1)
	}
	for _, config := range []stm.Config{{}, {Rate: constant(1)}} {
		config.Grid = grid
		config.Kernel = stm.Bubble
		config.Sigma = constant(1)
		config.Epochs = 1
		config.Preparation, config.Prototypes = unscaled, column(9, 9, 9, 9, 0, 9, 9, 9, 9)
		wantEqual(t, "prototypes", flat(fit(t, column(1), config)), 9, 1, 1, 1, 1, 1, 9, 1, 1)
	}
}

func TestRowsAndColumnsKeepTheirPlaces(t *testing.T) {
	model := mapWith(t, stm.Rect(2, 3), column(0, 1, 2, 3, 4, 5))
	units := []int{must(model.PredictRow([]float64{2.1})).Unit, winnersOf(t, model, column(2.1))[0], must(model.Explain([]float64{2.1})).Unit}
	wantEqual(t, "units", units, 2, 2, 2)
	unit := model.Units()[2]
	wantEqual(t, "point", unit.Point, 0, 2)
	wantEqual(t, "x and y", []float64{unit.X, unit.Y}, 2, 0)
	wantEqual(t, "generated", must(model.GenerateSmoothed(stm.Point{0, 2}, 0)), 2)
}

func TestUnitsThatShareACornerTouch(t *testing.T) {
	for grid, want := range map[stm.Grid]float64{
		stm.Rect(2, 2): 0, stm.Rect(1, 4): 1, {Rows: 1, Columns: 4, Torus: true}: 0, {Rows: 2, Columns: 2, Hex: true}: 1,
	} {
		scores := scoresOf(t, mapWith(t, grid, column(0, 10, 20, 1)), column(0.4))
		wantBetween(t, "topographic error on "+grid.String(), want, *scores.TopographicError, want)
	}
}

func TestQuantizationErrorIsTheMeanDistance(t *testing.T) {
	scores := scoresOf(t, mapWith(t, stm.Rect(1, 1), tableOf([][]float64{{0, 0}})), tableOf([][]float64{{3, 4}, {0, 0}}))
	wantEqual(t, "error and inertia", []float64{scores.QuantizationError, scores.Inertia}, 2.5, 25)
}

func TestTheUMatrixAverages(t *testing.T) {
	wantEqual(t, "line", must(mapWith(t, stm.Rect(1, 3), column(0, 1, 2)).UMatrix()), 1, 1, 1)
	wantEqual(t, "ring", must(mapWith(t, stm.Grid{Rows: 1, Columns: 3, Torus: true}, column(0, 1, 2)).UMatrix()), 1.5, 1, 1.5)
	wantEqual(t, "square", must(mapWith(t, stm.Rect(2, 2), column(0, 1, 3, 7)).UMatrix()), 2, 3.5, 3.5, 5)
	wantEqual(t, "hex", must(mapWith(t, stm.Grid{Rows: 2, Columns: 2, Hex: true}, column(0, 1, 3, 7)).UMatrix()), 2, 3, 3, 5)
}

func TestAssignmentsFollowTheFinalCentres(t *testing.T) {
	data := column(0, 2, 3, 11)
	model := fit(t, data, stm.Config{Kind: stm.KMeans, Prototypes: column(0, 2), Epochs: 1, Preparation: unscaled})
	wantNear(t, "centres", flat(model), 1e-6, 0, 16.0/3)
	wantEqual(t, "winners", winnersOf(t, model, data), 0, 0, 1, 1)
	wantEqual(t, "hits", []int{model.Units()[0].Hits, model.Units()[1].Hits}, 2, 2)
	wantBetween(t, "inertia", 41.5555, scoresOf(t, model, data).Inertia, 41.5556)
}

func TestThePrincipalStartTakesTheStrongestAxes(t *testing.T) {
	data := tableOf([][]float64{{10, 20, 33}, {10, 20, 27}, {12, 20, 30}, {8, 20, 30}})
	start := fit(t, data, stm.Config{Grid: stm.Rect(3, 5), Start: stm.StartPCA, Epochs: stm.NoEpochs, Preparation: unscaled}).Prototypes()
	for unit, prototype := range start {
		down, along := math.Abs(float64(unit/5-1)), math.Abs(float64(unit%5-2))/2
		offsets := []float64{math.Abs(prototype[0] - 10), prototype[1] - 20, math.Abs(prototype[2] - 30)}
		wantNear(t, "offsets from the mean", offsets, 1e-6, down*math.Sqrt(8.0/3), 0, along*math.Sqrt(6))
	}
	wantNear(t, "opposite corners' sum", []float64{start[0][0] + start[14][0], start[0][2] + start[14][2]}, 1e-6, 20, 60)
}

func TestNaNNeverReachesAModel(t *testing.T) {
	values := []float64{1, 2, math.NaN(), 4, 3, 6}
	_, err := dataset.New(values, 2, dataset.Description{})
	if place := new(dataset.Error); !errors.As(err, &place) || place.Row != 1 || place.Column != 1 {
		t.Fatalf("got %v, want an error at row 1, column 1", err)
	}
	for _, rule := range []dataset.Missing{dataset.MissingDrop, dataset.MissingMean} {
		data := must(dataset.New(values, 2, dataset.Description{Schema: dataset.Schema{Missing: rule}}))
		wantEqual(t, string(rule), flat(fit(t, data, stm.Config{Kind: stm.KMeans, Units: 1, Preparation: unscaled})), 2, 4)
	}
}

func TestAConstantColumnIsStandardisedToZero(t *testing.T) {
	data := tableOf([][]float64{{1, 5}, {3, 5}})
	model := fit(t, data, stm.Config{Kind: stm.KMeans, Prototypes: data})
	wantEqual(t, "scaled", slices.Concat(model.ScaledPrototypes()...), -1, 0, 1, 0)
	wantEqual(t, "original", flat(model), 1, 5, 3, 5)
}

func TestAnEpochVisitsEveryRowOnce(t *testing.T) {
	for _, batchSize := range []int{0, 1, 7} {
		visits := make([]int, 150)
		fit(t, iris(), stm.Config{Grid: stm.Rect(3, 3), Epochs: 50, BatchSize: batchSize, Operator: func(m stm.Match, h []float64) {
			visits[m.Row]++
			h[m.Winner] = 1
		}})
		wantEqual(t, "visits", visits, slices.Repeat([]int{50}, 150)...)
	}
}

func TestOneEpochOfAScheduleIsFinite(t *testing.T) {
	for _, mode := range []stm.Mode{stm.Batch, stm.Online} {
		config := stm.Config{Grid: stm.Rect(1, 2), Prototypes: column(0, 1), Epochs: 1, Mode: mode, Sigma: &stm.Schedule{Start: 5, End: 1}, Preparation: unscaled}
		for _, weight := range flat(fit(t, column(0, 1), config)) {
			wantBetween(t, "weight", 0, weight, 1)
		}
	}
}

func TestARowOnTwoRivalPrototypesMovesNothing(t *testing.T) {
	data := tableOf([][]float64{{0}, {0}, {4}, {8}}, "A", "B", "A", "B")
	for _, batchSize := range []int{1, 100} {
		model := fit(t, data, stm.Config{Kind: stm.LVQ, Prototypes: data, Epochs: 1, BatchSize: batchSize, Preparation: unscaled})
		wantEqual(t, "prototypes", flat(model), 0, 0, 4, 8)
	}
}

func TestMoreCentresThanDistinctPoints(t *testing.T) {
	data := column(1, 1, 5, 5)
	for _, units := range []int{3, 5} {
		_, err := stm.Fit(t.Context(), data, stm.Config{Kind: stm.KMeans, Units: units})
		wantError(t, err, "2 distinct points")
	}
	var warning error
	model := fit(t, data, stm.Config{Kind: stm.KMeans, Prototypes: column(0, 3, 6), Preparation: unscaled, Notice: func(text string) { warning = errors.New(text) }})
	wantError(t, warning, "2 distinct points")
	wantBetween(t, "inertia", 0, scoresOf(t, model, data).Inertia, 0)
}
