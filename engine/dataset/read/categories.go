package read

import (
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/format"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// categoryEncoder numbers the categories of a pass's parts.
type categoryEncoder struct {
	// columns has an entry for each categorical feature.
	columns map[int]*categoryColumn
	// remembers is false where a model's rows come in parts: the categories that
	// it has not seen could otherwise grow without limit.
	remembers bool
}

// categoryColumn is what the parts so far have shown of a categorical feature.
type categoryColumn struct {
	gaps gapFinder
	// spellings keeps letter cases apart, since only all the rows show whether they matter.
	spellings *spelling.Vocabulary
	// admitted is nil for a column that is never pooled.
	admitted admission
}

// newCategoryColumn takes what was surveyed of a column that no option named, or else nil.
func newCategoryColumn(surveyed *surveyedColumn) *categoryColumn {
	cc := &categoryColumn{spellings: spelling.NewCasedVocabulary()}
	if surveyed != nil {
		cc.admitted = surveyed.admitted
		// NA is judged beside all the column's values, even if it comes before them.
		cc.gaps.values = slices.DeleteFunc(slices.Collect(maps.Keys(surveyed.counts)), func(text string) bool { return spelling.IsMissingNumber([]byte(text)) })
	}
	return cc
}

// encode gives each categorical column its categories, and replaces its values
// with their indices. Those of a model, or of the earlier parts, keep their
// indices, and new ones come after them.
func (e categoryEncoder) encode(c *contents, columns []dataset.Column, earlier *dataset.Schema) error {
	for k, j := range c.features {
		if !c.categorical[j] {
			continue
		}
		column := &columns[k]
		if e.columns[k] == nil || !e.remembers {
			e.columns[k] = newCategoryColumn(c.survey.ofFound(c, j))
		}
		cells, err := e.columns[k].tidy(c, k)
		if err != nil {
			return err
		}
		if earlier != nil && e.remembers {
			column.Categories = earlier.Columns[k].Categories
		}
		if err := c.extend(column, cells); err != nil {
			return err
		}
		if column.Categories == nil {
			if err := e.columns[k].borrowCategory(c, column); err != nil {
				return err
			}
		}
		c.number(k, *column, cells)
	}
	return nil
}

// tidy returns the cells of feature k with the gaps empty, and one spelling for each category and letter case.
func (cc *categoryColumn) tidy(c *contents, k int) ([]string, error) {
	j := c.features[k]
	name := quote.List(c.Names[j])
	cells := slices.Clone(c.Texts[j])
	if at := slices.IndexFunc(cells, func(cell string) bool { return !utf8.ValidString(cell) }); at >= 0 {
		return nil, c.notUnicode(at, j)
	}
	rules := textRules{column: "column " + name, isMarker: c.markers.Has, hasNulls: c.HasNulls}
	if like := c.options.Like; like != nil {
		rules.known = like.Columns[k].Categories
	}
	cc.gaps.blank(c.in, cells, rules)
	for i, cell := range cells {
		cells[i] = cc.admitted.of(cell)
	}
	return cc.spellings.Unify(cells, func([]string) {}), nil
}

// extend adds the categories that are new among the cells.
func (c *contents) extend(column *dataset.Column, cells []string) error {
	inTraining := c.options.Like == nil
	name := quote.List(column.Name)
	known := spelling.NewIndex(column.Categories)
	var added []string
	for _, cell := range spelling.Sorted(maps.Keys(spelling.Count(cells))) {
		at, found := known.Find(cell)
		if found && inTraining {
			found = column.Categories[at] == cell
		}
		if !found && cell != "" && !column.Pooled {
			added = append(added, cell)
		}
	}
	if count := len(column.Categories) + len(added); inTraining && count > input.MaxCategories {
		return c.in.Errorf(0, "column %s has %d categories and the limit is %d: leave it out, or let "+option.Categorical+" auto pool the rare ones", name, count, input.MaxCategories)
	}
	if !inTraining && added != nil {
		c.in.NoticeOnce("unseen "+name, "warning: column %s has %s, which the model has not seen: such a value counts as none of its categories", name, quote.List(added...))
	}
	column.Categories = slices.Concat(column.Categories, added)
	return nil
}

// borrowCategory gives a column that has been empty so far one that later rows are known to have.
func (cc *categoryColumn) borrowCategory(c *contents, column *dataset.Column) error {
	later := slices.DeleteFunc(slices.Clone(cc.gaps.values), c.markers.Has)
	if len(later) == 0 {
		return c.in.Errorf(0, "column %s is empty in the first %d rows, so it has no categories: leave it out", quote.List(column.Name), c.Rows)
	}
	column.Categories = []string{slices.Min(later)}
	return nil
}

// number makes the values of feature k its cells' indices, and its tally that of their gaps.
func (c *contents) number(k int, column dataset.Column, cells []string) {
	index, values := spelling.NewIndex(column.Categories), c.Values.Widen()
	firstMark := c.Tallies[k][spelling.Missing].First
	var gaps sniff.Tally
	for i, cell := range cells {
		value := &values[i*len(c.Tallies)+k]
		if cell == "" {
			*value = math.NaN()
			at := sniff.Position{Row: i}
			if i == firstMark.Row {
				at = firstMark
			}
			gaps.Note(spelling.Missing, at, []byte(c.Texts[c.features[k]][i]))
			continue
		}
		at, found := index.Find(cell)
		if !found {
			// Only a column with a pool can lack a cell's category.
			at = len(column.Categories) - 1
		}
		*value = float64(at)
	}
	c.Values = format.Float64s(values)
	c.Tallies[k] = gaps
}

// settle gives a column its categories once all its rows are counted. It keeps doubtful
// cases apart without asking, since two categories for one cost a model little.
func (cc *categoryColumn) settle(column *dataset.Column, notices *input.Notices) {
	counts := cc.spellings.Counts()
	whole := spelling.NewVocabulary()
	if spelling.JudgeCases(counts).Doubtful != nil {
		whole = spelling.NewCasedVocabulary()
	}
	whole.Add(counts, func(spellings []string) {
		notices.Noticef("column %s: %s are taken as one category", quote.List(column.Name), quote.List(spellings...))
	})
	column.Categories = slices.Compact(commonest(whole, column.Categories))
	if cc.admitted != nil && len(column.Categories) > mostUnpooled {
		poolRare(column, whole, notices)
	}
}

// poolRare keeps the commonest categories that come more than once. Each takes a
// value in every row, so a large table keeps fewer of the rare ones.
func poolRare(column *dataset.Column, whole *spelling.Vocabulary, notices *input.Notices) {
	const leastKept, mostKept, affordableValues, cellsPerRare = 30, 300, 1 << 22, 200
	counts := map[string]int{}
	cells := 0
	for _, category := range column.Categories {
		counts[category] = whole.CountOf(category)
		cells += counts[category]
	}
	kept := slices.DeleteFunc(slices.Clone(column.Categories), func(category string) bool { return category == dataset.OtherCategory || counts[category] < 2 })
	slices.SortStableFunc(kept, func(a, b string) int { return counts[b] - counts[a] })
	count := min(len(kept), mostKept, max(leastKept, affordableValues/cells))
	for count < len(kept) && counts[kept[count]]*cellsPerRare >= cells {
		count++
	}
	kept = kept[:count]
	if len(kept) == len(column.Categories) {
		return
	}
	notices.Noticef("column %s keeps its %d commonest values, and the others are pooled as %s; to keep them all, list it in "+option.Categorical,
		quote.List(column.Name), len(kept), quote.List(dataset.OtherCategory))
	slices.SortFunc(kept, spelling.Compare)
	kept = append(kept, dataset.OtherCategory)
	column.Categories = kept
	column.Pooled = true
}
