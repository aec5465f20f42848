package figure

import (
	"cmp"
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// Explanation draws why row i of some data got its answer. For an SMNN that is
// each vertex's contribution to each class, or to the number; for a map, the row
// beside its winner's prototype.
func Explanation(ctx context.Context, model Model, data *dataset.Dataset, i int) (*Picture, error) {
	row, err := data.Subset([]int{i})
	if err != nil {
		return nil, err
	}
	if row, err = row.Match(model.Schema()); err != nil {
		return nil, err
	}
	var picture *Picture
	switch model := unwrapped(model).(type) {
	case *stm.Model:
		picture, err = explainOnMap(ctx, model, row)
	case *smnn.Model:
		picture, err = explainByVertices(ctx, model, row)
	default:
		err = errUnknownModel(model)
	}
	if picture == nil && err == nil {
		err = row.Errorf(0, "the row lacks a value, so it has no answer to explain: fill it in")
	}
	return picture, err
}

// rowName names the only row of some data.
func rowName(row *dataset.Dataset) string {
	if row.IDs() == nil {
		return fmt.Sprintf("row %d", row.Position(0))
	}
	return fmt.Sprintf("row %d (%s)", row.Position(0), row.IDs()[0])
}

func ownLabel(row *dataset.Dataset) string {
	if row.Class(0) < 0 {
		return ""
	}
	return " The row is labelled " + row.Label(0) + "."
}

// valueTexts shows some values of one column.
func valueTexts(column dataset.Column, values ...float64) (texts []string) {
	if column.Categories == nil {
		return apart(values...)
	}
	for _, value := range values {
		texts = append(texts, cmp.Or(column.Category(value), "other"))
	}
	return texts
}
