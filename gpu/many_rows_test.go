//go:build gpu && cgo

package gpu_test

import (
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
)

// More rows than one launch takes, and than a grid has teams.
const manyRows = 1<<18 + 77

// ramp returns rows whose every value is the row's number.
func ramp(rows, columns int) []float32 {
	values := make([]float32, rows*columns)
	for i := range values {
		values[i] = float32(i / columns)
	}
	return values
}

func rampSpec(rows, columns, units int) backend.MapSpec {
	return backend.MapSpec{
		Source: backend.Resident{All: backend.Chunk{Rows: rows, Floats: ramp(rows, columns)}},
		Rows:   rows, Columns: columns, Units: units, Groups: 1,
		FixedPoint: backend.FixedPoint{Scales: slices.Repeat([]float64{1}, columns), Limbs: 1, Bits: 30},
	}
}

func TestMapsSpanSeveralLaunches(t *testing.T) {
	const columns, last = 2, manyRows - 1
	// The last 10 rows are nearer to the second prototype.
	prototypes := slices.Concat(slices.Repeat([]float32{last - 19}, columns), slices.Repeat([]float32{last}, columns))
	session := openMap(t, openCard(t), rampSpec(manyRows, columns, 2), prototypes...)

	moved, err := session.Accumulate(t.Context(), backend.AllUnits)
	must(t, err)
	sums, err := session.Sums()
	must(t, err)
	const below = manyRows - 10
	want := slices.Concat(slices.Repeat([]int64{below * (below - 1) / 2}, columns), slices.Repeat([]int64{10*last - 45}, columns))
	if moved != manyRows || !slices.Equal(sums.Counts, []int64{below, 10}) || !slices.Equal(sums.Totals, want) {
		t.Errorf("%d rows moved, with sums %v; want %d, counts %d and 10, and totals %v", moved, sums, manyRows, below, want)
	}

	search := backend.Search{Rows: make([]int, manyRows), Winners: make([]int32, manyRows), Distances: make([]float64, manyRows)}
	for i := range search.Rows {
		search.Rows[i] = (i + 5) % manyRows
	}
	must(t, session.Assign(t.Context(), search))
	for i, row := range search.Rows {
		winner := int32(row / below)
		gap := float64(row) - float64(prototypes[winner*columns])
		if search.Winners[i] != winner || search.Distances[i] != columns*gap*gap {
			t.Fatalf("row %d: got unit %d at %v, want %d at %v", row, search.Winners[i], search.Distances[i], winner, columns*gap*gap)
		}
	}
}

func TestNetworksSpanSeveralLaunches(t *testing.T) {
	spec := alternatingNetwork(manyRows)
	spec.Coordinates.Values[manyRows-1] = 0.5
	session := openNetwork(t, openCard(t), spec, 1, 2, 3, 4)
	logits := make([]float64, 2*manyRows)
	must(t, session.Predict(t.Context(), logits))
	if want := append(slices.Repeat([]float64{1, 2, 3, 4}, manyRows/2), 0.5, 1); !slices.Equal(logits, want) {
		t.Errorf("the logits differ, and end in %v", logits[len(logits)-4:])
	}

	// From zero weights s - y is ∓1/2, so G = ∓m/2 and the damped step is ±1.
	weights := make([]float64, 4)
	must(t, session.SetWeights(weights))
	loss, err := session.Step(t.Context(), []int{0}, 1)
	must(t, err)
	must(t, session.Weights(weights))
	near := func(got, want float64) bool { return math.Abs(got-want) <= 1e-10 }
	if !slices.EqualFunc(weights, []float64{1, -1, -1, 1}, near) || !near(loss/manyRows, math.Ln2) {
		t.Errorf("got weights %v and mean loss %v, want ±1 and ln 2", weights, loss/manyRows)
	}
}
