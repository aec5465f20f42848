package figure

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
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
	// hasIntervals is false for a map, whose rows all count as covered.
	hasIntervals bool
}

// add passes over a row that has no target.
func (r *residuals) add(target, predicted float64, covered bool) {
	if math.IsNaN(target) {
		return
	}
	r.predicted = append(r.predicted, predicted)
	r.targets = append(r.targets, target)
	r.misses = append(r.misses, target-predicted)
	r.covered = append(r.covered, covered)
	r.sums.Add(target, predicted)
}

func (r scoredRows) residualsPicture() (*Picture, error) {
	all := &residuals{hasIntervals: true}
	for i, target := range r.data.TargetValues() {
		if p := r.predictions[i]; !p.Skipped {
			all.add(target, p.Value, p.Low <= target && target <= p.High)
		}
	}
	return all.picture("SMNN", targetName(r.model), r.data)
}

func (s *survey) residualsPicture() (*Picture, error) {
	all := new(residuals)
	for i, target := range s.data.TargetValues() {
		if p := s.predictions[i]; !p.Skipped {
			all.add(target, p.Value, true)
		}
	}
	return all.picture(mapName(s.model), targetName(s.model), s.data)
}

func (r *residuals) picture(modelName, target string, data *dataset.Dataset) (*Picture, error) {
	const side = 360
	if r.sums.Rows() == 0 {
		return nil, errors.New("the rows have no targets to compare with: name their column with " + option.Target)
	}
	values := spanOf(r.predicted, r.targets).widened(0.04)
	across := axis{"Predicted " + target, values, side, 0}
	fit := chart{across, axis{"True " + target, values, side, 0}}
	misses := chart{across, axis{"True minus predicted", spanOf(r.misses).withZero().widened(0.04), side, 0}}
	level := polygon{misses.toPage(values.low, 0), misses.toPage(values.high, 0)}
	var key block
	if r.hasIntervals {
		key = legend("The true value is", swatch("in its interval", categoryColour(0)), swatch("outside it", categoryColour(2)))
	}
	body := beside(keyGap, r.scatter(fit, r.targets, fit.diagonal()), r.scatter(misses, r.misses, level), key)
	return newPicture("Residuals of the "+modelName, r.caption(counted(r.sums.Rows(), "row")+" of "+sourceName(data)), body), nil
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
	caption += "."
	if r.hasIntervals {
		caption += fmt.Sprintf(" The intervals hold %s of them.", percent(float64(covered)/float64(len(r.covered))))
	}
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
