package read

import (
	"maps"
	"regexp"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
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
	// nominal says that the format declares the column to hold categories.
	nominal bool
	// mustStayEmpty makes later text an error, since it comes too late to be taken as categories.
	mustStayEmpty bool
}

func (column *leftOutColumn) isUnusable() bool {
	return column.seen.IsEmpty(column.rows) || !column.categorical && !column.mustStayEmpty && (column.nominal || column.seen.HoldsText())
}

// takeOff drops the columns from a part, and adds its cells to their tallies.
func (l leftOut) takeOff(c *contents) {
	if len(l) == 0 {
		return
	}
	var held, features []int
	var tallies []sniff.Tally
	for k, j := range c.numeric() {
		isFeature := k < len(c.features)
		if column := l[c.Names[j]]; isFeature && column != nil {
			column.seen.Merge(&c.Tallies[k], column.rows)
			column.rows += c.Rows
			continue
		}
		if isFeature {
			features = append(features, j)
		}
		held = append(held, k)
		tallies = append(tallies, c.Tallies[k])
	}
	c.Values = c.Values.Pick(len(c.Tallies), held)
	c.features = features
	c.Tallies = tallies
}

// find notes the features that hold text or nothing, and says that they are left out.
func (l leftOut) find(c *contents) error {
	var text, empty []string
	nominal := setOf(c.Nominal...)
	for k, j := range c.features {
		column := leftOutColumn{seen: c.Tallies[k], rows: c.Rows, categorical: c.categorical[j], nominal: nominal[j]}
		if surveyed := c.survey[c.Names[j]]; surveyed != nil {
			column.seen = surveyed.seen
			column.rows = surveyed.rows
		}
		switch {
		case !column.isUnusable():
			continue
		case column.seen.IsEmpty(column.rows):
			empty = append(empty, c.Names[j])
		default:
			text = append(text, c.Names[j])
			noticeNearlyNumbers(c.in, c.Names[j], &column.seen)
		}
		l[c.Names[j]] = &leftOutColumn{categorical: column.categorical, nominal: column.nominal}
		// A stream's survey ends with its first part, and text further down could have been categories.
		l[c.Names[j]].mustStayEmpty = c.survey != nil && column.seen.IsEmpty(column.rows)
	}
	reason, mend := "text or dates", option.Categorical+" auto trains on those whose values repeat"
	if c.options.findsCategories() {
		reason, mend = "names, dates or free text", "to train on such a column, list it in "+option.Categorical
	}
	if len(text)+len(empty) == len(c.features) {
		return c.in.Errorf(0, "there is no column of numbers among %s: check "+option.Separator+"; if they hold text, %s", quote.List(c.Names...), mend)
	}
	if text != nil {
		c.in.Noticef("left out for holding %s: %s; %s", reason, quote.List(text...), mend)
	}
	if empty != nil {
		c.in.Noticef("left out for being empty: %s", quote.List(empty...))
	}
	return nil
}

// accountantsNegative matches (1.5) and 1.5-. They are not read as numbers, since they may also be a standard error and an open range.
var accountantsNegative = regexp.MustCompile(`^(\([\d.,]+\)|[\d.,]+-)$`)

// noticeNearlyNumbers says how to keep a column that is text although most of its cells are numbers or amounts.
func noticeNearlyNumbers(in *input.File, name string, seen *sniff.Tally) {
	words, amounts := seen[spelling.Word], seen[spelling.Amount]
	plain := seen[spelling.Number].Count
	switch {
	case words.Count >= plain+amounts.Count:
	case amounts.Mixed || amounts.Count > 0 && plain > 0:
		in.Noticef("column %s is text, since its numbers do not all have the sign of %s: to train on it, take the signs off, with every number in one unit", quote.List(name), quote.List(amounts.Text))
	case accountantsNegative.MatchString(words.Text):
		in.Noticef("column %s is text, since %d of its cells are like %s: if those are negative numbers, write them with a minus sign in front", quote.List(name), words.Count, quote.List(words.Text))
	case words.Count > 0:
		in.Noticef("column %s is text, since %d of its cells are words such as %s: if those mark gaps, list them in "+option.MissingValues, quote.List(name), words.Count, quote.List(words.Text))
	}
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
