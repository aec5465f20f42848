package figure

import (
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// mostImportant is the most columns that an importance picture shows.
const mostImportant = 30

// importantColumns has effects in the units that its caption names.
type importantColumns struct {
	caption string
	columns []smnn.ColumnImportance
}

func mostImportantColumns(model *smnn.Model, importance smnn.Importance, data *dataset.Dataset, redaction *redaction) (shown importantColumns) {
	source := "the support"
	if data != nil {
		source = redaction.source(data)
	}
	answer := "the probability of the predicted class, in percentage points"
	unit := 100.0
	if model.Regresses() {
		answer = "the predicted " + targetName(model)
		unit = 1
	}
	for _, column := range importance.Columns[:min(len(importance.Columns), mostImportant)] {
		shown.columns = append(shown.columns, smnn.ColumnImportance{Name: column.Name, Effect: unit * column.Effect})
	}
	shown.caption = fmt.Sprintf("How far each column moves %s: the mean size of its reasons over %s of %s.", answer, counted(importance.Rows, "row"), source)
	if len(shown.columns) < len(importance.Columns) {
		shown.caption += fmt.Sprintf(" These are the largest %d of %s columns.", len(shown.columns), count(len(importance.Columns)))
	}
	return shown
}

func importancePicture(ctx context.Context, model *smnn.Model, options Options) (*Picture, error) {
	importance, err := model.Importance(ctx, options.Data, smnn.ReasonOptions{Backend: options.Backend})
	if err != nil {
		return nil, err
	}
	shown := mostImportantColumns(model, importance, options.Data, nil)
	const longest, gap = 340, 3
	var names, bars []block
	for _, column := range shown.columns {
		length := 0.0
		if column.Effect > 0 {
			length = longest * column.Effect / shown.columns[0].Effect
		}
		names = append(names, line(column.Name+" ", plainText, keyWidth))
		bars = append(bars, labelledBar(length, number(column.Effect)))
	}
	return newPicture("Importance of the columns to the SMNN", shown.caption, beside(10, stack(gap, names...), stack(gap, bars...))), nil
}
