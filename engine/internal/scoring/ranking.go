package scoring

import (
	"maps"
	"math"
	"slices"
)

// mostExactRows is the rows past which probabilities are rounded, to bound the memory.
const mostExactRows = 1 << 18

// Counts is some rows, by whether they are of the positive class.
type Counts struct{ Negative, Positive int }

// Rows counts both kinds.
func (c Counts) Rows() int { return c.Negative + c.Positive }

func (c Counts) plus(other Counts) Counts {
	return Counts{c.Negative + other.Negative, c.Positive + other.Positive}
}

func oneRow(isPositive bool) Counts {
	if isPositive {
		return Counts{Positive: 1}
	}
	return Counts{Negative: 1}
}

// Ranking counts rows by their probability of the positive class. The zero value
// is empty, and its fields travel between ranks.
type Ranking struct {
	ByProbability map[float64]Counts
	Total         Counts
}

// Add takes in a row.
func (r *Ranking) Add(probability float64, isPositive bool) { r.add(probability, oneRow(isPositive)) }

// Merge takes in the rows of another.
func (r *Ranking) Merge(other *Ranking) {
	for probability, counts := range other.ByProbability {
		r.add(probability, counts)
	}
}

func (r *Ranking) add(probability float64, counts Counts) {
	wasExact := r.Total.Rows() <= mostExactRows
	r.Total = r.Total.plus(counts)
	if r.Total.Rows() <= mostExactRows {
		r.count(probability, counts)
		return
	}
	if wasExact {
		unrounded := r.ByProbability
		r.ByProbability = nil
		for probability, counts := range unrounded {
			r.count(coarse(probability), counts)
		}
	}
	r.count(coarse(probability), counts)
}

func (r *Ranking) count(probability float64, counts Counts) {
	if r.ByProbability == nil {
		r.ByProbability = map[float64]Counts{}
	}
	r.ByProbability[probability] = r.ByProbability[probability].plus(counts)
}

// coarse keeps 12 bits of a probability's distance from the nearer of 0 and 1.
func coarse(probability float64) float64 {
	if probability > 0.5 {
		return 1 - coarse(1-probability)
	}
	return math.Float64frombits(math.Float64bits(probability) >> 40 << 40)
}

// Curve returns the rows that reach a threshold, as that falls through each probability. It starts with none.
func (r *Ranking) Curve() []Counts {
	curve := make([]Counts, 1, 1+len(r.ByProbability))
	for _, probability := range slices.Backward(slices.Sorted(maps.Keys(r.ByProbability))) {
		curve = append(curve, curve[len(curve)-1].plus(r.ByProbability[probability]))
	}
	return curve
}

// Area is the share of pairs that are in the right order, a tie counting half; nil if there is no pair.
func (r *Ranking) Area() *float64 {
	if r.Total.Negative == 0 || r.Total.Positive == 0 {
		return nil
	}
	var above Counts
	halves := 0
	for _, reached := range r.Curve() {
		halves += (reached.Negative - above.Negative) * (above.Positive + reached.Positive)
		above = reached
	}
	return new(float64(halves) / float64(2*r.Total.Negative*r.Total.Positive))
}

// AveragePrecision is that of [score.Detection].
func (r *Ranking) AveragePrecision() *float64 {
	if r.Total.Positive == 0 {
		return nil
	}
	var above Counts
	total := 0.0
	for _, reached := range r.Curve() {
		total += float64(float64(reached.Positive-above.Positive) * ratio(reached.Positive, reached.Rows()))
		above = reached
	}
	return new(total / float64(r.Total.Positive))
}
