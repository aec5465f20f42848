package smnn_test

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

func TestContributionsAddUpToTheLogitsAndNameTrainingRows(t *testing.T) {
	for name, c := range trainingCases() {
		m := must(smnn.Fit(t.Context(), c.data, c.config))
		for _, e := range must(m.ExplainAll(t.Context(), blobs(9, 40, len(m.Schema().Columns)), nil)) {
			sums := make([]float64, len(e.Logits))
			for k, share := range e.Vertices {
				floats.Add(sums, share.Contribution)
				if k > 0 && share.Coordinate > e.Vertices[k-1].Coordinate {
					t.Errorf("%s: the coordinates are out of order", name)
				}
				if i := share.Row; i >= 0 && (!slices.Equal(share.Values, c.data.Row(nil, i)) || share.Label != c.data.Label(i) || share.ID != "id"+strconv.Itoa(i)) {
					t.Errorf("%s: %+v is not training row %d", name, share.Vertex, i)
				}
			}
			if !slices.Equal(sums, e.Logits) || floats.MaxIdx(sums) != e.Class {
				t.Errorf("%s: the contributions add up to %v, and the logits are %v", name, sums, e.Logits)
			}
		}
	}
}

// x1 is constant, and x2 is in units a thousand times smaller than the rest.
func TestLikeAndUnlikeColumnsAreJudgedInScaledUnits(t *testing.T) {
	data := table("ab", []float64{7, 0, 0, 0, 0}, []float64{7, 1000, 1, 1, 1})
	for _, components := range []int{0, 1} {
		m := must(smnn.Fit(t.Context(), data, smnn.Config{Preparation: dataset.Preparation{Components: components}}))
		share := must(m.Explain([]float64{7, 10, 0.3, 0.1, 0.2})).Vertices[0]
		if share.Row != 0 || !slices.Equal(share.Like, []string{"x2", "x4"}) || !slices.Equal(share.Unlike, []string{"x3", "x5"}) {
			t.Errorf("with %d components, row %d is like in %v and unlike in %v", components, share.Row, share.Like, share.Unlike)
		}
	}
}

func TestOnlyFarRowsAreUnusual(t *testing.T) {
	m, unusual := must(smnn.Fit(t.Context(), blobs(1, 600, 5), smnn.Config{})), 0
	for _, e := range must(m.ExplainAll(t.Context(), blobs(2, 300, 5), nil)) {
		if e.Unusual {
			unusual++
		}
	}
	if far := must(m.Explain([]float64{0, 30, 0, 0, 0})); unusual > 3 || !far.Unusual || far.Percentile != 100 {
		t.Errorf("%d ordinary rows are unusual, and the far one gets %+v", unusual, far.Prediction)
	}
}

func TestAVertexRemembersThatItLackedAValue(t *testing.T) {
	description := dataset.Description{Schema: dataset.Schema{Missing: dataset.MissingMean}, Labels: []string{"a", "b", "b"}}
	data := must(dataset.New([]float64{0, math.NaN(), 4, 1, 5, 3}, 2, description))
	m := must(smnn.Read(bytes.NewReader(fileOf(must(smnn.Fit(t.Context(), data, untrained(smnn.Local)))))))
	share := must(m.Explain([]float64{0, math.NaN()})).Vertices[0]
	if !math.IsNaN(share.Values[1]) || !slices.Equal(share.Scaled, []float64{0, 2}) || share.Coordinate != 1 {
		t.Errorf("the vertex is %+v", share)
	}
}

func TestOneRowAllocatesOnlyItsProbabilities(t *testing.T) {
	for name, c := range trainingCases() {
		m := must(smnn.Fit(t.Context(), c.data, c.config))
		row, least := blobs(9, 1, len(m.Schema().Columns)).Row(nil, 0), math.Inf(1)
		// Under the race detector a pool drops what it holds, at random.
		for range 20 {
			least = min(least, testing.AllocsPerRun(1, func() { must(m.PredictRow(row)) }))
		}
		if least > 1 {
			t.Errorf("%s: %v allocations", name, least)
		}
	}
}
