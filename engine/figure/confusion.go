package figure

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/option"
)

// mostConfused is the most classes that a confusion picture shows.
const mostConfused = 60

func mapConfusion(ctx context.Context, model *stm.Model, options Options) (*Picture, error) {
	switch {
	case model.Classes() == nil:
		return nil, errors.New("the map was trained without labels, so it predicts no class: train it with " + option.Label)
	case options.Data == nil:
		return nil, errors.New("a map's confusion picture needs labelled rows: give the data too")
	}
	scores, err := model.Evaluate(ctx, options.Data, options.Backend)
	if err != nil {
		return nil, err
	}
	return confusionPicture(mapName(model), "rows of "+sourceName(options.Data), scores.Classification, nil)
}

// trainingScoreRows names the rows of a network's training scores.
func trainingScoreRows(model *smnn.Model) string {
	if model.ScoredHeldOutRows() {
		return "cross-validated training rows, each scored by a model that never saw it"
	}
	return "training rows, each with its own vertex left out but by weights that had seen it"
}

func networkConfusion(ctx context.Context, model *smnn.Model, options Options) (*Picture, error) {
	if model.Regresses() {
		return nil, errors.New("the model predicts a number, so it has no classes to confuse: draw residuals, importance or decision")
	}
	if options.Data == nil {
		return confusionPicture("SMNN", trainingScoreRows(model), model.TrainingScores().Classification, nil)
	}
	scores, err := model.Evaluate(ctx, options.Data, options.Backend)
	if err != nil {
		return nil, err
	}
	return confusionPicture("SMNN", "rows of "+sourceName(options.Data), scores.Classification, nil)
}

func confusionPicture(name, rowsName string, c *score.Classification, redaction *redaction) (*Picture, error) {
	if c == nil {
		return nil, errors.New("the rows have no labels to compare with: give them with " + option.Label + " or " + option.LabelsFile)
	}
	shown := worstClasses(c, redaction)
	if len(shown) == 0 {
		return nil, errors.New("no class has enough rows to be named")
	}
	right, total := answered(c)
	caption := fmt.Sprintf("Right for %s of %s %s (%s).", count(right), count(total), rowsName, percent(c.Accuracy))
	if len(redaction.named(c.Classes)) < len(c.Classes) {
		caption += " A class of fewer than five rows is left out."
	}
	if len(shown) == mostConfused && len(shown) < len(c.Classes) {
		caption += fmt.Sprintf(" These are the %d of %s classes with the most mistakes.", len(shown), count(len(c.Classes)))
	}
	names, largest := make([]string, len(shown)), 0
	for k, class := range shown {
		names[k], largest = plainText.fit(c.Classes[class], keyWidth), max(largest, slices.Max(c.Confusion[class]))
	}
	cell := math.Ceil(max(18, tickText.width(strconv.Itoa(largest))+6, min(90, 440/float64(len(shown)))))
	side, widest := cell*float64(len(shown)), plainText.width(names...)
	left := widest + 28
	top := 40.0
	heading := plainText.centred()
	if widest > cell-4 {
		top, heading = left, plainText.turned()
	}
	table := block{left + side, top + side, func(p pen) {
		p.text("Predicted class", point{left + side/2, 7}, headingText.centred())
		p.text("True class", point{7, top + side/2}, headingText.centred().turned())
		p = p.moved(left, top)
		p.fill(mix(blank, white, 0.5), rectangle(0, 0, side, side))
		for row, class := range shown {
			middle := cell * (float64(row) + 0.5)
			p.text(names[row], point{-6, middle}, plainText.ending())
			p.text(names[row], point{middle, -9}, heading)
			for column, other := range shown {
				p.moved(cell*float64(column), cell*float64(row)).confusionCell(cell, c.Confusion[class][other], c.PerClass[c.Classes[class]].Rows, redaction)
			}
		}
		for k := range shown {
			at := cell * float64(k)
			p.stroke(white, 1, polygon{{at, 0}, {at, side}}, polygon{{0, at}, {side, at}})
		}
	}}
	key := stack(10, paragraph("% of the true class", headingText, 60), colourBar(span{0, 100}, tint, min(side, keyHeight), 1))
	return newPicture("Confusion of the "+name, caption, beside(keyGap, table, key)), nil
}

func (p pen) confusionCell(side float64, rows, inClass int, redaction *redaction) {
	if rows == 0 {
		return
	}
	colour, text := tint(float64(rows)/float64(inClass)), strconv.Itoa(rows)
	if redaction.hides(rows) {
		colour, text = rule, "<"+strconv.Itoa(fewestUnredacted)
	}
	style := tickText.centred()
	style.colour = inkOn(colour)
	p.fill(colour, rectangle(0, 0, side, side))
	p.text(text, point{side / 2, side / 2}, style)
}

// worstClasses returns the classes to show, in order.
func worstClasses(c *score.Classification, redaction *redaction) (shown []int) {
	mistakes := make([]int, len(c.Classes))
	for class, name := range c.Classes {
		mistakes[class] = c.PerClass[name].Rows - c.Confusion[class][class]
		if redaction.names(name) {
			shown = append(shown, class)
		}
	}
	slices.SortStableFunc(shown, func(a, b int) int { return mistakes[b] - mistakes[a] })
	return slices.Sorted(slices.Values(shown[:min(len(shown), mostConfused)]))
}

func answered(c *score.Classification) (right, total int) {
	for class, name := range c.Classes {
		right += c.Confusion[class][class]
		total += c.PerClass[name].Rows
	}
	return right, total
}
