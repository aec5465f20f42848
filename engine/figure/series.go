package figure

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/topolearn/topolearn/engine/dataset"
)

// isSeries reports whether each row is a curve, such as a spectrum, whose columns belong on one scale.
// It is if the columns are named by numbers in order, such as wavelengths, or if the rows are smooth.
func isSeries(columns []dataset.Column, rows [][]float64) bool {
	const fewestColumns = 12
	if len(columns) < fewestColumns || slices.ContainsFunc(columns, func(c dataset.Column) bool { return c.Categories != nil }) {
		return false
	}
	return namedByPlace(columns) || areSmooth(rows)
}

func namedByPlace(columns []dataset.Column) bool {
	var places []float64
	for _, column := range columns {
		place, err := strconv.ParseFloat(column.Name, 64)
		if err != nil {
			return false
		}
		places = append(places, place)
	}
	if places[0] > places[1] {
		slices.Reverse(places)
	}
	// pandas names the columns of any array 0, 1, 2 and so on.
	counts := places[0] <= 1 && places[len(places)-1]-places[0] == float64(len(places)-1)
	return slices.IsSorted(places) && !counts
}

// areSmooth compares the squared steps along the rows with their variance. The ratio (von Neumann's)
// is about 2 for columns in no order, and near 0 for a curve. A table with a block of small columns
// and a block of large ones has a low ratio too, but owes it to a single step.
func areSmooth(rows [][]float64) bool {
	const mostRatio, mostInOneStep = 0.5, 0.4
	steps := make([]float64, len(rows[0])-1)
	variance := 0.0
	for _, row := range rows {
		if slices.ContainsFunc(row, math.IsNaN) {
			continue
		}
		variance += stat.PopVariance(row, nil) * float64(len(row))
		for j := range steps {
			steps[j] += (row[j+1] - row[j]) * (row[j+1] - row[j])
		}
	}
	total := floats.Sum(steps)
	return total < mostRatio*variance && floats.Max(steps) < mostInOneStep*total
}
