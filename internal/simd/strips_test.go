package simd

import (
	"iter"
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

func TestStripsHaveTheirTwinsBits(t *testing.T) {
	eachTrial(t, func(r *trial) {
		wide := func() []float64 { return guarded(r, r.size, r.spread) }
		narrow, got, want := r.floats(r.size), wide(), wide()
		r.k.ToFloat64(got, narrow)
		toFloat64Portable(want, narrow)
		same(r, got, want)

		centres, spreads := wide(), wide()
		r.k.Rescale(got, centres, spreads)
		rescalePortable(want, centres, spreads)
		same(r, got, want)

		// A value at its centre has no size.
		for j := 0; j < r.size; j += 3 {
			centres[j] = got[j]
		}
		points, largest, smallest := r.floats(r.size), wide(), wide()
		wantPoints, wantLargest, wantSmallest := slices.Clone(points), slices.Clone(largest), slices.Clone(smallest)
		r.k.Place(points, got, centres, largest, smallest, 0.25)
		placePortable(wantPoints, got, centres, wantLargest, wantSmallest, 0.25)
		same(r, points, wantPoints)
		same(r, slices.Concat(largest, smallest), slices.Concat(wantLargest, wantSmallest))

		high, low := r.floats(r.size), r.floats(r.size)
		wantHigh, wantLow := slices.Clone(high), slices.Clone(low)
		r.k.Sizes(points, high, low)
		sizesPortable(points, wantHigh, wantLow)
		same(r, slices.Concat(high, low), slices.Concat(wantHigh, wantLow))
	})
}

func TestAllFiniteSeesOneBadValueAnywhere(t *testing.T) {
	values := make([]float32, 3<<20+5)
	if !Best().AllFiniteInParallel(values) {
		t.Error("zeros were doubted")
	}
	for _, at := range []int{0, 1 << 20, len(values) - 1} {
		for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
			values[at] = float32(bad)
			if Best().AllFiniteInParallel(values) {
				t.Errorf("%g at %d was missed", bad, at)
			}
		}
		values[at] = 0
	}
}

func TestColumnSumsAreExact(t *testing.T) {
	eachTrial(t, func(r *trial) {
		columns, count := 1+r.size%13, 1+r.IntN(20)
		totals, want := r.k.NewColumnSums(columns), make([]exact.Sum, columns)
		for range count {
			// Sizes far apart overflow both totals.
			row := guarded(r, columns, func() float64 { return math.Ldexp(r.spread(), r.IntN(1+r.size)-r.size/2) })
			for j, value := range row {
				want[j].Add(value)
			}
			totals.Add(row)
		}
		for j := range want {
			var got exact.Sum
			totals.AddTo(&got, j, count)
			if got.Rat().Cmp(want[j].Rat()) != 0 || got.Count() != count {
				r.Fatalf("size %d: got %g of %d values, want %g of %d", r.size, got.Total(), got.Count(), want[j].Total(), count)
			}
		}
	})
}

func TestASumTableHasTheReferenceBits(t *testing.T) {
	eachTrial(t, func(r *trial) {
		const cells, count = 3, 5
		columns := 1 + r.size
		// Small scales put many products halfway between two integers.
		rows := guarded(r, count*columns, func() float32 { return float32(r.IntN(2001)-1000) / 4 })
		fixed := backend.FixedPoint{Limbs: 1, Scales: guarded(r, columns, func() float64 { return math.Ldexp(1, r.IntN(3)*r.IntN(20)) })}
		table := r.k.NewSumTable(cells, fixed)
		table.cells = guarded(r, len(table.cells), func() int64 { return 0 })
		got, want := make([]int64, cells*(columns+1)), make([]int64, cells*(columns+1))
		var moves []Move
		for range r.IntN(12) {
			cell, row, sign := r.IntN(cells), r.IntN(count), 1-2*r.Int64N(2)
			moves = append(moves, Move{int32(cell), int32(row), int32(sign)})
			exact.AddRow(fixed, want[cell*(columns+1):], rows[row*columns:][:columns], sign)
			want[cell*(columns+1)+columns] += sign
		}
		table.Move(rows, moves)
		// The second round finds the cells empty.
		for cell := range 2 * cells {
			table.Drain(cell%cells, got[cell%cells*(columns+1):])
		}
		same(r, got, want)
	})
}

func TestOutwardGivesEveryUnitInOrderOfDistance(t *testing.T) {
	eachTrial(t, func(r *trial) {
		units, columns, count := 1+r.size%40, 1+r.IntN(9), 1+r.IntN(TileRows)
		// An offset makes scores tie, and a huge factor makes them overflow.
		offset, factor := []float64{0, 1e3}[r.IntN(2)], []float64{1, 1, 1e25}[r.IntN(3)]
		value := func() float32 { return float32((offset + r.NormFloat64()) * factor) }
		prototypes, rows := guarded(r, units*columns, value), guarded(r, count*columns, value)
		row := func(i int) []float32 { return rows[i*columns:][:columns] }
		visited := 0
		r.k.NewOutward(prototypes, columns).NewWalker().Walk(count, row, func(i int, nearestFirst iter.Seq2[int, float64]) {
			var want, inOrder []float64
			for prototype := range slices.Chunk(prototypes, columns) {
				want = append(want, exact.Distance(row(i), prototype))
			}
			got := make([]float64, units)
			for unit, squared := range nearestFirst {
				got[unit] = squared
				inOrder = append(inOrder, squared)
			}
			same(r, got, want)
			same(r, inOrder, slices.Sorted(slices.Values(want)))
			visited++
		})
		if visited != count {
			r.Fatalf("%d of %d rows were visited", visited, count)
		}
	})
}
