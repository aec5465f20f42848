package simd

import "github.com/topolearn/topolearn/internal/exact"

// ColumnSums adds up rows of finite values without rounding, several times as fast as an
// exact.Sum for each column. What rounding takes from a column's high total goes
// to its low one, and the little that it takes from that to an exact.Sum.
type ColumnSums struct {
	kernels   *Kernels
	high, low []float64
	// spilled is nil until it is needed.
	spilled []exact.Sum
}

// NewColumnSums returns sums of no rows.
func (k *Kernels) NewColumnSums(columns int) *ColumnSums {
	return &ColumnSums{kernels: k, high: make([]float64, columns), low: make([]float64, columns)}
}

// Add takes in a row, and overwrites it.
func (c *ColumnSums) Add(row []float64) {
	whole := len(row) &^ (float64Lanes - 1)
	spills := addTwicePortable(c.high[whole:], c.low[whole:], row[whole:])
	if whole > 0 {
		spills |= c.kernels.addTwice(c.high[:whole], c.low[:whole], row[:whole])
	}
	if spills == 0 {
		return
	}
	if c.spilled == nil {
		c.spilled = make([]exact.Sum, len(c.high))
	}
	for j, rest := range row {
		if rest != 0 {
			c.spilled[j].AddTotal(rest, 0)
		}
	}
}

// AddTo adds a column's total to a sum, as so many values.
func (c *ColumnSums) AddTo(sum *exact.Sum, column, count int) {
	sum.AddTotal(c.high[column], count)
	sum.AddTotal(c.low[column], 0)
	if c.spilled != nil {
		sum.Merge(&c.spilled[column])
	}
}

// addTwicePortable leaves in values what neither total could hold, and returns 0 if that is nothing.
func addTwicePortable(high, low, values []float64) (spills int) {
	for j, rest := range values {
		high[j], rest = twoSum(high[j], rest)
		low[j], values[j] = twoSum(low[j], rest)
		if values[j] != 0 {
			spills = 1
		}
	}
	return spills
}

// twoSum is Knuth's: a + b is exactly sum + rest.
func twoSum(a, b float64) (sum, rest float64) {
	sum = a + b
	ofB := sum - a
	return sum, (a - (sum - ofB)) + (b - ofB)
}
