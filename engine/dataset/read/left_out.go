package read

import (
	"maps"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// leftOutColumn follows a column that held text or nothing in the first part.
type leftOutColumn struct {
	tally
	rows        int
	categorical bool
}

func (c *leftOutColumn) isUnusable() bool {
	return c.isEmpty(c.rows) || !c.categorical && c.holdsText()
}

// leaveOutText drops the features that hold text or nothing, unless they were asked for.
func (in *input) leaveOutText(c *contents) error {
	p := in.pass
	if c.chosen || p.only != nil {
		return nil
	}
	if p.schema == nil {
		if err := in.findUnusable(c); err != nil {
			return err
		}
	}
	var held, features []int
	var tallies []tally
	for k, j := range c.numeric() {
		switch column, feature := p.leftOut[c.names[j]], k < len(c.features); {
		case feature && column != nil:
			column.merge(&c.tallies[k], column.rows)
			column.rows += c.rows
		case feature:
			features = append(features, j)
			fallthrough
		default:
			held, tallies = append(held, k), append(tallies, c.tallies[k])
		}
	}
	c.values = c.values.pick(len(c.tallies), held)
	c.features = features
	c.tallies = tallies
	return nil
}

func (in *input) findUnusable(c *contents) error {
	var text, amounts, empty []string
	for k, j := range c.features {
		column := leftOutColumn{c.tallies[k], c.rows, c.categorical[j]}
		switch {
		case !column.isUnusable():
			continue
		case column.isEmpty(c.rows):
			empty = append(empty, c.names[j])
		case isAmount(column.tally[spelling.Word].text):
			amounts = append(amounts, c.names[j])
		default:
			text = append(text, c.names[j])
		}
		in.pass.leftOut[c.names[j]] = &leftOutColumn{categorical: column.categorical}
	}
	if amounts != nil {
		in.noticef("left out for having a currency or percent sign: %s; to train on such a column, take the signs off, or save the sheet as .xlsx", quote.List(amounts...))
	}
	if len(text)+len(amounts)+len(empty) == len(c.features) {
		return in.errorf(0, "there is no column of numbers among %s: check "+option.Separator+", or name columns of text with "+option.Categorical, quote.List(c.names...))
	}
	if text != nil {
		in.noticef("left out for holding text or dates: %s; "+option.Categorical+" trains on such a column", quote.List(text...))
	}
	if empty != nil {
		in.noticef("left out for being empty: %s", quote.List(empty...))
	}
	return nil
}

// checkLeftOut makes sure that all the rows, read at once, would have left out
// what the first part did.
func (p *pass) checkLeftOut() error {
	for _, name := range slices.Sorted(maps.Keys(p.leftOut)) {
		if !p.leftOut[name].isUnusable() {
			return &dataset.Error{
				File: p.firstFile, Row: -1, ColumnName: name,
				Problem: "the first rows have only text or nothing here, but later ones have values: give the column to " + option.Ignore + ", or list the columns to use with " + option.Columns,
			}
		}
	}
	return nil
}
