package stm_test

import (
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func driftOf(t *testing.T, model *stm.Model, data *dataset.Dataset) stm.Drift {
	t.Helper()
	_, drift, err := model.Monitor(t.Context(), data.Large().Parts(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return drift
}

func TestDriftIsHalfTheChangeInShares(t *testing.T) {
	start := tableOf([][]float64{{5, 0}, {5, 10}, {5, 20}})
	model := fit(t, tableOf([][]float64{{5, 0}, {5, 0}, {5, 10}, {5, 20}}), stm.Config{Kind: stm.KMeans, Prototypes: start, Preparation: unscaled})
	later := tableOf([][]float64{{6, 10}, {6, 10}, {6, 10}, {6, 20}, {6, 20}})
	byUnit := driftOf(t, model, later)
	wantNear(t, "by unit", []float64{byUnit.Total}, 1e-12, 0.5)
	wantEqual(t, "columns", byUnit.Columns,
		stm.ColumnDrift{Name: "x2", Mean: 14, TrainingMean: 7.5, Shift: 6.5}, stm.ColumnDrift{Name: "x1", Mean: 6, TrainingMean: 5, Shift: 1})

	bySegment := driftOf(t, must(model.WithSegments([]string{"low", "low", "high"})), later)
	wantNear(t, "by segment", []float64{bySegment.Total}, 1e-12, 0.15)
	byName := map[string]stm.SegmentDrift{}
	for _, segment := range bySegment.Segments {
		byName[segment.Segment] = segment
	}
	wantNear(t, "shares", []float64{byName["high"].Share, byName["high"].TrainingShare}, 1e-12, 0.4, 0.25)
}

func TestDriftByChanceIsThatOfLikeRows(t *testing.T) {
	model := fit(t, blobTable(3000, 3), stm.Config{Kind: stm.SOM, Grid: stm.Rect(8, 8)})
	for _, count := range []int{12, 150, 3000} {
		var seen, expected float64
		for seed := range uint64(10) {
			rows, _ := blobs(count, 3, 10+seed)
			drift := driftOf(t, model, tableOf(rows))
			seen += drift.Total
			expected += drift.ByChance
		}
		wantBetween(t, "drift over that by chance", 0.8, seen/expected, 1.2)
	}
}
