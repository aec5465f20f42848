package figure

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// explainOnMap returns no picture for a row that lacks a value.
func explainOnMap(ctx context.Context, model *stm.Model, row *dataset.Dataset) (*Picture, error) {
	all, err := model.ExplainAll(ctx, row, nil)
	if err != nil {
		return nil, err
	}
	var e stm.Explanation
	for _, only := range all {
		e = only
	}
	s, err := newSurvey(ctx, model, nil, nil)
	if err != nil || e.Skipped {
		return nil, err
	}
	evidence := sharesChart(e.Columns)
	if model.Schema().ImageShape != nil {
		evidence = s.comparedImages(row.Row(nil, 0), e)
	} else if e.Rival != nil {
		evidence = stack(20, rivalChart(e), evidence)
	}
	title := fmt.Sprintf("Why %s goes to %s", rowName(row), s.unitName(e.Unit))
	caption := fmt.Sprintf("At a distance of %s, it lies farther out than %s of rows like the training rows.", number(e.Distance), percent(e.Percentile/100))
	if e.Rival != nil {
		own, next := groupNames(e)
		caption += fmt.Sprintf(" It is in %s and not %s, whose nearest prototype is %s away.", own, next, number(e.Rival.Distance))
	}
	if e.Label != "" {
		caption = "The map's answer is " + e.Label + "." + ownLabel(row) + " " + caption
	}
	return newPicture(title, caption, stack(20, evidence, s.locator(e))), nil
}

func (s *survey) unitName(unit int) string {
	if !s.board.onGrid() {
		return fmt.Sprintf("unit %d", unit)
	}
	return fmt.Sprintf("unit %d at %v", unit, s.units[unit].Point)
}

// locator is a small map with the winner and the runner-up marked.
func (s *survey) locator(e stm.Explanation) block {
	v, ground := s.board.fitted(240, 0), cmp.Or(s.segments(), s.labels())
	winner := func(p pen, at point) { p.anchor(at, 6, ink) }
	runnerUp := func(p pen, at point) { p.anchor(at, 4, white) }
	marked := []point{v.centre(e.Unit)}
	marks, key := []entry{{"winner", func(p pen) { winner(p, point{}) }}}, block{}
	if e.RunnerUp >= 0 {
		marked = append(marked, v.centre(e.RunnerUp))
		marks = append(marks, entry{"next nearest: " + s.unitName(e.RunnerUp), func(p pen) { runnerUp(p, point{}) }})
	}
	if ground != nil {
		key = legend(ground.Name, ground.entries(unshaded)...)
	}
	return beside(keyGap, v.numbered(func(p pen) {
		v.paint(p, func(unit int) (color.RGBA, float64) { return ground.colour(unit), 1 })
		v.separate(p)
		v.borders(p, ground)
		v.nameRegions(p, ground, marked...)
		if e.RunnerUp >= 0 {
			runnerUp(p, v.centre(e.RunnerUp))
		}
		winner(p, v.centre(e.Unit))
	}), stack(16, legend("", marks...), key))
}

func (s *survey) comparedImages(row []float64, e stm.Explanation) block {
	const side = 128
	images, gaps := newImaging(s.model.Schema(), append(s.prototypes, row)...), make([]float64, len(row))
	for j, value := range row {
		gaps[j] = images.low + math.Abs(value-s.prototypes[e.Unit][j])
	}
	tiles := []block{images.tile(row, side, "the row"), images.tile(s.prototypes[e.Unit], side, "the winner's prototype"), images.tile(gaps, side, "where they differ")}
	if e.RunnerUp >= 0 {
		tiles = append(tiles, images.tile(s.prototypes[e.RunnerUp], side, "the next nearest"))
	}
	return tiled(12, len(tiles), tiles)
}
