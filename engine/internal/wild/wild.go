// Package wild tells a few wild values, such as -9999 for "not measured", from
// the rest of a column. A long tail is not wild: only what lies past a wide gap is.
package wild

import (
	"math"
	"slices"
)

// fewestValues is the least from which a gap can be told from chance.
const fewestValues = 6

// Fence is the range outside which a value is wild.
type Fence struct{ Low, High float64 }

// Open lets every value in.
var Open = Fence{math.Inf(-1), math.Inf(1)}

// Excludes reports whether a value is wild. NaN is not.
func (f Fence) Excludes(value float64) bool { return value < f.Low || value > f.High }

// FenceOf sorts some values, none NaN, and returns their fence.
//
// It starts from all but a few values at each end. It then takes in further ones
// while each lies within twice the width of those that it has.
func FenceOf(values []float64) Fence { return fenceAt(values, 2) }

// FarFenceOf is FenceOf with ten times the width in place of twice.
func FarFenceOf(values []float64) Fence { return fenceAt(values, 10) }

func fenceAt(values []float64, widths float64) Fence {
	slices.Sort(values)
	count := len(values)
	if count < fewestValues {
		return Open
	}
	few := max(1, min(3, count/8), count/20)
	first, last := withoutPlaceholder(values, few, count-1-few)
	if OnlyRounding(values[first], values[last]) {
		// In a column that is nearly constant, the rare values are the information.
		return Open
	}
	// Small samples have wide gaps by chance.
	widths += 40 / float64(count)
	for {
		gap := float64(widths * (values[last] - values[first]))
		fence := Fence{values[first] - gap, values[last] + gap}
		switch {
		case first > 0 && !fence.Excludes(values[first-1]):
			first--
		case last < count-1 && !fence.Excludes(values[last+1]):
			last++
		default:
			return fence
		}
	}
}

// withoutPlaceholder narrows a range of some sorted values where it takes in a
// code for "not measured". Such a code is one value, very far out, in up to a
// quarter of the rows.
func withoutPlaceholder(values []float64, first, last int) (int, int) {
	count := len(values)
	above := slices.IndexFunc(values, func(value float64) bool { return value > values[0] })
	if above > first && above <= count/4 && isVeryFar(values[above]-values[0], values[above], values[last]) {
		return above, last
	}
	below := slices.Index(values, values[count-1]) - 1
	if below < last && below >= count-1-count/4 && isVeryFar(values[count-1]-values[below], values[first], values[below]) {
		return first, below
	}
	return first, last
}

func isVeryFar(gap, low, high float64) bool { return !OnlyRounding(low, high) && gap > 10*(high-low) }

// Tame returns the indices of the rows that are not wild, given the distance of
// each from the middle of them all.
func Tame(distances []float64) []int {
	// With their mirror images, the distances are a column whose middle is 0.
	mirrored := make([]float64, 0, 2*len(distances))
	for _, distance := range distances {
		mirrored = append(mirrored, distance, -distance)
	}
	fence := FenceOf(mirrored)
	var rows []int
	for i, distance := range distances {
		if !fence.Excludes(distance) {
			rows = append(rows, i)
		}
	}
	return rows
}
