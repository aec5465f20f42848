package exact

import (
	"cmp"
	"math"
	"slices"
)

// Random makes choices as a hash of (seed, purpose, index), never from a
// running state, so that they do not depend on threads, chunks or order.
type Random uint64

// NewRandom returns the choices for one purpose, such as "start".
func NewRandom(seed uint64, purpose string) Random {
	r := Random(seed)
	for _, letter := range []byte(purpose) {
		r = r.Fork(int(letter))
	}
	return r
}

// Fork returns independent choices for an epoch, a unit or the like.
func (r Random) Fork(index int) Random { return Random(r.Hash(index)) }

// Hash is the SplitMix64 output at a position (Steele, Lea and Flood, 2014).
func (r Random) Hash(index int) uint64 {
	z := uint64(r) + uint64(index+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uniform returns a number in [0, 1).
func (r Random) Uniform(index int) float64 {
	return float64(float64(r.Hash(index)>>11) * 0x1p-53)
}

// Sample returns the size indices below n that have the smallest hashes, in
// order of hash. With size ≥ n that is a shuffle of them all.
func (r Random) Sample(n, size int) []int {
	type draw struct {
		hash  uint64
		index int
	}
	size = min(size, n)
	if size == 0 {
		return nil
	}
	kept, limit := make([]draw, 0, min(n, 2*size)), uint64(math.MaxUint64)
	trim := func() {
		// Hash is a bijection of the index, so there are no ties.
		slices.SortFunc(kept, func(a, b draw) int { return cmp.Compare(a.hash, b.hash) })
		kept, limit = kept[:size], kept[size-1].hash
	}
	for i := range n {
		if hash := r.Hash(i); hash <= limit {
			kept = append(kept, draw{hash, i})
			if len(kept) == 2*size {
				trim()
			}
		}
	}
	trim()
	indices := make([]int, size)
	for i, d := range kept {
		indices[i] = d.index
	}
	return indices
}
