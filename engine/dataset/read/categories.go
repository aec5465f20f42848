package read

import (
	"maps"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/quote"
	"github.com/topolearn/topolearn/internal/spelling"
)

// encodeCategories gives each categorical column its categories, and puts their
// indices in place of its values. A model's categories keep their indices, and
// those it has not seen come after them.
func (in *input) encodeCategories(c *contents, columns []dataset.Column) error {
	for k, j := range c.features {
		if !c.categorical[j] {
			continue
		}
		column, cells := &columns[k], c.texts[j]
		known := spelling.NewIndex(column.Categories)
		fresh := map[string]bool{}
		cells = spelling.Unify(cells, func(spellings []string) {
			in.noticef("column %s: %s are taken as one category", quote.List(column.Name), quote.List(spellings...))
		})
		for _, cell := range cells {
			if _, ok := known.Find(cell); !ok && !isMissing(cell) {
				fresh[cell] = true
			}
		}
		added := slices.Sorted(maps.Keys(fresh))
		if in.options.Like == nil && len(added) > maxCategories {
			return in.errorf(0, "column %s has %d categories and the limit is %d: group them, or leave the column out", quote.List(column.Name), len(added), maxCategories)
		}
		if in.options.Like != nil && added != nil {
			in.noticef("warning: column %s has %s, which the model has not seen: such a value counts as none of its categories", quote.List(column.Name), quote.List(added...))
		}
		column.Categories = slices.Concat(column.Categories, added)
		index, values := spelling.NewIndex(column.Categories), c.values.widen()
		for i, cell := range cells {
			values[i*len(c.tallies)+k] = math.NaN()
			if at, ok := index.Find(cell); ok && !isMissing(cell) {
				values[i*len(c.tallies)+k] = float64(at)
			}
		}
		c.values = values
	}
	return nil
}
