package figure

import (
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/smnn"
)

// mostImportant is the most columns that an importance picture shows.
const mostImportant = 30

func importancePicture(ctx context.Context, model *smnn.Model, options Options) (*Picture, error) {
	importance, err := model.Importance(ctx, options.Data, smnn.ReasonOptions{Backend: options.Backend})
	if err != nil {
		return nil, err
	}
	source := "the support"
	if options.Data != nil {
		source = sourceName(options.Data)
	}
	answer := "the probability of the predicted class, in percentage points"
	unit := 100.0
	if model.Regresses() {
		answer = "the predicted " + targetName(model)
		unit = 1
	}
	caption := fmt.Sprintf("How far each column moves %s: the mean size of its reasons over %s of %s.", answer, counted(importance.Rows, "row"), source)
	shown := importance.Columns[:min(len(importance.Columns), mostImportant)]
	if len(shown) < len(importance.Columns) {
		caption += fmt.Sprintf(" These are the largest %d of %s columns.", len(shown), count(len(importance.Columns)))
	}
	const longest, gap = 340, 3
	var names, bars []block
	for _, column := range shown {
		length := 0.0
		if column.Effect > 0 {
			length = longest * column.Effect / shown[0].Effect
		}
		bar := block{length, plainText.lineHeight(), func(p pen) { p.fill(categoryColour(0), rectangle(0, 2, length, 11)) }}
		names = append(names, line(column.Name+" ", plainText, keyWidth))
		bars = append(bars, beside(5, bar, line(number(unit*column.Effect), noteText, keyWidth)))
	}
	return newPicture("Importance of the columns to the SMNN", caption, beside(10, stack(gap, names...), stack(gap, bars...))), nil
}
