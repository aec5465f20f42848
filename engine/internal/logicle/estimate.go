package logicle

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
)

const (
	usualDecades = 4.5
	usualWidth   = 0.5
	// leastNegatives keeps one stray value from setting a width.
	leastNegatives = 20
)

// Reach is what the estimate needs of a column.
type Reach struct {
	// high is the size that all but a thousandth of the values are within.
	high float64
	// low is the size that 95% of the negative values are within, or 0 if they are too few.
	low float64
}

// Measure takes a sample of a column's values, and overwrites it.
func Measure(values []float64) (r Reach) {
	values = slices.DeleteFunc(values, math.IsNaN)
	if len(values) == 0 {
		return r
	}
	slices.Sort(values)
	trimmed := min((len(values)+999)/1000, (len(values)-1)/2)
	r.high = max(values[len(values)-1-trimmed], -values[trimmed])
	if negatives, _ := slices.BinarySearch(values, 0); negatives >= leastNegatives {
		r.low = -values[negatives/20]
	}
	return r
}

// Estimate returns a scale for each column. They share a top, as an instrument's channels do: the
// power of two above their high values. Each has the width that the papers advise,
// (M − log10(T/|r|)) / 2, where r is the fifth percentile of its negative values.
func Estimate(columns []Reach) []dataset.LogicleScale {
	high := 0.0
	for _, column := range columns {
		high = max(high, column.high)
	}
	_, exponent := math.Frexp(high)
	top := min(max(math.Ldexp(1, exponent), 1/dataset.LargestValue), dataset.LargestValue)
	scales := make([]dataset.LogicleScale, len(columns))
	for k, column := range columns {
		scales[k] = dataset.LogicleScale{Top: top, Width: usualWidth, Decades: usualDecades}
		if column.low > 0 {
			width := (usualDecades - exact.Log(top/column.low)/math.Ln10) / 2
			// Two places are as many as the sample can tell, and easy to give to another program.
			scales[k].Width = math.Round(100*min(max(width, 0), usualDecades/2)) / 100
		}
	}
	return scales
}
