package scoring

import (
	"math"
	"math/big"

	"github.com/topolearn/topolearn/internal/exact"
)

// Regression sums the errors of predicted numbers. The zero value is empty, and
// its fields travel between ranks.
type Regression struct {
	Errors, SquaredErrors exact.Sum
	// These lose nothing to rounding, so the targets' variance is right however far they lie from 0.
	Targets, SquaredTargets exact.Sum
	Weights                 exact.Sum
}

// Add takes in a row.
func (r *Regression) Add(target, predicted float64) { r.AddWeighted(target, predicted, 1) }

// AddWeighted takes in a row that counts for some number above 0.
func (r *Regression) AddWeighted(target, predicted, weight float64) {
	miss := target - predicted
	r.Weights.Add(weight)
	r.Errors.Add(math.Abs(miss) * weight)
	r.SquaredErrors.Add(miss * miss * weight)
	for _, part := range wholeProduct(target, weight) {
		r.Targets.Add(part)
		for _, square := range wholeProduct(part, target) {
			r.SquaredTargets.Add(square)
		}
	}
}

// wholeProduct returns a·b and what it lost to rounding, which FMA gives alike on every processor.
func wholeProduct(a, b float64) [2]float64 {
	product := float64(a * b)
	return [2]float64{product, math.FMA(a, b, -product)}
}

// Merge takes in the rows of another.
func (r *Regression) Merge(other *Regression) {
	r.Weights.Merge(&other.Weights)
	r.Errors.Merge(&other.Errors)
	r.SquaredErrors.Merge(&other.SquaredErrors)
	r.Targets.Merge(&other.Targets)
	r.SquaredTargets.Merge(&other.SquaredTargets)
}

// Rows counts the rows that were added.
func (r *Regression) Rows() int { return r.Weights.Count() }

// RMSE is the root of the mean squared error.
func (r *Regression) RMSE() float64 { return math.Sqrt(r.SquaredErrors.Over(&r.Weights)) }

// MAE is the mean absolute error.
func (r *Regression) MAE() float64 { return r.Errors.Over(&r.Weights) }

// R2 is the share of the targets' variance that is explained; nil if they have none.
func (r *Regression) R2() *float64 {
	// Squares under this may have lost bits to underflow, and so feign a variance.
	const leastVariation = 1e-300
	if r.Rows() == 0 {
		return nil
	}
	sum := r.Targets.Rat()
	ofMean := new(big.Rat).Mul(sum, sum)
	ofMean.Quo(ofMean, r.Weights.Rat())
	variation, _ := new(big.Rat).Sub(r.SquaredTargets.Rat(), ofMean).Float64()
	if variation < leastVariation {
		return nil
	}
	return new(max(1-r.SquaredErrors.Total()/variation, -math.MaxFloat64))
}

// Misses sums a model's errors, and those of always answering one number. Its fields travel between ranks.
type Misses struct{ Model, Baseline Regression }

// Merge takes in the rows of another.
func (m *Misses) Merge(other *Misses) {
	m.Model.Merge(&other.Model)
	m.Baseline.Merge(&other.Baseline)
}
