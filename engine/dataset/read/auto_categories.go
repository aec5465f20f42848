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

const (
	// A column with more values than this has its rare ones pooled.
	mostUnpooled = 100
	// A column that is mostly numbers, and has more values than this, is a measurement.
	mostNumbered = 20
	// A value is rare in fewer rows than leastCommon, or than one in rowsPerCommon.
	leastCommon, rowsPerCommon = 10, 500
)

// isCommon judges a value by how many of a column's cells have it.
func isCommon(count, cells int) bool { return count >= leastCommon && count*rowsPerCommon >= cells }

// suspectCategories has the cells kept of each feature that may hold text.
func (r *roles) suspectCategories(top *sniff.FirstRows, known columnSet) {
	r.found = columnSet{}
	for _, j := range r.features {
		if !r.categorical[j] && (known[j] || top != nil && top.MayHoldText(j)) {
			r.found[j] = true
			r.categorical[j] = true
		}
	}
}

// lateTextError is about columns that hold text, whose cells were not kept.
type lateTextError struct {
	cause   *dataset.Error
	columns []int
}

func (e *lateTextError) Error() string { return e.cause.Error() }
func (e *lateTextError) Unwrap() error { return e.cause }

// judgeCategories settles, by the first part, which of the suspects are categorical.
func (c *contents) judgeCategories() error {
	nominal := setOf(c.Nominal...)
	var late []int
	for k, j := range c.features {
		isText := nominal[j] || c.Tallies[k].HoldsText()
		switch {
		case isText && !c.categorical[j]:
			late = append(late, j)
		case c.found[j] && (!isText || !c.namesCategories(k, nominal[j])):
			delete(c.found, j)
			delete(c.categorical, j)
		}
	}
	if late == nil {
		return nil
	}
	return &lateTextError{columns: late, cause: c.in.Errorf(0, "the words in %s begin too far down for a stream, which can be read only once: give a file, or list each such column in "+
		option.Categorical+" or "+option.Ignore, quote.List(c.NamesOf(late)...))}
}

// namesCategories reports whether the values of feature k repeat, and are no dates or amounts.
func (c *contents) namesCategories(k int, declared bool) bool {
	counts := spelling.Count(c.Texts[c.features[k]])
	maps.DeleteFunc(counts, func(text string, _ int) bool { return spelling.IsMissing(text) || c.markers.Has(text) })
	cells := 0
	for _, count := range counts {
		cells += count
	}
	// Measurements with a word such as "<LOD" in their gaps must not all be pooled.
	numbers, _ := c.Tallies[k].Split()
	isMeasured := !declared && 2*(numbers+c.Tallies[k][spelling.Amount].Count) > cells && len(counts) > mostNumbered
	return !isMeasured && repeats(counts, cells) && !areDates(counts, cells)
}

// repeats holds for a few values that come twice on average. Of many values, the
// common ones must fill a fifth of the cells.
func repeats(counts map[string]int, cells int) bool {
	if len(counts) <= mostUnpooled {
		return len(counts) < cells && 2*len(counts) <= cells+1
	}
	common := 0
	for _, count := range counts {
		if isCommon(count, cells) {
			common += count
		}
	}
	return 5*common >= cells
}

func areDates(counts map[string]int, cells int) bool {
	dates := 0
	for text, count := range counts {
		if spelling.IsDate(text) {
			dates += count
		}
	}
	return 2*dates > cells
}

func (c *contents) noticeCategories() {
	found := slices.DeleteFunc(slices.Clone(c.features), func(j int) bool { return !c.found[j] })
	if len(found) > 0 {
		c.in.Noticef("taken as categories: %s; "+option.Categorical+" none leaves them out", quote.List(c.NamesOf(found)...))
	}
}
