package smnn_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Run(m) }

// awkwardRows draws rows, and some to ask about, that may repeat, share a sphere,
// lie flat, be fewer than their columns or sit far from the origin.
func awkwardRows(t *rapid.T, widest int) (rows, queries [][]float64) {
	width, count := rapid.IntRange(1, widest).Draw(t, "width"), rapid.SampledFrom([]int{2, 3, 5, 12, 40, 150, 450}).Draw(t, "count")
	all := normalRows(rapid.Uint64().Draw(t, "seed"), count+12, width)
	shape := rapid.SampledFrom([]string{"plain", "grid", "sphere", "dependent", "constant", "thin"}).Draw(t, "shape")
	offset := rapid.SampledFrom([]float64{0, 0, 1e6}).Draw(t, "offset")
	scale := rapid.SampledFrom([]float64{1, 1, 0x1p-100, 0x1p100}).Draw(t, "scale")
	for i, row := range all {
		switch last := &row[width-1]; {
		case i >= count+6:
			floats.Scale(float64(i-count-5), row)
		case shape == "grid":
			for j := range row {
				row[j] = math.Round(row[j]*float64(1+i/count)) / float64(1+i/count)
			}
		case shape == "sphere" && i < count:
			floats.Scale(1/floats.Norm(row, 2), row)
		case shape == "dependent":
			*last = 3 * row[0]
		case shape == "constant":
			*last = 7
		case shape == "thin":
			*last *= 1e-3
		}
		floats.AddConst(offset, row)
		floats.Scale(scale, row)
	}
	return all[:count], append(all[count:], all[0])
}

// The objective is convex, so its slopes bound how far coordinates are from its minimum.
func TestLocalCoordinatesMinimiseTheirObjective(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, queries := awkwardRows(t, 20)
		config := untrained(smnn.Local)
		lambda := rapid.SampledFrom([]float64{0, 1e-4, 0.1, 3, 1000}).Draw(t, "locality")
		config.Locality = &lambda
		m := must(smnn.Fit(context.Background(), table("ab", rows...), config))
		for _, x := range queries {
			checkMinimum(t, m, rows, x, lambda)
		}
	})
}

func TestLocalCoordinatesAreExactOnLargeSupports(t *testing.T) {
	for _, width := range []int{2, 24} {
		rows, config := normalRows(1, 3000, width), untrained(smnn.Local)
		config.Locality = new(0.1)
		m := must(smnn.Fit(t.Context(), table("ab", rows...), config))
		for i, x := range normalRows(2, 60, width) {
			floats.Scale(1+float64(i%3*i), x)
			checkMinimum(t, m, rows, x, 0.1)
		}
	}
}

func checkMinimum(t tester, m *smnn.Model, rows [][]float64, x []float64, lambda float64) {
	e := must(m.Explain(x))
	edge := make([]float64, len(x))
	miss := make([]float64, len(x))
	total, size := 0.0, 0.0
	for _, share := range e.Vertices {
		floats.AddScaled(miss, share.Coordinate, floats.SubTo(edge, share.Values, x))
		total, size = total+share.Coordinate, max(size, floats.Dot(edge, edge))
	}
	slope := func(u []float64) float64 {
		floats.SubTo(edge, u, x)
		return 2*floats.Dot(miss, edge) + lambda*floats.Dot(edge, edge)
	}
	least, mean := math.Inf(1), 0.0
	for _, u := range rows {
		least = min(least, slope(u))
	}
	for _, share := range e.Vertices {
		mean += share.Coordinate * slope(share.Values)
	}
	if !near(total, 1, 1e-12) || len(e.Vertices) > len(x)+1 || !(e.Vertices[len(e.Vertices)-1].Coordinate > 0) || !(mean-least <= 2e-6*(1+lambda)*size) {
		t.Fatalf("%v has %d coordinates that sum to %v, up to %g above the minimum at a size of %g", x, len(e.Vertices), total, mean-least, size)
	}
	if !near(e.Residual, floats.Norm(miss, 2), 1e-9*math.Sqrt(size)) {
		t.Fatalf("the residual is %v, want %v", e.Residual, floats.Norm(miss, 2))
	}
}

// Between 0 and 1 the objective is (l - x)² + λ·(l·(1 - x)² + (1 - l)·x²).
func TestLocalityDrawsARowTowardsItsNearestVertex(t *testing.T) {
	config := untrained(smnn.Local)
	for lambda, far := range map[float64]float64{0: 0.25, 0.1: 0.225, 0.5: 0.125, 2: 0} {
		config.Locality = &lambda
		m := must(smnn.Fit(t.Context(), table("ab", []float64{0}, []float64{1}), config))
		if got := coordinates(m, 0.25); !sameCoordinates(got, map[int]float64{0: 1 - far, 1: far}, 1e-6) {
			t.Errorf("at locality %v the coordinates are %v, want %v on row 1", lambda, got, far)
		}
	}
}

func TestLocalityZeroIsDelaunayInsideTheHull(t *testing.T) {
	for width := 1; width <= 6; width++ {
		data, config := table("ab", normalRows(1, 200, width)...), untrained(smnn.Local)
		config.Locality = new(0.0)
		local, paper := must(smnn.Fit(t.Context(), data, config)), must(smnn.Fit(t.Context(), data, untrained(smnn.Paper)))
		for _, x := range normalRows(2, 50, width) {
			floats.Scale(0.4, x)
			wantCoordinates(t, coordinates(local, x...), coordinates(paper, x...))
		}
	}
}

func TestEveryFiniteRowGetsAnAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, queries := awkwardRows(t, 9)
		config := smnn.Config{Method: rapid.SampledFrom([]smnn.Method{smnn.Local, smnn.Paper, smnn.Fixed}).Draw(t, "method")}
		if rapid.Bool().Draw(t, "unscaled") {
			config.Preparation = unscaled
		}
		if rapid.Bool().Draw(t, "outlier") {
			rows[1][0] = 1e100
		}
		m := must(smnn.Fit(context.Background(), table("ab", rows...), config))
		for _, x := range append(queries, slices.Repeat([]float64{-1e100}, len(rows[0])), make([]float64, len(rows[0]))) {
			p := must(m.PredictRow(x))
			if !near(floats.Sum(p.Probabilities), 1, 1e-9) || floats.Min(p.Probabilities) < 0 || !(p.Residual < math.Inf(1)) || !(p.Percentile <= 100) {
				t.Fatalf("%v gets %+v", x, p)
			}
		}
		fileOf(m)
	})
}
