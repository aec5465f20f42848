package read

import (
	"math"
	"regexp"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// totalsWord matches a cell that calls its row a total.
var totalsWord = regexp.MustCompile(`(?i)^(grand |overall )?(totals?|sums?|summe|gesamt\pL*|insgesamt|totaal|totales?|totaux|somme|summ?a|soma|razem|toplam|итого|всего|合计|合計|总计|總計|합계)($|[^\pL\d_])`)

// lastRow is a file's last row, with the sums of the rows above it.
type lastRow struct {
	// cells has one for each of the file's columns; empty if the column is not read.
	cells []string
	sums  *runningSums
}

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

// compare allows a relative error, since a sheet is saved as text with its numbers rounded.
func (last lastRow) compare(c *contents, rounding float64) sumEvidence {
	e := sumEvidence{odds: 1}
	for k, j := range c.numeric() {
		column, value := last.sums.columns[k], last.sums.last[k]
		if c.categorical[j] || math.IsNaN(value) || value == 0 && column.terms == 0 {
			continue
		}
		e.compared++
		size := math.Abs(value)
		if math.Abs(column.sum-value) > rounding*size {
			continue
		}
		e.equal++
		if column.terms > 1 && size > column.largest || oddsOfSum(size) == bestOdds {
			e.convincing++
		}
		if size > 2*column.largest {
			e.odds *= oddsOfSum(size)
		}
	}
	return e
}

// judge asks for few sums of a row that is called a total, since its other cells
// may be averages. Any other row must be mostly sums, and one column is not enough.
func (last lastRow) judge(c *contents) (isTotals, isSuspect bool) {
	if slices.ContainsFunc(last.cells, totalsWord.MatchString) {
		e := last.compare(c, 1e-2)
		return e.convincing > 0 && 10*e.equal >= e.compared, true
	}
	e := last.compare(c, 1e-3)
	mostlySums := 2*e.equal > e.compared
	return mostlySums && e.odds >= bestOdds*bestOdds, mostlySums && e.odds >= bestOdds
}

// leaveOutTotals takes a last row of totals off the last part of a file.
func (in *input) leaveOutTotals(c *contents, last lastRow) {
	o := in.options
	if c.rows == 0 || o.Totals == "no" {
		return
	}
	if o.Totals == "yes" {
		c.dropLastRow(last)
		return
	}
	// A bright picture can be the sum of dim ones.
	if o.ImageShape != nil {
		return
	}
	switch isTotals, isSuspect := last.judge(c); {
	case isTotals && o.Like != nil && o.Totals == "" && in.canAnswer(c, last):
		in.noticef("the last row of %s holds totals, and is answered like any other; "+option.Totals+" auto leaves it out", in.name)
	case isTotals:
		c.dropLastRow(last)
		in.noticef("left out for holding totals: the last row of %s; if it is data, give "+option.Totals+" no", in.name)
	case isSuspect:
		in.noticef("warning: the last row of %s may hold totals: if so, give "+option.Totals+" yes", in.name)
	}
}

// canAnswer is false if the row would be refused, as one with no total for some column may be.
func (in *input) canAnswer(c *contents, last lastRow) bool {
	for _, j := range c.features {
		_, found := c.notation.Parse([]byte(last.cells[j]))
		if found == spelling.Missing && !in.mayLack() || found != spelling.Missing && found != spelling.Number && !c.categorical[j] {
			return false
		}
	}
	return true
}

func (c *contents) dropLastRow(last lastRow) {
	c.rows--
	c.total--
	c.values = c.values.widen()[:c.rows*len(c.tallies)]
	for k, j := range c.numeric() {
		_, found := c.notation.Parse([]byte(last.cells[j]))
		c.tallies[k][found].count--
	}
	for j, cells := range c.texts {
		c.texts[j] = cells[:c.rows]
	}
}
