package smnn_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// The paper prints these vectors in the wrong order, and names the wrong simplex
// for the second row. Its probabilities are right.
func TestExampleOne(t *testing.T) {
	config := untrained(smnn.Paper)
	config.Radius = 1
	m := must(smnn.Fit(t.Context(), table("0011", []float64{.5, .5}, []float64{.5, 1}, []float64{1, .5}, []float64{1, 1}), config))
	// The four points share a circle, so either diagonal is Delaunay.
	if inside := coordinates(m, .75, .6); !sameCoordinates(inside, map[int]float64{0: .3, 1: .2, 2: .5}, 1e-12) {
		wantCoordinates(t, inside, map[int]float64{0: .5, 2: .3, 3: .2})
	}
	wantCoordinates(t, coordinates(m, .75, 1.25), map[int]float64{1: 1.0 / 3, 3: 1.0 / 3})
	for _, x := range [][]float64{{.75, .6}, {.75, 1.25}} {
		if got := must(m.PredictRow(x)).Probabilities; !floats.EqualApprox(got, []float64{.5, .5}, 1e-12) {
			t.Errorf("%v gets %v, want a half each", x, got)
		}
	}
}

func plainRows(t *rapid.T, widest int) (rows, queries [][]float64) {
	width := rapid.IntRange(1, widest).Draw(t, "width")
	count := rapid.IntRange(width+2, 80).Draw(t, "count")
	all := normalRows(rapid.Uint64().Draw(t, "seed"), count+10, width)
	return all[:count], all[count:]
}

// Section 3: with the dropped share on the point R·x/|x|, ξ gives back x.
func TestCoordinatesAndTheSpheresPointGiveBackTheRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, queries := plainRows(t, 12)
		config, centre := untrained(smnn.Paper), make([]float64, len(rows[0]))
		config.Radius = 20
		m := must(smnn.Fit(context.Background(), table("ab", rows...), config))
		for _, row := range rows {
			floats.AddScaled(centre, 1/float64(len(rows)), row)
		}
		for _, x := range queries {
			blend, dropped := make([]float64, len(x)), 1.0
			for row, value := range coordinates(m, x...) {
				floats.AddScaled(blend, value, rows[row])
				dropped -= value
			}
			ray := floats.SubTo(make([]float64, len(x)), x, centre)
			floats.AddScaled(blend, dropped, centre)
			floats.AddScaled(blend, dropped*config.Radius/floats.Norm(ray, 2), ray)
			if !floats.EqualApprox(blend, x, 1e-8) || dropped < -1e-12 {
				t.Fatalf("%v comes back as %v, with %v on the sphere", x, blend, dropped)
			}
		}
	})
}

// Lemma 1. Halving a path towards its larger change of ξ would close in on any
// jump. The path runs from inside the hull to beyond the sphere.
func TestCoordinatesAreContinuousAlsoAcrossTheHull(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, queries := plainRows(t, 5)
		if rapid.Bool().Draw(t, "on a grid") {
			for _, row := range rows {
				for j := range row {
					row[j] = math.Round(row[j])
				}
			}
		}
		m := must(smnn.Fit(context.Background(), table("ab", rows...), untrained(rapid.SampledFrom([]smnn.Method{smnn.Paper, smnn.Fixed}).Draw(t, "method"))))
		change := func(a, b []float64) (total float64) {
			from := coordinates(m, a...)
			for row, value := range coordinates(m, b...) {
				from[row] -= value
			}
			for row := -1; row < len(rows); row++ {
				total += math.Abs(from[row])
			}
			return total
		}
		from, to := floats.ScaleTo(queries[0], 0.3, queries[0]), floats.ScaleTo(queries[1], 5, queries[1])
		for range 36 {
			middle := floats.AddTo(make([]float64, len(from)), from, to)
			floats.Scale(0.5, middle)
			if change(from, middle) > change(middle, to) {
				to = middle
			} else {
				from = middle
			}
		}
		if jump := change(from, to); !(jump < 1e-5) {
			t.Fatalf("ξ jumps by %v between %v and %v", jump, from, to)
		}
	})
}

