package prepare

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

// stripValues is enough to make a kernel's call worthwhile, and stays in the first-level cache.
const stripValues = 256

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
	if width > stripValues {
		return 1
	}
	return max(lanes, stripValues/width/lanes*lanes)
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

// newSquares takes a power of two for each column.
func newSquares(columns []summary, reaches []float64) *simd.Squares {
	var means, factors []float64
	for j, column := range columns {
		means = append(means, column.mean)
		factors = append(factors, 1/reaches[j])
	}
	rows := stripRows(len(columns))
	return simd.NewSquares(slices.Repeat(means, rows), slices.Repeat(factors, rows))
}

// addSquares adds to the columns' sums of squared deviations, and notes those that are graded.
func (s survey) addSquares(t tile, d *deviations, sums []exact.Sum) {
	s.kernels.SumSquares(d.scratch, t.values)
	for position := range t.size {
		j := position % t.width
		coarse, fine, isExact := d.scratch.Total(position)
		if !isExact {
			for at := position; at < len(t.values); at += t.size {
				addUnlessMissing(&sums[j], d.square(j, float64(t.values[at])))
			}
			continue
		}
		sums[j].AddTotal(coarse, t.strips())
		sums[j].AddTotal(fine, 0)
		mayBeGraded := d.columns[j].Lowest < d.columns[j].Highest
		for at := position; at < len(t.values) && mayBeGraded && !d.graded[j]; at += t.size {
			d.graded[j] = d.columns[j].surrounds(float64(t.values[at]))
		}
	}
}
