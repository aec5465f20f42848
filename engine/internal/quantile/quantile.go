// Package quantile places a value among others, such as a row's distance among those of like rows.
package quantile

import (
	"slices"
	"sort"
)

// Points is the length of a Table: one for each tenth of a percent.
const Points = 1001

// Table holds evenly spaced quantiles, from the least value to the greatest.
type Table []float64

// New sorts values, of which there is at least one, and returns their table.
func New(values []float64) Table {
	slices.Sort(values)
	count := len(values)
	table := make(Table, Points)
	for k := range table {
		at, part := k*(count-1)/(Points-1), k*(count-1)%(Points-1)
		table[k] = values[at]
		if part > 0 {
			table[k] += float64((values[at+1] - values[at]) * float64(part) / (Points - 1))
		}
	}
	return table
}

// Percentile returns the share of the values below this one, from 0 to 100.
// Ties count as above, so that a common value never looks like an outlier.
func (t Table) Percentile(value float64) float64 {
	k := sort.SearchFloat64s(t, value)
	switch k {
	case 0:
		return 0
	case len(t):
		return 100
	}
	return 100 * (float64(k-1) + (value-t[k-1])/(t[k]-t[k-1])) / float64(len(t)-1)
}
