package figure

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/internal/option"
)

// mostResiduals is about the most rows that are drawn.
const mostResiduals = 3000

// residuals has an item in each list for every row with a target.
type residuals struct {
	predicted, targets, misses []float64
	covered                    []bool
	sums                       scoring.Regression
}

func (r scoredRows) residuals() *residuals {
	all := new(residuals)
	for i, target := range r.data.TargetValues() {
		p := r.predictions[i]
		if p.Skipped || math.IsNaN(target) {
			continue
		}
		all.predicted = append(all.predicted, p.Value)
		all.targets = append(all.targets, target)
		all.misses = append(all.misses, target-p.Value)
		all.covered = append(all.covered, p.Low <= target && target <= p.High)
		all.sums.Add(target, p.Value)
	}
	return all
}

func (r scoredRows) residualsPicture() (*Picture, error) {
	const side = 360
	all := r.residuals()
	if all.sums.Rows() == 0 {
		return nil, errors.New("the rows have no targets to compare with: name their column with " + option.Target)
	}
	name := r.model.Schema().TargetColumn
	values := spanOf(all.predicted, all.targets).widened(0.04)
	across := axis{"Predicted " + name, values, side, 0}
	fit := chart{across, axis{"True " + name, values, side, 0}}
	misses := chart{across, axis{"True minus predicted", spanOf(all.misses).withZero().widened(0.04), side, 0}}
	level := polygon{misses.toPage(values.low, 0), misses.toPage(values.high, 0)}
	key := legend("The true value is", swatch("in its interval", categoryColour(0)), swatch("outside it", categoryColour(2)))
	body := beside(keyGap, all.scatter(fit, all.targets, fit.diagonal()), all.scatter(misses, all.misses, level), key)
	return newPicture("Residuals of the SMNN", all.caption(r.named(all.sums.Rows())), body), nil
}

func (r *residuals) caption(rowsName string) string {
	covered := 0
	for _, isCovered := range r.covered {
		if isCovered {
			covered++
		}
	}
	caption := fmt.Sprintf("For %s: RMSE %s, MAE %s", rowsName, number(r.sums.RMSE()), number(r.sums.MAE()))
	if r2 := r.sums.R2(); r2 != nil {
		caption += ", R² " + number(*r2)
	}
	caption += fmt.Sprintf(". The intervals hold %s of them.", percent(float64(covered)/float64(len(r.covered))))
	if r.stride() > 1 {
		caption += fmt.Sprintf(" One row in %s is drawn, and those with the largest errors either way.", count(r.stride()))
	}
	return caption
}

func (r *residuals) stride() int { return (len(r.misses) + mostResiduals - 1) / mostResiduals }

// scatter draws heights against the predictions, and the line on which a right answer lies.
func (r *residuals) scatter(c chart, heights []float64, right polygon) block {
	lowest := slices.Index(r.misses, slices.Min(r.misses))
	highest := slices.Index(r.misses, slices.Max(r.misses))
	var inside, outside []polygon
	for i, height := range heights {
		if i%r.stride() != 0 && i != lowest && i != highest {
			continue
		}
		dot := circle(c.toPage(r.predicted[i], height), 1.8)
		if r.covered[i] {
			inside = append(inside, dot)
		} else {
			outside = append(outside, dot)
		}
	}
	return c.block(func(p pen) {
		// Dots are filled one by one, since those of one path cancel where they overlap.
		for _, dot := range inside {
			p.fill(categoryColour(0), dot)
		}
		for _, dot := range outside {
			p.fill(categoryColour(2), dot)
		}
		p.stroke(slate, 1, right)
	})
}
