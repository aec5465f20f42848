package prepare

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

// tile is some rows of float32 that no step changes. The vector kernels see it as strips
// of several rows, and give a sum for each position in a strip. Where one may have
// rounded, its values are added one by one, so the result is that of the plain loop.
type tile struct {
	part *dataset.Dataset
	// first is the index of its first row in the part, and above the rows of earlier parts.
	first, above int
	values       []float32
	width, size  int
}

// stripRows fills whole vectors, unless rows are long enough not to care.
func stripRows(width int) int {
	const lanes = 8
	if width > simd.StripValues {
		return 1
	}
	return max(lanes, simd.StripValues/width/lanes*lanes)
}

// tile returns the whole strips among some rows of a part, if they are enough to repay a sum for each position.
func (s survey) tile(part *dataset.Dataset, above, first, end int) (t tile, ok bool) {
	const fewestStrips = 64
	width := len(s.features)
	rows := stripRows(width)
	strips := (end - first) / rows
	if part.Floats() == nil || len(s.steps) > 0 || s.fences != nil || strips < fewestStrips {
		return t, false
	}
	return tile{part, first, above, part.Floats()[first*width:][:strips*rows*width], width, rows * width}, true
}

func (t tile) strips() int { return len(t.values) / t.size }

// firstRowWith returns the index in the part of the first row that has a value at a position of its strip.
func (t tile) firstRowWith(position int, value float32) int {
	for t.values[position] != value {
		position += t.size
	}
	return t.first + position/t.width
}

// addRanges widens the columns' ranges, and adds to their sums.
func (s survey) addRanges(t tile, scratch *simd.Ranges, columns []summary, sums []exact.Sum) {
	s.kernels.FindRanges(scratch, t.values)
	for position := range t.size {
		j := position % t.width
		for _, extreme := range []float32{scratch.Lowest[position], scratch.Highest[position]} {
			value := float64(extreme)
			// A position that holds only gaps has infinite extremes.
			if (value <= columns[j].Lowest || value >= columns[j].Highest) && !math.IsInf(value, 0) {
				columns[j].include(value, s.witness(t.part, t.above, t.firstRowWith(position, extreme)))
			}
		}
		if total, isExact := scratch.Total(position); isExact {
			sums[j].AddTotal(total, t.strips())
			continue
		}
		for at := position; at < len(t.values); at += t.size {
			addUnlessMissing(&sums[j], float64(t.values[at]))
		}
	}
}

func addUnlessMissing(sum *exact.Sum, value float64) {
	if !math.IsNaN(value) {
		sum.Add(value)
	}
}

// grades reports whether column j has a value strictly between its extremes.
func (t tile) grades(j int, column *summary) bool {
	for at := j; at < len(t.values); at += t.width {
		if column.surrounds(float64(t.values[at])) {
			return true
		}
	}
	return false
}

// newSquares takes a power of two as each column's reach.
func newSquares(means, reaches []float64) *simd.Squares {
	var factors []float64
	for _, reach := range reaches {
		factors = append(factors, 1/reach)
	}
	rows := stripRows(len(means))
	return simd.NewSquares(slices.Repeat(means, rows), slices.Repeat(factors, rows))
}

// addSquares adds to the columns' sums of squared deviations.
func (s survey) addSquares(t tile, scratch *simd.Squares, means, reaches []float64, sums []exact.Sum) {
	s.kernels.SumSquares(scratch, t.values)
	for position := range t.size {
		j := position % t.width
		if coarse, fine, isExact := scratch.Total(position); isExact {
			sums[j].AddTotal(coarse, t.strips())
			sums[j].AddTotal(fine, 0)
			continue
		}
		for at := position; at < len(t.values); at += t.size {
			deviation := (float64(t.values[at]) - means[j]) / reaches[j]
			addUnlessMissing(&sums[j], deviation*deviation)
		}
	}
}
