package read

import (
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// categoryTest returns a test for a model's categories and classes, or nil if there
// is no model. They show that a first line of only words is a row, even if it is the only one.
func categoryTest(like *dataset.Schema) func(cell string) bool {
	if like == nil {
		return nil
	}
	known := sync.OnceValue(func() spelling.Index {
		texts := slices.Clone(like.Classes)
		for _, column := range like.Columns {
			texts = append(texts, column.Categories...)
		}
		return spelling.NewIndex(texts)
	})
	return func(cell string) bool {
		_, found := known().Find(cell)
		return found && cell != ""
	}
}
