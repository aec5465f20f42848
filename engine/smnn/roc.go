package smnn

import (
	"maps"
	"math"
	"slices"
)

// mostExactRows is the rows past which probabilities are rounded, to bound the memory.
const mostExactRows = 1 << 18

// roc counts the rows of each of two classes, by their probability of the second.
type roc struct {
	Counts map[float64][2]int
	Rows   int
}

func (r *roc) add(probability float64, counts [2]int) {
	wasExact := r.Rows <= mostExactRows
	r.Rows += counts[0] + counts[1]
	if r.Rows <= mostExactRows {
		r.count(probability, counts)
		return
	}
	if exact := r.Counts; wasExact {
		r.Counts = map[float64][2]int{}
		for probability, counts := range exact {
			r.count(coarse(probability), counts)
		}
	}
	r.count(coarse(probability), counts)
}

func (r *roc) count(probability float64, counts [2]int) {
	own := r.Counts[probability]
	r.Counts[probability] = [2]int{own[0] + counts[0], own[1] + counts[1]}
}

// coarse keeps 12 bits of a probability's distance from the nearer of 0 and 1.
func coarse(probability float64) float64 {
	if probability > 0.5 {
		return 1 - coarse(1-probability)
	}
	return math.Float64frombits(math.Float64bits(probability) >> 40 << 40)
}

// area is the share of pairs that are in the right order; nil if there is no pair.
func (r *roc) area() *float64 {
	var below [2]int
	halves := 0
	for _, probability := range slices.Sorted(maps.Keys(r.Counts)) {
		tied := r.Counts[probability]
		halves += tied[1] * (2*below[0] + tied[0])
		below = [2]int{below[0] + tied[0], below[1] + tied[1]}
	}
	if below[0] == 0 || below[1] == 0 {
		return nil
	}
	return new(float64(halves) / float64(2*below[0]*below[1]))
}
