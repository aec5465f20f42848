package simd

import (
	"math"
	"slices"
	"testing"
)

// matrix returns one that may be transposed, and may have gaps between its rows.
func (r *trial) matrix(rows, columns int, transposed bool) Matrix {
	if transposed {
		return r.matrix(columns, rows, false).T()
	}
	stride := columns + r.IntN(2)*3
	return Matrix{Values: r.floats((rows-1)*stride + columns), Rows: rows, Columns: columns, Stride: stride}
}

func TestProductsAgreeWithFloat64OnAnyThreads(t *testing.T) {
	eachTrial(t, func(r *trial) {
		if r.size > 150 && r.size%25 != 0 {
			return
		}
		sizes := []int{1 + r.size, 1 + r.IntN(40), 8 + 8*r.IntN(4)}
		if r.size > 150 {
			// Only large products are shared among threads.
			sizes[1] += 60
		}
		r.Shuffle(3, func(a, b int) { sizes[a], sizes[b] = sizes[b], sizes[a] })
		rows, depth, columns := sizes[0], sizes[1], sizes[2]
		left, right := r.matrix(rows, depth, r.IntN(2) == 0), r.matrix(depth, columns, r.IntN(2) == 0)
		got, biases := r.matrix(rows, columns, false), r.floats(columns)
		alone := got
		alone.Values = slices.Clone(got.Values)
		r.k.NewMultiplier(3).Multiply(got, left, right, biases)
		r.k.NewMultiplier(1).Multiply(alone, left, right, biases)
		same(r, got.Values, alone.Values)
		for at := range rows * columns {
			i, j := at/columns, at%columns
			want, total := float64(biases[j]), math.Abs(float64(biases[j]))
			for k := range depth {
				term := float64(left.At(i, k)) * float64(right.At(k, j))
				want += term
				total += math.Abs(term)
			}
			r.near(got.At(i, j), want, total, depth)
		}
	})
}

func TestGatesPassOnlyWhereTheyArePositive(t *testing.T) {
	eachTrial(t, func(r *trial) {
		got, values, gates := r.floats(r.size), r.floats(r.size), r.floats(r.size)
		clear(gates[:r.size/3])
		want := make([]float32, r.size)
		for j := range want {
			if gates[j] > 0 {
				want[j] = values[j]
			}
		}
		r.k.Gate(got, values, gates)
		same(r, got, want)
	})
}

func TestAdamIsItsPortableTwin(t *testing.T) {
	step := AdamStep{Rate: 0.01, MeanShare: 0.1, SquareShare: 0.01, Kept: 0.999}
	eachTrial(t, func(r *trial) {
		weights, slopes, means := r.floats(r.size), r.floats(r.size), r.floats(r.size)
		squares := guarded(r, r.size, r.Float32)
		want := [3][]float32{slices.Clone(weights), slices.Clone(means), slices.Clone(squares)}
		adamPortable(step, want[0], slopes, want[1], want[2])
		r.k.Adam(step, weights, slopes, means, squares)
		same(r, slices.Concat(weights, means, squares), slices.Concat(want[:]...))
	})
}

func TestAdamByHand(t *testing.T) {
	// The mean becomes 2 and the mean square 25, so the weight is 10·0.5 - 3·2/5.
	weights := []float32{10}
	Best().Adam(AdamStep{Rate: 3, MeanShare: 0.25, SquareShare: 0.5, Kept: 0.5}, weights, []float32{5}, []float32{1}, []float32{25})
	if !(math.Abs(float64(weights[0])-3.8) < 1e-6) {
		t.Errorf("got %v, want 3.8", weights[0])
	}
}

func TestMissesAreFreeOnlyPastAnExtremeThatIsTheTarget(t *testing.T) {
	// The cases are repeated, so that both the assembly and its twin see each.
	many := func(values ...float32) []float32 { return slices.Repeat(values, 3) }
	outputs, targets := many(-3, 1, -3, 7, 1, 7, 3), many(0, 0, 1, 4, 4, 1, 1)
	for _, k := range Available() {
		got := make([]float32, len(outputs))
		k.Misses(got, outputs, targets, make([]float32, len(got)), slices.Repeat([]float32{4}, len(got)))
		if want := many(0, 1, -4, 0, -3, 6, 2); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", k.Name, got, want)
		}
	}
}
