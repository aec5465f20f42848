package quantile

import (
	"maps"
	"math"
	"slices"
)

const (
	// mostKept is the most values that a Collector keeps as they are.
	mostKept = 65536
	// Past that it counts them in bins, 2^binBits to an octave.
	binBits     = 14
	droppedBits = 52 - binBits
)

// Collector takes any number of values, none negative, in bounded memory, and
// gives the same Table whatever their order. Its fields are exported to travel
// between ranks.
type Collector struct {
	Kept            []float64
	Octaves         map[int][]int
	Least, Greatest float64
}

// NewCollector takes the number of values that there are in all. Past 65,536, a
// quantile is rounded up by at most 2^-14 of itself.
func NewCollector(values int) *Collector {
	c := &Collector{Least: math.Inf(1)}
	if values > mostKept {
		c.Octaves = map[int][]int{}
	}
	return c
}

// Add takes in values.
func (c *Collector) Add(values []float64) {
	if c.Octaves == nil {
		c.Kept = append(c.Kept, values...)
		return
	}
	var octaves [1 << 11][]int
	for _, value := range values {
		c.Least, c.Greatest = min(c.Least, value), max(c.Greatest, value)
		// Rounding up keeps a common value from looking greater than its equals.
		bin := (math.Float64bits(value) + 1<<droppedBits - 1) >> droppedBits
		if octaves[bin>>binBits] == nil {
			octaves[bin>>binBits] = c.octave(int(bin >> binBits))
		}
		octaves[bin>>binBits][bin%(1<<binBits)]++
	}
}

func (c *Collector) octave(exponent int) []int {
	if c.Octaves[exponent] == nil {
		c.Octaves[exponent] = make([]int, 1<<binBits)
	}
	return c.Octaves[exponent]
}

// Merge takes in the values of another Collector.
func (c *Collector) Merge(other *Collector) {
	c.Kept, c.Least, c.Greatest = append(c.Kept, other.Kept...), min(c.Least, other.Least), max(c.Greatest, other.Greatest)
	for exponent, counts := range other.Octaves {
		own := c.octave(exponent)
		for bin, count := range counts {
			own[bin] += count
		}
	}
}

// Table returns the quantiles of the values, of which there is at least one.
func (c *Collector) Table() Table {
	if c.Octaves == nil {
		return New(c.Kept)
	}
	var values []float64
	// atMost[k] is how many values are no greater than values[k].
	var atMost []int
	total := 0
	for _, exponent := range slices.Sorted(maps.Keys(c.Octaves)) {
		for bin, count := range c.Octaves[exponent] {
			if total += count; count > 0 {
				value := math.Float64frombits(uint64(exponent<<binBits+bin) << droppedBits)
				values, atMost = append(values, min(value, c.Greatest)), append(atMost, total)
			}
		}
	}
	table := tabulate(total, func(at int) float64 {
		k, _ := slices.BinarySearch(atMost, at+1)
		return values[k]
	})
	table[0] = c.Least
	return table
}
