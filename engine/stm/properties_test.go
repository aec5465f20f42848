package stm_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/stm"
)

func pick[T any](r *rapid.T, name string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(r, name)
}

func anyGrid(r *rapid.T) stm.Grid {
	grid := stm.Grid{Rows: pick(r, "rows", 4, 1, 2, 3), Columns: pick(r, "columns", 3, 1, 2, 5), Torus: pick(r, "torus", false, true)}
	grid.Hex = pick(r, "hex", false, true) && (!grid.Torus || grid.Rows != 3)
	if !grid.Hex {
		grid.Layers = pick(r, "layers", 0, 0, 2, 3)
	}
	return grid
}

// anyRows has 12 distinct rows or more, none of zeros, at any size and offset, with repeats and unlabelled rows.
func anyRows(r *rapid.T) (rows [][]float64, labels []string) {
	rows, labels = blobs(rapid.IntRange(12, 60).Draw(r, "count"), pick(r, "width", 2, 3, 9, 17), rapid.Uint64().Draw(r, "rows' seed"))
	size, offset := pick(r, "size", 1, 1e-20, 1e20, 1e60), pick(r, "offset", 0.0, 100)
	for _, row := range rows {
		for j := range row {
			row[j] = (row[j] + offset) * size
		}
	}
	repeats := pick(r, "repeats", 0, 10)
	return append(rows, rows[:repeats]...), append(labels, make([]string, repeats)...)
}

func anyConfig(r *rapid.T) stm.Config {
	c := stm.Config{
		Kind: pick(r, "kind", stm.STM, stm.SOM, stm.KMeans, stm.LVQ), Metric: pick(r, "metric", stm.Euclidean, stm.Cosine), Preparation: unscaled,
		Start: pick(r, "start", "", stm.StartRandom, stm.StartKMeansPlusPlus), Epochs: pick(r, "epochs", 3, 1, stm.NoEpochs),
		Seed: rapid.Uint64().Draw(r, "seed"), Restarts: pick(r, "restarts", 0, 2), Refine: pick(r, "refine", 0, 1),
	}
	c.BatchSize = pick(r, "batch size", 0, 0, 1, 7, 1000)
	if c.BatchSize > 0 {
		c.Rate = pick(r, "rate", nil, constant(1), &stm.Schedule{Start: 0.5})
	}
	switch c.Kind {
	case stm.LVQ:
		c.Rule = pick(r, "rule", stm.GLVQ, stm.LVQ1)
		fallthrough
	case stm.KMeans:
		c.Units = rapid.IntRange(3, 12).Draw(r, "units")
	default:
		c.Grid, c.Kernel = anyGrid(r), pick(r, "kernel", stm.Gaussian, stm.Bubble)
		c.Sigma = pick(r, "sigma", nil, constant(0), constant(1e-9), &stm.Schedule{Start: 1e6}, &stm.Schedule{Start: 0.1, End: 3})
		if c.Grid.Units() < 3 {
			c.Kind = stm.SOM
		}
	}
	if c.Kind == stm.STM {
		c.WinnerInClass, c.AnchorSigma = pick(r, "winner in class", false, true), pick(r, "anchor sigma", 0, 1e-9, 5)
	}
	return c
}

func TestAnyMapIsFiniteAndAccountsForItsRows(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		rows, labels := anyRows(r)
		data, config := tableOf(rows, labels...), anyConfig(r)
		model := must(stm.Read(bytes.NewReader(fileOf(must(stm.Fit(t.Context(), data, config))))))
		hits := make([]int, model.Settings().Units)
		for _, unit := range winnersOf(t, model, data) {
			hits[unit]++
		}
		for index, unit := range model.Units() {
			wantEqual(r, "hits", []int{unit.Hits}, hits[index])
		}
		for _, prototype := range model.Prototypes() {
			length := math.Sqrt(squaredGap(prototype, make([]float64, len(prototype))))
			wantBetween(r, "length", 0, length, math.MaxFloat64)
			if config.Metric == stm.Cosine {
				wantBetween(r, "length under the cosine metric", 1-1e-6, length, 1+1e-6)
			}
		}
		wantBetween(r, "inertia", 0, scoresOf(t, model, data).Inertia, math.MaxFloat64)
	})
}

func TestEuclideanPrototypesStayInTheRowsRange(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		rows, labels := anyRows(r)
		config := anyConfig(r)
		// An LVQ pushes prototypes away, perhaps out of the range.
		config.Metric = stm.Euclidean
		if config.Kind == stm.LVQ {
			config.Kind, config.Rule = stm.KMeans, ""
		}
		prototypes := must(stm.Fit(t.Context(), tableOf(rows, labels...), config)).Prototypes()
		for j := range rows[0] {
			var values []float64
			for _, row := range rows {
				values = append(values, row[j])
			}
			lowest, highest := slices.Min(values), slices.Max(values)
			for _, prototype := range prototypes {
				wantBetween(r, "value", lowest-1e-6*(highest-lowest), prototype[j], highest+1e-6*(highest-lowest))
			}
		}
	})
}

func TestKMeansInertiaNeverRises(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		rows, _ := anyRows(r)
		data, last := tableOf(rows), math.MaxFloat64
		config := stm.Config{
			Kind: stm.KMeans, Units: rapid.IntRange(1, 10).Draw(r, "units"), Seed: rapid.Uint64().Draw(r, "seed"),
			Start: pick(r, "start", stm.StartRandom, stm.StartKMeansPlusPlus), Tolerance: stm.NoTolerance,
		}
		for _, config.Epochs = range []int{stm.NoEpochs, 1, 2, 3, 4, 50} {
			inertia := scoresOf(t, must(stm.Fit(t.Context(), data, config)), data).Inertia
			wantBetween(r, "inertia", 0, inertia, last)
			last = inertia * (1 + 1e-6)
		}
	})
}

func TestGridDistanceIsThatOfTheDrawing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		grid := anyGrid(r)
		if grid.Hex && grid.Rows == 1 {
			grid.Hex = false
		}
		a, b := rapid.IntRange(0, grid.Units()-1).Draw(r, "a"), rapid.IntRange(0, grid.Units()-1).Draw(r, "b")
		want := math.Sqrt(slowMap{Config: stm.Config{Grid: grid}}.apart(grid.Point(a), grid.Point(b)))
		wantNear(r, "distances", []float64{grid.Distance(a, b), grid.Distance(b, a)}, 1e-12, want, want)
	})
}

func TestEveryClassIsLaidOutWithRoom(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		grid := anyGrid(r)
		rows, labels := blobs(rapid.IntRange(1, min(9, grid.Units())).Draw(r, "classes"), 3, rapid.Uint64().Draw(r, "seed"))
		for i := range labels {
			labels[i] = string(rune('a' + i))
		}
		// Untrained, each unit is a row of its region's class.
		data := tableOf(rows, labels...)
		model := must(stm.Fit(t.Context(), data, stm.Config{Grid: grid, Epochs: stm.NoEpochs}))
		wantBetween(r, "anchor accuracy", 1, *scoresOf(t, model, data).AnchorAccuracy, 1)
	})
}
