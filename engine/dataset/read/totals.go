package read

import (
	"math"
	"regexp"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/format"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// totalsWord matches a cell that calls its row a total.
var totalsWord = regexp.MustCompile(`(?i)^(grand |overall )?(totals?|sums?|summe|gesamt\pL*|insgesamt|totaal|totales?|totaux|somme|summ?a|soma|razem|toplam|итого|всего|合计|合計|总计|總計|합계)($|[^\pL\d_])`)

// sumEvidence is how a last row compares with the sums of the columns.
type sumEvidence struct {
	// compared counts the columns that have a number there.
	compared int
	// equal counts those in which it is the sum.
	equal int
	// convincing counts the sums that are larger than each term, or are not small whole numbers.
	convincing int
	// odds is roughly how unlikely the sums are by chance. Only one over twice as
	// large as each term counts, since a series that doubles does not give that.
	odds float64
}

// bestOdds is the most that one column's sum counts for.
const bestOdds = 20

// oddsOfSum is low for small whole numbers, which often add up by chance.
func oddsOfSum(size float64) float64 {
	if size == math.Floor(size) {
		return min(size, bestOdds)
	}
	return bestOdds
}

// compareLastRow allows a relative error, since a sheet is saved as text with its numbers rounded.
func (c *contents) compareLastRow(rounding float64) sumEvidence {
	e := sumEvidence{odds: 1}
	for k, j := range c.numeric() {
		column, value := c.Last.Above[k], c.Last.Values[k]
		if c.categorical[j] || math.IsNaN(value) || value == 0 && column.Terms == 0 {
			continue
		}
		e.compared++
		size := math.Abs(value)
		if math.Abs(column.Sum-value) > rounding*size {
			continue
		}
		e.equal++
		if column.Terms > 1 && size > column.Largest || oddsOfSum(size) == bestOdds {
			e.convincing++
		}
		if size > 2*column.Largest {
			e.odds *= oddsOfSum(size)
		}
	}
	return e
}

// judgeLastRow asks for few sums of a row that is called a total, since its other cells
// may be averages. Any other row must be mostly sums, and one column is not enough.
func (c *contents) judgeLastRow() (isTotals, isSuspect bool) {
	if slices.ContainsFunc(c.Last.Cells, totalsWord.MatchString) {
		e := c.compareLastRow(1e-2)
		return e.convincing > 0 && 10*e.equal >= e.compared, true
	}
	e := c.compareLastRow(1e-3)
	mostlySums := 2*e.equal > e.compared
	return mostlySums && e.odds >= bestOdds*bestOdds, mostlySums && e.odds >= bestOdds
}

// leaveOutTotals takes a last row of totals off the last part of a file.
func (c *contents) leaveOutTotals() {
	in, o := c.in, c.options
	if c.Last == nil || c.Rows == 0 || o.Totals == "no" {
		return
	}
	if o.Totals == "yes" {
		c.dropLastRow()
		return
	}
	// A bright picture can be the sum of dim ones.
	if o.ImageShape != nil {
		return
	}
	switch isTotals, isSuspect := c.judgeLastRow(); {
	case isTotals && o.Like != nil && o.Totals == "" && c.canAnswerLastRow():
		in.Noticef("the last row of %s holds totals, and is answered like any other; "+option.Totals+" auto leaves it out", in.Name)
	case isTotals:
		c.dropLastRow()
		in.Noticef("left out for holding totals: the last row of %s; if it is data, give "+option.Totals+" no", in.Name)
	case isSuspect:
		in.Noticef("warning: the last row of %s may hold totals: if so, give "+option.Totals+" yes", in.Name)
	}
}

// canAnswerLastRow is false if the row would be refused, as one with no total for some column may be.
func (c *contents) canAnswerLastRow() bool {
	for _, j := range c.features {
		_, found := c.Notation.Read([]byte(c.Last.Cells[j]), c.markers)
		isValue := found == spelling.Number || found == spelling.Amount || c.categorical[j]
		if found == spelling.Missing && !c.options.Missing.Allows() || found != spelling.Missing && !isValue {
			return false
		}
	}
	return true
}

func (c *contents) dropLastRow() {
	c.Rows--
	c.Total--
	c.Values = format.Float64s(c.Values.Widen()[:c.Rows*len(c.Tallies)])
	for k, j := range c.numeric() {
		_, found := c.Notation.Read([]byte(c.Last.Cells[j]), c.markers)
		c.Tallies[k][found].Count--
	}
	for j, cells := range c.Texts {
		c.Texts[j] = cells[:c.Rows]
	}
}