// Lemma 2, where the fixed network's simplex has no corner of its polytope.
func TestTheUntrainedNetworkIsTheSoftmaxOfTheFixedOne(t *testing.T) {
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		rows, queries := plainRows(t, 4)
		data := table("abc", rows...)
		paper, fixed := must(smnn.Fit(context.Background(), data, untrained(smnn.Paper))), must(smnn.Fit(context.Background(), data, untrained(smnn.Fixed)))
		for _, x := range queries {
			got, want := must(paper.Explain(x)), must(fixed.PredictRow(x))
			if want.Probabilities[3] > 0 {
				continue
			}
			compared++
			if got.Label != want.Label || !floats.EqualApprox(got.Logits, want.Probabilities[:3], 1e-9) {
				t.Fatalf("%v has the logits %v, want %v", x, got.Logits, want.Probabilities)
			}
		}
	})
	if compared < 100 {
		t.Errorf("only %d rows were compared", compared)
	}
}

// Lemma 3, where the row's simplex in the whole triangulation mixes labels: the
// boundary keeps that simplex, and so every border between classes.
func TestTheBoundarySupportKeepsTheBordersOfTheWholeOne(t *testing.T) {
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		rows, queries := plainRows(t, 3)
		slices.SortFunc(rows, slices.Compare)
		labels := slices.Repeat([]byte{'b'}, len(rows))
		copy(labels, slices.Repeat([]byte{'a'}, len(rows)/2))
		data, config := table(string(labels), rows...), untrained(smnn.Paper)
		whole := must(smnn.Fit(context.Background(), data, config))
		config.Support.Rule = smnn.SupportBoundary
		boundary := must(smnn.Fit(context.Background(), data, config))
		for _, x := range queries {
			got, want := must(boundary.Explain(x)), must(whole.Explain(x))
			if got.Residual == 0 && got.Label != want.Label {
				t.Fatalf("%v is %s, want %s", x, got.Label, want.Label)
			}
			if want.Residual == 0 && floats.Min(want.Logits) > 0 {
				compared++
				wantCoordinates(t, coordinates(boundary, x...), coordinates(whole, x...))
			}
		}
	})
	if compared < 20 {
		t.Errorf("only %d rows were compared", compared)
	}
}

// Both rows of the point 0 are of one class, so their order does not matter.
func TestAlgorithmTwoStepsAfterEachRow(t *testing.T) {
	config := smnn.Config{Method: smnn.Paper, Epochs: 1, Rate: &stm.Schedule{Start: 0.5, End: 0.5}}
	m := must(smnn.Fit(t.Context(), table("aab", []float64{0}, []float64{0}, []float64{1}), config))
	want := []float64{1, 0}
	for range 2 {
		wrong := 1 / (1 + math.Exp(want[0]-want[1]))
		want = []float64{want[0] + 0.5*wrong, want[1] - 0.5*wrong}
	}
	if got := m.Vertex(0).Weights; !floats.EqualApprox(got, want, 1e-14) {
		t.Errorf("the weights are %v, want %v", got, want)
	}
}

func TestBeyondTheSphereTheClassHoldsAndConfidenceFades(t *testing.T) {
	m := must(smnn.Fit(t.Context(), table("ab", []float64{-1}, []float64{1}), untrained(smnn.Paper)))
	wantCoordinates(t, coordinates(m, 1.25), map[int]float64{1: 0.5})
	wantCoordinates(t, coordinates(m, 1e50), map[int]float64{1: 0.001})
	config := untrained(smnn.Paper)
	config.Radius = 1
	_, err := smnn.Fit(t.Context(), table("ab", []float64{-1}, []float64{1}), config)
	wantError(t, err, "does not surround the rows")
}

func TestTheFixedNetworkCallsTheSpaceRoundTheDataUnknown(t *testing.T) {
	m := must(smnn.Fit(t.Context(), table("ab", []float64{-1}, []float64{1}), untrained(smnn.Fixed)))
	for x, want := range map[float64][]float64{0.5: {0.25, 0.75, 0}, 1.125: {0, 0.75, 0.25}, -9: {0, 0, 1}} {
		if got := must(m.PredictRow([]float64{x})); !floats.EqualApprox(got.Probabilities, want, 1e-12) || got.Label != []string{"a", "b", "unknown"}[floats.MaxIdx(want)] {
			t.Errorf("%v gets %+v, want %v", x, got, want)
		}
	}
}
