package read

import (
	"errors"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// columnFault is the first cell that one column cannot take.
type columnFault struct {
	sniff.Fault
	column int
}

// checkCells reports every column that has such a cell. earlier are the columns of
// the model or of the first part, if there is one.
func (c *contents) checkCells(earlier []dataset.Column) error {
	var faults []columnFault
	for k, j := range c.numeric() {
		isAnchor := k >= len(c.features)
		fault, found := c.Tallies[k].Fault(c.options.Missing.Allows() || isAnchor)
		switch {
		case j == c.target:
			fault, found = c.targetFault(&c.Tallies[k])
		case j == c.weight:
			fault, found = weightFault(&c.Tallies[k])
		case !found && !isAnchor && earlier != nil:
			fault, found = c.checkSign(&c.Tallies[k], earlier[k])
		}
		if found {
			faults = append(faults, columnFault{fault, j})
		}
	}
	if faults == nil {
		return nil
	}
	slices.SortStableFunc(faults, func(a, b columnFault) int { return a.At.Row - b.At.Row })
	return c.oneError(faults)
}

// checkTargetSign holds the targets of all the parts to one sign.
func (p *pass) checkTargetSign(c *contents) error {
	k := slices.Index(c.numeric(), c.target)
	if k < 0 || c.Tallies[k].IsEmpty(c.Rows) {
		return nil
	}
	if p.targetSign == nil {
		p.targetSign = new(c.Tallies[k].Sign())
	}
	if fault, found := c.checkSign(&c.Tallies[k], dataset.Column{Name: c.Names[c.target], Sign: *p.targetSign}); found {
		return c.oneError([]columnFault{{fault, c.target}})
	}
	return nil
}

// checkSign compares a column's currency or percent sign with the one that it had.
func (c *contents) checkSign(seen *sniff.Tally, earlier dataset.Column) (fault sniff.Fault, found bool) {
	const signsOff = "take the signs off, with every number in the earlier unit"
	sign := seen.Sign()
	// Only another file, or the rows for a model, may write a column another way.
	isSameFile := c.First > 0 && c.options.Like == nil
	if plain := seen[spelling.Number]; isSameFile && sign == "" && earlier.Sign != "" && plain.Count > 0 {
		return sniff.Fault{At: plain.First, Problem: quote.List(plain.Text) + " lacks the sign that the column had before", Mend: signsOff}, true
	}
	if sign == "" && earlier.Sign == "%" && seen[spelling.Number].Count > 0 {
		c.in.Noticef("warning: column %s had a percent sign, which %s lacks: 4 is taken as 4%%, and 0.04 is not", quote.List(earlier.Name), c.in.Name)
	}
	if sign == "" || sign == earlier.Sign || !isSameFile && spelling.SignSuits(sign, earlier.Sign) {
		return fault, false
	}
	first := seen[spelling.Amount]
	return sniff.Fault{At: first.First, Problem: quote.List(first.Text) + " has a sign that the column did not have before", Mend: signsOff}, true
}

// oneError is located at the first fault. It gives a mend only where the next fault has another.
func (c *contents) oneError(faults []columnFault) error {
	const mostDescribed = 10
	described := faults[:min(len(faults), mostDescribed)]
	var all *dataset.Error
	for at, f := range described {
		one := &dataset.Error{Line: f.At.Line, Row: c.First + f.At.Row, Column: f.column + 1, ColumnName: c.Names[f.column], Problem: f.Problem}
		if at == len(described)-1 || described[at+1].Mend != f.Mend {
			one.Problem += ": " + f.Mend
		}
		if all == nil {
			all = one
		} else {
			all.Problem += "; " + one.Error()
		}
	}
	var others []string
	for _, f := range faults[len(described):] {
		others = append(others, c.Names[f.column])
	}
	if others != nil {
		all.Problem += "; also at fault: " + quote.List(others...)
	}
	all.File = c.in.Name
	return all
}

// notUnicode is the error of a cell in another encoding, in a row of this part.
func (c *contents) notUnicode(row, column int) error {
	err := c.in.NotUnicode(0, column, []byte(c.Texts[column][row]))
	if fault, ok := errors.AsType[*dataset.Error](err); ok {
		fault.Row = c.First + row
	}
	return err
}
