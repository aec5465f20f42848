package exact

import (
	"math"
	"math/bits"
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
	size = min(size, n)
	if size == 0 {
		return nil
	}
	return inOrderOfHash(r.drawAtLeast(n, size))[:size]
}

// Choose returns the same indices as Sample, ascending.
func (r Random) Choose(n, size int) []int {
	if size == 0 {
		return nil
	}
	chosen := make([]int, 0, min(n, size))
	if size >= n {
		for i := range n {
			chosen = append(chosen, i)
		}
		return chosen
	}
	drawn, limit := r.drawAtLeast(n, size)
	last := r.Hash(inOrderOfHash(drawn, limit)[size-1])
	for _, d := range drawn {
		if d.hash <= last {
			chosen = append(chosen, d.index)
		}
	}
	return chosen
}

// drawAtLeast returns, ascending, all the indices whose hashes are up to a limit.
func (r Random) drawAtLeast(n, size int) (drawn []draw, limit uint64) {
	// Hashes are uniform, so this many of them nearly always hold the sample.
	for expected := float64(size) + 4*math.Sqrt(float64(size)); len(drawn) < size; expected *= 2 {
		limit = math.MaxUint64
		if share := expected / float64(n); share < 1 {
			limit = uint64(share * 0x1p64)
		}
		drawn = make([]draw, 0, min(n, int(1.125*expected)))
		for i := range n {
			if hash := r.Hash(i); hash <= limit {
				drawn = append(drawn, draw{hash, i})
			}
		}
	}
	return drawn, limit
}

type draw struct {
	hash  uint64
	index int
}

// inOrderOfHash deals the draws into as many buckets, and so has only neighbours left to sort.
// Hash is a bijection of the index, so there are no ties.
func inOrderOfHash(drawn []draw, limit uint64) []int {
	shift := max(0, bits.Len64(limit)-bits.Len(uint(len(drawn))))
	starts := make([]int, limit>>shift+2)
	for _, d := range drawn {
		starts[d.hash>>shift+1]++
	}
	for bucket := range len(starts) - 1 {
		starts[bucket+1] += starts[bucket]
	}
	sorted := make([]draw, len(drawn))
	for _, d := range drawn {
		at := starts[d.hash>>shift]
		starts[d.hash>>shift]++
		sorted[at] = d
	}
	for next := range sorted {
		for at := next; at > 0 && sorted[at].hash < sorted[at-1].hash; at-- {
			sorted[at], sorted[at-1] = sorted[at-1], sorted[at]
		}
	}
	indices := make([]int, len(sorted))
	for at, d := range sorted {
		indices[at] = d.index
	}
	return indices
}
