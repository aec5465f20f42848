package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

func TestDistanceHasTheReferenceBits(t *testing.T) {
	eachTrial(t, func(r *trial) {
		x, w := r.floats(r.size), r.floats(r.size)
		for _, factor := range []float32{1, 0x1p-130, 0x1p110, 0x1p120} {
			for j := range x {
				x[j], w[j] = x[j]*factor, w[j]*factor
			}
			same(r, []float64{r.k.Distance(x, w)}, []float64{exact.Distance(x, w)})
		}
	})
}

func TestWidenHasItsTwinsBits(t *testing.T) {
	eachTrial(t, func(r *trial) {
		got, want, offsets := r.floats(r.size), r.floats(r.size), r.floats(r.size)
		bytes := guarded(r, r.size, func() uint8 { return uint8(r.Uint32()) })
		r.k.Widen(got, bytes, offsets)
		widenPortable(want, bytes, offsets)
		same(r, got, want)
	})
}

func TestAddRowHasTheReferenceBitsAndUndoesItself(t *testing.T) {
	eachTrial(t, func(r *trial) {
		// Small scales put many products halfway between two integers.
		row := guarded(r, r.size, func() float32 { return float32(r.IntN(2001)-1000) / 4 })
		fixed := backend.FixedPoint{Limbs: 1, Scales: guarded(r, r.size, func() float64 { return math.Ldexp(1, r.IntN(3)*r.IntN(20)) })}
		got := guarded(r, r.size, func() int64 { return r.Int64() >> 2 })
		before, want := slices.Clone(got), slices.Clone(got)
		r.k.AddRow(fixed, got, row, 1)
		exact.AddRow(fixed, want, row, 1)
		same(r, got, want)
		r.k.AddRow(fixed, got, row, -1)
		same(r, got, before)
	})
}

func TestAddBytesHasItsTwinsBits(t *testing.T) {
	eachTrial(t, func(r *trial) {
		bytes := guarded(r, r.size, func() uint8 { return uint8(r.Uint32()) })
		offsets := guarded(r, r.size, func() int64 { return r.Int64N(1<<30) - 1<<29 })
		got := guarded(r, r.size, func() int64 { return r.Int64() >> 2 })
		want := slices.Clone(got)
		for _, sign := range []int64{1, -1} {
			r.k.AddBytes(got, bytes, offsets, sign)
			addBytesPortable(want, bytes, offsets, sign)
			same(r, got, want)
		}
	})
}

func TestAddScaledHasItsTwinsBits(t *testing.T) {
	eachTrial(t, func(r *trial) {
		got := guarded(r, r.size, r.spread)
		values := guarded(r, r.size, r.spread)
		weight := r.spread()
		want := slices.Clone(got)
		r.k.AddScaled(got, weight, values)
		addScaledPortable(want, weight, values)
		same(r, got, want)
	})
}

func TestApproachHasItsTwinsBits(t *testing.T) {
	eachTrial(t, func(r *trial) {
		got := r.floats(r.size)
		x := r.floats(r.size)
		share := r.Float32()
		// A move that all but cancels w lays bare the rounding of the product.
		for j := 0; j < r.size; j += 3 {
			x[j] = got[j] * (1 - 1/share)
		}
		for j := 1; j < r.size; j += 3 {
			got[j], x[j] = got[j]*0x1p-100, x[j]*0x1p-100
		}
		want := slices.Clone(got)
		r.k.Approach(got, share, x)
		approachPortable(want, x, share, flushGap)
		same(r, got, want)
	})
}

func TestQuantiseRoundsHalvesToEvenAsItsTwinDoes(t *testing.T) {
	eachTrial(t, func(r *trial) {
		row := guarded(r, r.size, func() float32 { return float32(r.IntN(2001) - 1000) })
		for _, scale := range []float32{0.5, r.Float32()} {
			got, want := guarded(r, r.size, func() int16 { return 1 }), make([]int16, r.size)
			same(r, []int32{r.k.Quantise(got, row, scale)}, []int32{quantisePortable(want, row, scale)})
			same(r, got, want)
		}
	})
}

func TestDistancesHaveTheReferenceBits(t *testing.T) {
	eachTrial(t, func(r *trial) {
		const rowCount, unitCount = 7, 3
		columns, count := 1+r.size, r.IntN(20)
		rows, prototypes := r.floats(rowCount*columns), r.floats(unitCount*columns)
		listed := guarded(r, count, func() int32 { return r.Int32N(rowCount) })
		units := guarded(r, count, func() int32 { return r.Int32N(unitCount) })
		got, want := guarded(r, count, r.Float64), make([]float64, count)
		for at := range want {
			want[at] = exact.Distance(rows[int(listed[at])*columns:][:columns], prototypes[int(units[at])*columns:])
		}
		r.k.Distances(got, rows, listed, prototypes, units, columns)
		same(r, got, want)
	})
}

