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
)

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

// judgeCategories settles, by the survey, which of the suspects are categorical.
func (c *contents) judgeCategories() {
	nominal := setOf(c.Nominal...)
	for j := range c.found {
		column := c.survey[c.Names[j]]
		isText := nominal[j] || column.seen.HoldsText()
		if !isText || !column.namesCategories(c.markers, nominal[j]) {
			delete(c.found, j)
			delete(c.categorical, j)
		}
	}
}

// namesCategories reports whether a column's values repeat, and are no dates or measurements.
func (column *surveyedColumn) namesCategories(markers spelling.Markers, declared bool) bool {
	counts := maps.Clone(column.counts)
	maps.DeleteFunc(counts, func(text string, _ int) bool { return spelling.IsMissing(text) || markers.Has(text) })
	cells := 0
	for _, count := range counts {
		cells += count
	}
	// Measurements with a word such as "<LOD" in their gaps must not all be pooled.
	numbers := column.seen[spelling.Number].Count + column.seen[spelling.Amount].Count + column.seen[spelling.OtherMark].Count
	isMeasured := !declared && 2*numbers > cells && len(counts) > mostNumbered
	return !isMeasured && repeats(counts, cells) && !areDates(counts, cells)
}

// repeats reports whether a column's values come often enough to be categories. Up to 100 values
// must each come about twice on average. More values, which may be people's names, must come five
// times on average, unless a fifth of the cells have values that come ten times or more.
func repeats(counts map[string]int, cells int) bool {
	const manyRepeats, leastCommon, cellsPerCommon = 5, 10, 5
	if len(counts) <= mostUnpooled {
		return len(counts) < cells && 2*len(counts) <= cells+1
	}
	// The cells that were pooled as (other) are counted as if they all differed.
	distinct := len(counts) + counts[dataset.OtherCategory]
	common := 0
	for text, count := range counts {
		if count >= leastCommon && text != dataset.OtherCategory {
			common += count
		}
	}
	return manyRepeats*distinct <= cells || cellsPerCommon*common >= cells
}

func areDates(counts map[string]int, cells int) bool {
	dates := 0
	for text, count := range counts {
		if spelling.IsDate(text) {
			dates += count
		}
	}
	return 2*dates > cells-counts[dataset.OtherCategory]
}

func (c *contents) noticeCategories() {
	found := slices.DeleteFunc(slices.Clone(c.features), func(j int) bool { return !c.found[j] })
	if len(found) > 0 {
		c.in.Noticef("taken as categories: %s; "+option.Categorical+" none leaves them out", quote.List(c.NamesOf(found)...))
	}
}
