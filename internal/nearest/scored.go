package nearest

import "math"

// scored is a score and a point in one number, which orders by the score.
type scored int64

func newScored(score float32, point int32) scored {
	// Adding 0 turns -0 into 0. The bits of a negative number run backwards.
	bits := int32(math.Float32bits(score + 0))
	return scored(bits^(bits>>31&math.MaxInt32))<<32 | scored(point)
}

func (s scored) point() int32 { return int32(s) }

func (s scored) score() float32 {
	bits := int32(s >> 32)
	return math.Float32frombits(uint32(bits ^ (bits >> 31 & math.MaxInt32)))
}

// selectRank puts the item of rank k in its sorted position, with the lesser ones before
// it and the greater after. The items differ. It takes no branch on a
// comparison, which the processor could not foresee.
func selectRank(items []scored, k int) {
	for len(items) > 1 {
		last := len(items) - 1
		if last > 1 {
			a, b, c := items[0], items[last/2], items[last]
			items[0] = min(a, b, c)
			items[last/2] = max(a, b, c)
			items[last] = max(min(a, b), min(max(a, b), c))
		}
		pivot := items[last]
		lesser := 0
		for at, item := range items[:last] {
			items[at], items[lesser] = items[lesser], item
			if item < pivot {
				lesser++
			}
		}
		items[last], items[lesser] = items[lesser], pivot
		switch {
		case k < lesser:
			items = items[:lesser]
		case k > lesser:
			items, k = items[lesser+1:], k-lesser-1
		default:
			return
		}
	}
}
