package figure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// pageNumber is the answer of a model with a target.
type pageNumber struct {
	Prediction float64 `json:"prediction"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
}

// describeNumbers adds the explanations and scores of a model with a target. A redacted
// page gets only sums over its rows: a picture of residuals would show each row's target.
func (r *report) describeNumbers(ctx context.Context, model *smnn.Model, options ReportOptions, redaction *redaction) error {
	if options.Data != nil {
		rows, err := scoreRows(ctx, model, options)
		if err != nil {
			return err
		}
		r.Scores = numberWords(rows, redaction)
		if redaction == nil {
			// Without targets, this picture is just left out.
			picture, _ := rows.residualsPicture()
			if err := cmp.Or(r.embed(picture, PNG), r.explainNumbers(ctx, rows, options)); err != nil {
				return err
			}
		}
	}
	trained := model.TrainingScores()
	if redaction.hides(trained.Rows) {
		r.Scores = slices.Compact(append(r.Scores, tooFewToScore))
		return nil
	}
	if trained.RMSE != nil && trained.MAE != nil {
		r.Scores = append(r.Scores, fmt.Sprintf("It %s on %s %s.", errorWords(*trained.MAE, *trained.RMSE, trained.R2), count(trained.Rows), trainingScoreRows(model)))
	}
	training, _ := networkTraining(model)
	return r.embed(training, SVG)
}

func scoreRows(ctx context.Context, model *smnn.Model, options ReportOptions) (scoredRows, error) {
	data, err := options.Data.Match(model.Schema())
	if err != nil {
		return scoredRows{}, err
	}
	predictions, err := model.Predict(ctx, data, options.Backend)
	return scoredRows{model, data, predictions}, err
}

func numberWords(rows scoredRows, redaction *redaction) []string {
	sums := &rows.residuals().sums
	switch {
	case sums.Rows() == 0:
		return nil
	case redaction.hides(sums.Rows()):
		return []string{tooFewToScore}
	}
	return []string{fmt.Sprintf("On %s of %s, it %s. If it learnt from these rows, expect worse on new ones.",
		counted(sums.Rows(), "row"), redaction.source(rows.data), errorWords(sums.MAE(), sums.RMSE(), sums.R2()))}
}

func errorWords(mae, rmse float64, r2 *float64) string {
	words := fmt.Sprintf("misses by %s on average (RMSE %s", number(mae), number(rmse))
	if r2 != nil {
		words += ", R² " + number(*r2)
	}
	return words + ")"
}

// explainNumbers explains the rows with the largest errors, and then those with the widest intervals.
func (r *report) explainNumbers(ctx context.Context, rows scoredRows, options ReportOptions) error {
	var outside, others []int
	for i, p := range rows.predictions {
		switch {
		case p.Skipped:
		case isOutside(rows.data, i, p):
			outside = append(outside, i)
		default:
			others = append(others, i)
		}
	}
	miss := func(i int) float64 { return math.Abs(rows.data.TargetValues()[i] - rows.predictions[i].Value) }
	width := func(i int) float64 { return rows.predictions[i].High - rows.predictions[i].Low }
	slices.SortStableFunc(outside, func(a, b int) int { return cmp.Compare(miss(b), miss(a)) })
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(width(b), width(a)) })
	for _, some := range [][]int{outside, others} {
		if _, err := r.Network.explain(ctx, rows.data, some, options); err != nil {
			return err
		}
	}
	r.Sampled = fmt.Sprintf("The page explains %s of the %s of %s: those outside their intervals first, then the rest from the least sure. Scores use every row.",
		count(len(r.Network.Answers)), counted(len(outside)+len(others), "row"), sourceName(rows.data))
	return nil
}

// isOutside reports whether row i has a target, which its interval misses.
func isOutside(data *dataset.Dataset, i int, p smnn.Prediction) bool {
	target := ownOr(data.TargetValues(), i, p.Value)
	return target < p.Low || target > p.High
}

func (page *networkPage) numberAnswer(data *dataset.Dataset, i int, e smnn.Explanation) pageAnswer {
	row := page.dataRow(data, i)
	if target := ownOr(data.TargetValues(), i, math.NaN()); !math.IsNaN(target) {
		row.Label = number(target)
	}
	only := []int{0}
	return pageAnswer{
		pageRow: row, Wrong: isOutside(data, i, e.Prediction), Classes: only, Number: &pageNumber{e.Value, e.Low, e.High},
		Logits: e.Logits, Residual: e.Residual, Percentile: e.Percentile, Unusual: e.Unusual, Shares: page.shares(e, only),
	}
}
