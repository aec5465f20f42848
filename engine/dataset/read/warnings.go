package read

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/quote"
)

// warnOfIDs names the features whose values are whole numbers that never repeat.
func (in *input) warnOfIDs(c *contents) {
	// In fewer rows, measurements too may well all differ.
	const leastRows = 20
	if c.chosen || c.rows < leastRows {
		return
	}
	var suspects []string
	for k, j := range c.features {
		if !c.categorical[j] && c.neverRepeats(k) {
			suspects = append(suspects, c.names[j])
		}
	}
	if suspects != nil {
		in.noticef("warning: %s: whole numbers that never repeat may be an id; if so, give the column to --id or --ignore", quote.List(suspects...))
	}
}

func (c *contents) feature(i, k int) float64 { return c.values.at(i*len(c.features) + k) }

func (c *contents) neverRepeats(k int) bool {
	var seen []float64
	for i := range c.rows {
		value := c.feature(i, k)
		if value != math.Floor(value) {
			return false
		}
		// Looking at each doubling finds an early repeat early.
		if seen = append(seen, value); len(seen)&(len(seen)-1) == 0 || len(seen) == c.rows {
			if slices.Sort(seen); len(slices.Compact(seen)) <= i {
				return false
			}
		}
	}
	return true
}

// warnOfTotals notices a spreadsheet's last row of sums, by its first few numbers.
func (in *input) warnOfTotals(c *contents) {
	const leastRows, columnsToTry, rounding = 5, 4, 1e-4
	tried, sums := 0, 0
	for k := 0; k < len(c.features) && tried < columnsToTry && c.rows >= leastRows; k++ {
		last, sum := c.feature(c.rows-1, k), 0.0
		if math.IsNaN(last) || last == 0 || c.categorical[c.features[k]] {
			continue
		}
		terms := 0
		for i := range c.rows - 1 {
			if value := c.feature(i, k); !math.IsNaN(value) && value != 0 {
				sum, terms = sum+value, terms+1
			}
		}
		if tried++; terms > 2 && math.Abs(sum-last) <= rounding*math.Abs(last) {
			sums++
		}
	}
	if 2*sums > tried {
		in.noticef("warning: the last row of %s is the sum of the others: if it is a row of totals, delete it", in.name)
	}
}

// noticeUnused speaks of an option that was set for another format.
func (in *input) noticeUnused(flag, value, format string) {
	if value != "" && in.pass.isFirst(flag) {
		in.noticef("warning: %s has no effect on %s, which is not %s", flag, in.name, format)
	}
}
