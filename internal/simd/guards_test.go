package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

type number interface {
	uint8 | int16 | int32 | int64 | float32 | float64
}

// guardCells exceeds the widest run of vectors, and is odd so that no buffer is aligned.
const guardCells = 67

// trial hands out the buffers for one set of kernels on one size.
type trial struct {
	*testing.T
	*rand.Rand
	k      *Kernels
	size   int
	guards []func() bool
}

// eachTrial runs a test on every set, at sizes that end a vector, and a run of
// vectors, at every place.
func eachTrial(t *testing.T, test func(*trial)) {
	for _, k := range Available() {
		t.Run(k.Name, func(t *testing.T) {
			for size := range 150 {
				for _, size := range []int{size, 700 + size}[:1+size%2] {
					r := &trial{T: t, Rand: rand.New(rand.NewPCG(1, uint64(size))), k: k, size: size}
					test(r)
					if slices.ContainsFunc(r.guards, func(intact func() bool) bool { return !intact() }) {
						t.Fatalf("size %d: a guard cell was overwritten", size)
					}
				}
			}
		})
	}
}

// guarded returns n values between guard cells, which would spoil any result that read them.
func guarded[T number](r *trial, n int, value func() T) []T {
	poison := T(113)
	if half := 0.5; T(half) != 0 {
		poison = T(-math.Ldexp(1, 60))
	}
	guard := slices.Repeat([]T{poison}, guardCells)
	all := slices.Concat(guard, make([]T, n), guard)
	for i := range n {
		all[guardCells+i] = value()
	}
	r.guards = append(r.guards, func() bool { return slices.Equal(all[:guardCells], guard) && slices.Equal(all[guardCells+n:], guard) })
	return all[guardCells:][:n:n]
}

// spread has sizes far enough apart that a sum in another order, or a fused one, differs.
func (r *trial) spread() float64 { return math.Ldexp(r.NormFloat64(), r.IntN(12)-6) }

func (r *trial) floats(n int) []float32 {
	return guarded(r, n, func() float32 { return float32(r.spread()) })
}

func same[T number](r *trial, got, want []T) {
	r.Helper()
	if !slices.Equal(got, want) {
		r.Fatalf("size %d:\ngot  %v\nwant %v", r.size, got, want)
	}
}

// near allows a float32 rounding for each term, of terms whose sizes sum to total.
func (r *trial) near(got float32, want, total float64, terms int) {
	r.Helper()
	if !(math.Abs(float64(got)-want) <= float64(terms+3)*0x1p-24*total) {
		r.Fatalf("size %d: got %v, want %v", r.size, got, want)
	}
}
