package smnn_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/topolearn/topolearn/engine/smnn"
)

func TestPointsOnTheHullAreInside(t *testing.T) {
	rows := [][]float64{{0, 0}, {1, 0}, {0, 1}}
	m := must(smnn.Fit(t.Context(), table("ab", rows...), untrained(smnn.Paper)))
	for i, row := range rows {
		wantCoordinates(t, coordinates(m, row...), map[int]float64{i: 1})
	}
	wantCoordinates(t, coordinates(m, 0.8, 0.2), map[int]float64{1: 0.8, 2: 0.2})
}

func TestAGridHasNoFlatSimplex(t *testing.T) {
	var rows [][]float64
	for i := range 27 {
		rows = append(rows, []float64{float64(i / 9), float64(i / 3 % 3), float64(i % 3)})
	}
	m := must(smnn.Fit(t.Context(), table("ab", rows...), untrained(smnn.Paper)))
	total := 0.0
	for simplex := range must(m.Simplices(t.Context())) {
		edges := mat.NewDense(3, 3, nil)
		for k, index := range simplex[1:] {
			floats.SubTo(edges.RawRowView(k), m.Vertex(index).Values, m.Vertex(simplex[0]).Values)
		}
		volume := math.Abs(mat.Det(edges)) / 6
		total += volume
		if !(volume > 0.1) {
			t.Errorf("the simplex %v has the volume %v", simplex, volume)
		}
	}
	if !near(total, 8, 1e-12) {
		t.Errorf("the volumes total %v, want 8", total)
	}
	for i := range 729 {
		x, blend := []float64{float64(i/81) / 4, float64(i/9%9) / 4, float64(i%9) / 4, 1}, make([]float64, 4)
		for row, value := range coordinates(m, x[:3]...) {
			floats.AddScaled(blend, math.Abs(value), append(rows[row], 1))
		}
		if !floats.EqualApprox(blend, x, 1e-12) {
			t.Errorf("%v comes back as %v", x, blend)
		}
	}
}

func TestRowsOnALineAreTriangulatedInIt(t *testing.T) {
	m := must(smnn.Fit(t.Context(), table("ab", []float64{0, 0}, []float64{1, 1}, []float64{2, 2}, []float64{3, 3}), untrained(smnn.Paper)))
	wantCoordinates(t, coordinates(m, 1.25, 1.25), map[int]float64{1: 0.75, 2: 0.25})
	wantCoordinates(t, coordinates(m, 0.25, 2.25), map[int]float64{1: 0.75, 2: 0.25})
	if got := slices.SortedFunc(must(m.Simplices(t.Context())), slices.Compare); !slices.EqualFunc(got, [][]int{{0, 1}, {1, 2}, {2, 3}}, slices.Equal) {
		t.Errorf("the simplices are %v", got)
	}
}

func TestManyDimensionsGetAnswersButNoWholeTriangulation(t *testing.T) {
	for _, width := range []int{2, 4, 6, 8, 30} {
		rows := normalRows(1, 100, width)
		m := must(smnn.Fit(t.Context(), table("ab", rows...), untrained(smnn.Paper)))
		x, blend := make([]float64, width), make([]float64, width)
		for _, row := range rows {
			floats.AddScaled(x, 0.01, row)
		}
		xi := coordinates(m, x...)
		for row, value := range xi {
			floats.AddScaled(blend, value, rows[row])
		}
		if len(xi) != width+1 || !floats.EqualApprox(blend, x, 1e-10) {
			t.Errorf("%d dimensions: %d vertices give %v back as %v", width, len(xi), x, blend)
		}
		if width == 30 {
			_, err := m.Simplices(t.Context())
			wantError(t, err, "100 points in 30 dimensions")
		}
	}
}

func TestEqualRowsWithTwoLabelsAreOneVertex(t *testing.T) {
	var notices []string
	config := smnn.Config{Method: smnn.Paper, Notice: func(notice string) { notices = append(notices, notice) }}
	m := must(smnn.Fit(t.Context(), table("ABAB", []float64{0, 0}, []float64{0, 0}, []float64{1, 0}, []float64{0, 1}), config))
	if simplices := slices.Collect(must(m.Simplices(t.Context()))); m.Vertices() != 3 || len(simplices) != 1 {
		t.Errorf("there are %d vertices, and the simplices %v", m.Vertices(), simplices)
	}
	if got := must(m.PredictRow([]float64{0, 0})).Probabilities; !near(got[0], 0.5, 0.02) {
		t.Errorf("the point has the probabilities %v, want a half each", got)
	}
	if !strings.Contains(strings.Join(notices, "\n"), "different labels at 1 points, first at row 0") {
		t.Errorf("the notices are %q", notices)
	}
}

func TestACancelledContextStopsTheWork(t *testing.T) {
	m := must(smnn.Fit(t.Context(), blobs(1, 50, 2), smnn.Config{}))
	ctx, cancel := context.WithCancel(t.Context())
	_, err := smnn.Fit(ctx, blobs(1, 50, 2), smnn.Config{Progress: func(smnn.Progress) { cancel() }})
	wantError(t, err, "canceled")
	_, err = m.Simplices(ctx)
	wantError(t, err, "canceled")
}
