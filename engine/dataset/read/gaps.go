package read

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/format"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/fileout"
	"github.com/topolearn/topolearn/internal/option"
)

// blankMarkedNumbers takes the numbers among Options.MissingValues for gaps.
func (c *contents) blankMarkedNumbers() {
	if !c.markers.HasNumbers() {
		return
	}
	values, width := c.Values.Widen(), len(c.Tallies)
	weight := slices.Index(c.numeric(), c.weight)
	for cell, value := range values {
		seen := &c.Tallies[cell%width]
		// A marker of 0 does not mean False, nor a weight of 0.
		if !c.markers.HasValue(value) || cell%width == weight || spelling.IsTruth(seen[spelling.Number].Text) {
			continue
		}
		values[cell] = math.NaN()
		// In a column of amounts, a marker may be written with the sign or without.
		if seen[spelling.Number].Count > 0 {
			seen[spelling.Number].Count--
		} else {
			seen[spelling.Amount].Count--
		}
		seen.Note(spelling.Missing, sniff.Position{Row: cell / width}, []byte(fileout.Number(value)))
	}
	c.Values = format.Float64s(values)
}

// gapFinder tells which texts of a column of labels or categories stand for no value.
// It judges each when it first comes, so that all the parts agree.
type gapFinder struct {
	isGap map[string]bool
	// values are the texts so far that are neither gaps nor in doubt.
	values []string
}

// textRules is what a gapFinder goes by, besides the texts.
type textRules struct {
	column string
	// known are a model's classes or categories, or nil in training.
	known []string
	// isMarker tells the user's own marks.
	isMarker func(string) bool
	// literal says that only those and an empty cell are gaps.
	literal bool
	// hasNulls says the same of the file, but a model's own texts count for more.
	hasNulls bool
	// ofLabels lets a dash or a dot among numbers be a gap. As a category it does no harm.
	ofLabels bool
}

// blank empties the gaps among some cells, in place. It returns the marks that it had not met.
func (f *gapFinder) blank(in *input.File, cells []string, rules textRules) (marks []string) {
	if f.isGap == nil {
		f.isGap = map[string]bool{"": true}
	}
	var suspects []string
	for text := range spelling.Count(cells) {
		_, judged := f.isGap[text]
		switch trimmed := strings.TrimSpace(text); {
		case judged:
		case rules.isMarker(trimmed) || spelling.IsMissingNumber([]byte(trimmed)):
			suspects = append(suspects, text)
		case len(f.values) < input.MaxCategories:
			f.isGap[text] = false
			f.values = append(f.values, trimmed)
		}
	}
	slices.Sort(suspects)
	for _, text := range suspects {
		f.isGap[text] = f.judge(in, strings.TrimSpace(text), rules)
		if f.isGap[text] && strings.TrimSpace(text) != "" {
			marks = append(marks, strings.TrimSpace(text))
		}
	}
	for i, text := range cells {
		if f.isGap[text] {
			cells[i] = ""
		}
	}
	return marks
}

func (f *gapFinder) judge(in *input.File, text string, rules textRules) (isGap bool) {
	switch {
	case rules.isMarker(text):
		return true
	case rules.literal || slices.Contains(rules.known, text):
		return false
	case rules.known != nil:
		return spelling.IsMissing(text) || rules.ofLabels && spelling.IsMissingAmong(text, rules.known)
	case rules.hasNulls:
		return false
	case text == "NA" && spelling.AreCodes(f.values):
		in.Noticef("NA is taken as a code like the others in %s; if it marks a gap, give "+option.MissingValues+" NA", rules.column)
		return false
	}
	return spelling.IsMissing(text) || rules.ofLabels && spelling.IsMissingAmong(text, f.values)
}

// gapCount adds up the gaps in the features of a pass's parts.
type gapCount struct {
	rows int
	// empty counts the rows with no value at all.
	empty  int
	names  []string
	counts []int
}

func (g *gapCount) add(c *contents) {
	if g.names == nil {
		g.names = c.NamesOf(c.features)
		g.counts = make([]int, len(c.features))
	}
	g.rows += c.Rows
	for k := range c.features {
		g.counts[k] += c.Tallies[k][spelling.Missing].Count
	}
	if slices.Contains(g.counts, 0) {
		return
	}
	for i := range c.Rows {
		k := 0
		for k < len(c.features) && math.IsNaN(c.Values.At(i*len(c.Tallies)+k)) {
			k++
		}
		if k == len(c.features) {
			g.empty++
		}
	}
}

// report names the columns with the most gaps.
func (g *gapCount) report(notices *input.Notices, rule dataset.Missing) {
	const mostNamed = 20
	columns := slices.DeleteFunc(upTo(len(g.counts)), func(k int) bool { return g.counts[k] == 0 })
	if len(columns) == 0 || rule != dataset.MissingKeep {
		return
	}
	slices.SortStableFunc(columns, func(a, b int) int { return g.counts[b] - g.counts[a] })
	var named []string
	for _, k := range columns[:min(len(columns), mostNamed)] {
		named = append(named, fmt.Sprintf("%d in %s", g.counts[k], quote.List(g.names[k])))
	}
	if len(columns) > mostNamed {
		named = append(named, fmt.Sprintf("and some in %d more columns", len(columns)-mostNamed))
	}
	notices.Noticef("missing values among %d rows: %s; the rows stay, unless you give "+option.Missing+" drop", g.rows, strings.Join(named, ", "))
	if g.empty > 0 {
		notices.Noticef("no model can use a row with no value at all, and there are %d such", g.empty)
	}
}
