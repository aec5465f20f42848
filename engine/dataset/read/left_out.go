package read

import (
	"maps"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// leftOut follows, by name, the columns that held text or nothing in the first part.
type leftOut map[string]*leftOutColumn

type leftOutColumn struct {
	seen        sniff.Tally
	rows        int
	categorical bool
}

func (column *leftOutColumn) isUnusable() bool {
	return column.seen.IsEmpty(column.rows) || !column.categorical && column.seen.HoldsText()
}

// takeOff drops the columns from a part, and adds its cells to their tallies.
func (l leftOut) takeOff(c *contents) {
	var held, features []int
	var tallies []sniff.Tally
	for k, j := range c.numeric() {
		switch column, feature := l[c.Names[j]], k < len(c.features); {
		case feature && column != nil:
			column.seen.Merge(&c.Tallies[k], column.rows)
			column.rows += c.Rows
		case feature:
			features = append(features, j)
			fallthrough
		default:
			held, tallies = append(held, k), append(tallies, c.Tallies[k])
		}
	}
	c.Values = c.Values.Pick(len(c.Tallies), held)
	c.features = features
	c.Tallies = tallies
}

// find notes the features that hold text or nothing, and says that they are left out.
func (l leftOut) find(c *contents) error {
	var text, amounts, empty []string
	for k, j := range c.features {
		column := leftOutColumn{c.Tallies[k], c.Rows, c.categorical[j]}
		switch {
		case !column.isUnusable():
			continue
		case column.seen.IsEmpty(c.Rows):
			empty = append(empty, c.Names[j])
		case sniff.IsAmount(column.seen[spelling.Word].Text):
			amounts = append(amounts, c.Names[j])
		default:
			text = append(text, c.Names[j])
		}
		l[c.Names[j]] = &leftOutColumn{categorical: column.categorical}
	}
	if amounts != nil {
		c.in.Noticef("left out for having a currency or percent sign: %s; to train on such a column, take the signs off, or save the sheet as .xlsx", quote.List(amounts...))
	}
	if len(text)+len(amounts)+len(empty) == len(c.features) {
		return c.in.Errorf(0, "there is no column of numbers among %s: check "+option.Separator+", or name columns of text with "+option.Categorical, quote.List(c.Names...))
	}
	if text != nil {
		c.in.Noticef("left out for holding text or dates: %s; "+option.Categorical+" trains on such a column", quote.List(text...))
	}
	if empty != nil {
		c.in.Noticef("left out for being empty: %s", quote.List(empty...))
	}
	return nil
}

// check makes sure that all the rows, read at once, would have left out
// what the first part did.
func (l leftOut) check(firstFile string) error {
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if !l[name].isUnusable() {
			return &dataset.Error{
				File: firstFile, Row: -1, ColumnName: name,
				Problem: "the first rows have only text or nothing here, but later ones have values: give the column to " + option.Ignore + ", or list the columns to use with " + option.Columns,
			}
		}
	}
	return nil
}
