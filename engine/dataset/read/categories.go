package read

import (
	"maps"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// encodeCategories gives each categorical column its categories, and puts their
// indices in place of its values. A model's categories keep their indices, and
// those it has not seen come after them.
func (in *input) encodeCategories(c *contents, columns []dataset.Column) error {
	for k, j := range c.features {
		if !c.categorical[j] {
			continue
		}
		p := in.pass
		column := &columns[k]
		cells := c.texts[j]
		if p.schema != nil && p.keepsCategories() {
			column.Categories = p.schema.Columns[k].Categories
		}
		if p.categories[k] == nil || !p.keepsCategories() {
			p.categories[k] = spelling.NewVocabulary()
		}
		known := spelling.NewIndex(column.Categories)
		fresh := map[string]bool{}
		cells = p.categories[k].Unify(cells, func(spellings []string) {
			if p.isFirst(column.Name + "=" + spelling.Key(spellings[0])) {
				in.noticef("column %s: %s are taken as one category", quote.List(column.Name), quote.List(spellings...))
			}
		})
		for _, cell := range cells {
			if _, ok := known.Find(cell); !ok && !spelling.IsMissing(cell) {
				fresh[cell] = true
			}
		}
		added := spelling.Sorted(maps.Keys(fresh))
		if count := len(column.Categories) + len(added); in.options.Like == nil && count > maxCategories {
			return in.errorf(0, "column %s has %d categories and the limit is %d: group them, or leave the column out", quote.List(column.Name), count, maxCategories)
		}
		if in.options.Like != nil && added != nil && p.isFirst("unseen "+column.Name) {
			in.noticef("warning: column %s has %s, which the model has not seen: such a value counts as none of its categories", quote.List(column.Name), quote.List(added...))
		}
		column.Categories = slices.Concat(column.Categories, added)
		if column.Categories == nil {
			return in.errorf(0, "column %s is empty in the first %d rows, so it has no categories: leave it out", quote.List(column.Name), c.rows)
		}
		index, values := spelling.NewIndex(column.Categories), c.values.widen()
		for i, cell := range cells {
			values[i*len(c.tallies)+k] = math.NaN()
			if at, ok := index.Find(cell); ok && !spelling.IsMissing(cell) {
				values[i*len(c.tallies)+k] = float64(at)
			}
		}
		c.values = values
	}
	return nil
}
