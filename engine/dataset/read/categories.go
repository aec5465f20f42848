package read

import (
	"maps"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/format"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// categoryEncoder numbers the categories of a pass's parts.
type categoryEncoder struct {
	// spellings has a vocabulary for each categorical feature.
	spellings map[int]*spelling.Vocabulary
	// remembers is false where a model's rows come in parts: the categories that
	// it has not seen could otherwise grow without limit.
	remembers bool
}

// encode gives each categorical column its categories, and replaces its values
// with their indices. Those of a model, or of the earlier parts, keep their
// indices, and new ones come after them.
func (e categoryEncoder) encode(c *contents, columns []dataset.Column, earlier *dataset.Schema) error {
	in := c.in
	for k, j := range c.features {
		if !c.categorical[j] {
			continue
		}
		column := &columns[k]
		cells := c.Texts[j]
		if earlier != nil && e.remembers {
			column.Categories = earlier.Columns[k].Categories
		}
		if e.spellings[k] == nil || !e.remembers {
			e.spellings[k] = spelling.NewVocabulary()
		}
		known := spelling.NewIndex(column.Categories)
		fresh := map[string]bool{}
		cells = e.spellings[k].Unify(cells, func(spellings []string) {
			in.NoticeOnce(column.Name+"="+spelling.Key(spellings[0]), "column %s: %s are taken as one category", quote.List(column.Name), quote.List(spellings...))
		})
		for _, cell := range cells {
			if _, ok := known.Find(cell); !ok && !spelling.IsMissing(cell) {
				fresh[cell] = true
			}
		}
		added := spelling.Sorted(maps.Keys(fresh))
		if count := len(column.Categories) + len(added); c.options.Like == nil && count > input.MaxCategories {
			return in.Errorf(0, "column %s has %d categories and the limit is %d: group them, or leave the column out", quote.List(column.Name), count, input.MaxCategories)
		}
		if c.options.Like != nil && added != nil {
			in.NoticeOnce("unseen "+column.Name, "warning: column %s has %s, which the model has not seen: such a value counts as none of its categories", quote.List(column.Name), quote.List(added...))
		}
		column.Categories = slices.Concat(column.Categories, added)
		if column.Categories == nil {
			return in.Errorf(0, "column %s is empty in the first %d rows, so it has no categories: leave it out", quote.List(column.Name), c.Rows)
		}
		index, values := spelling.NewIndex(column.Categories), c.Values.Widen()
		for i, cell := range cells {
			values[i*len(c.Tallies)+k] = math.NaN()
			if at, ok := index.Find(cell); ok && !spelling.IsMissing(cell) {
				values[i*len(c.Tallies)+k] = float64(at)
			}
		}
		c.Values = format.Float64s(values)
	}
	return nil
}
