package figure

import (
	"cmp"
	"fmt"
	"image/color"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// targetName is what a model that regresses predicts.
func targetName(model Model) string { return cmp.Or(model.Schema().TargetColumn, "target") }

// explainNumber draws the vertices' contributions beside the prediction that they add up to.
func explainNumber(model *smnn.Model, row *dataset.Dataset, e smnn.Explanation) *Picture {
	target := targetName(model)
	texts := apart(e.Value, e.Low, e.High)
	caption := fmt.Sprintf("It is likely to lie from %s to %s. Each vertex of the support adds its share of the row, times its weight, and the total is the prediction.",
		texts[1], texts[2])
	if own := trueAnswer(row, 0); own != "" {
		caption += " The row's own is " + own + "."
	}
	groups := barGroups(e, model, row.Row(nil, 0))
	body := contributions("Contribution to "+target, groups, []int{0}, []color.RGBA{categoryColour(0)}, groupImages(model, groups))
	return newPicture(fmt.Sprintf("Why the predicted %s for %s is %s", target, rowName(row), texts[0]), caption+caveats(e), body)
}