func TestNormAndRoughDistanceAreWithinTheirRounding(t *testing.T) {
	eachTrial(t, func(r *trial) {
		x := r.floats(r.size)
		w := r.floats(r.size)
		whole := r.size &^ (r.k.lanes - 1)
		norm, distance := exact.Distance(x, make([]float32, r.size)), exact.Distance(x[:whole], w)
		r.near(r.k.Norm(x), norm, norm, r.size)
		r.near(r.k.roughDistance(x[:whole], w[:whole]), distance, distance, whole)
	})
}

func TestPixelDistanceIsWithinItsRoundingUpToTheWidestGap(t *testing.T) {
	eachTrial(t, func(r *trial) {
		whole := r.size &^ (2*r.k.lanes - 1)
		pixel := func() int { return min(255, max(0, r.IntN(768)-256)) }
		row := guarded(r, whole, func() uint8 { return uint8(pixel()) })
		fixed := guarded(r, whole, func() int16 { return int16(max(0, pixel()<<pixelBits-r.IntN(3))) })
		Prefetch(r.k, fixed)
		want := float64(pixelDistancePortable(row, fixed))
		r.near(r.k.pixelDistance(row, fixed), want, want, whole)
	})
}

func TestLowestAndBelowPickTheirTwinsUnits(t *testing.T) {
	eachTrial(t, func(r *trial) {
		n := (r.size/r.k.lanes + 1) * r.k.lanes
		scores := guarded(r, n, func() float32 { return float32(r.IntN(n) - n/2) })
		scores[r.IntN(n)] = float32(math.Inf(1))
		lowest := r.k.lowest(scores)
		same(r, []float32{lowest}, []float32{slices.Min(scores)})
		scores[r.IntN(n)] = float32(math.NaN())
		for _, threshold := range []float32{lowest - 1, lowest, lowest + 3, 0, float32(math.Inf(1))} {
			got, want := guarded(r, n, func() int32 { return -1 }), make([]int32, n)
			same(r, got[:r.k.below(got, scores, threshold)], want[:belowPortable(want, scores, threshold)])
		}
	})
}

// shape gives panels of every width, and one to three tiles of rows.
func (r *trial) shape() (units, columns, rows int) {
	return 1 + r.size%100, 1 + r.IntN(20), TileRows * (1 + r.size%3)
}

func TestScoresAreWithinTheirRounding(t *testing.T) {
	eachTrial(t, func(r *trial) {
		units, columns, count := r.shape()
		prototypes := r.floats(units * columns)
		rows := r.floats(count * columns)
		panels := r.k.NewPanels(units, columns)
		panels.cells = guarded(r, len(panels.cells), func() float32 { return 0 })
		panels.Pack(prototypes)
		scores := r.floats(count * panels.Stride)
		panels.Score(scores, rows)
		for i := range count {
			got := scores[i*panels.Stride:][:panels.Stride]
			for unit := range units {
				w := prototypes[unit*columns:][:columns]
				want := float64(panels.Bound.Bias(exact.Distance(w, make([]float32, columns))))
				total := want
				for j, value := range w {
					term := -2 * float64(value) * float64(rows[i*columns+j])
					want, total = want+term, total+math.Abs(term)
				}
				r.near(got[unit], want, total, columns)
			}
			same(r, got[units:], slices.Repeat([]float32{float32(math.Inf(1))}, panels.Stride-units))
		}
	})
}

func TestSketchScoresAreExact(t *testing.T) {
	eachTrial(t, func(r *trial) {
		units, steps, count := r.shape()
		width := 8 * (1 + steps%5)
		limit := int(32767 / math.Sqrt(float64(width)))
		value := func() int16 { return int16(r.IntN(2*limit+1) - limit) }
		vectors := guarded(r, units*width, value)
		rows := guarded(r, count*width, value)
		panels := r.k.NewSketchPanels(units, width)
		biases := guarded(r, units, func() int32 { return r.Int32N(1 << 29) })
		panels.cells = guarded(r, len(panels.cells), func() int32 { return 0 })
		panels.Pack(vectors, biases)
		got, want := r.floats(count*panels.Stride), slices.Repeat([]float32{SketchPadding}, count*panels.Stride)
		panels.Score(got, rows)
		for i := range count {
			for unit, bias := range biases {
				score := int64(bias)
				for j := range width {
					score -= int64(rows[i*width+j]) * int64(vectors[unit*width+j])
				}
				want[i*panels.Stride+unit] = float32(score)
			}
		}
		same(r, got, want)
	})
}
