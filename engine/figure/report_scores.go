package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/score"
)

// scoreTable has a column for each set of rows that was scored, and one for its baseline.
type scoreTable struct {
	Headings []string
	Lines    []scoreLine
	// Baseline says what the baseline answers. It is empty if there is none.
	Baseline string
}

type scoreLine struct {
	Name, Meaning string
	Cells         []string
}

// scoreSet is the scores of some rows, under a heading that names them.
type scoreSet struct {
	heading string
	scores  model.Scores
}

// measure is one kind of score. Its values are nil where it does not apply.
type measure struct {
	name, meaning   string
	text            func(float64) string
	value, baseline *float64
}

func measures(s model.Scores) []measure {
	var accuracy, balanced, averagePrecision, calibration *float64
	if s.Classification != nil {
		accuracy = &s.Accuracy
		balanced = &s.BalancedAccuracy
	}
	if s.Detection != nil {
		averagePrecision = s.AveragePrecision
		calibration = &s.CalibrationError
	}
	b := cmp.Or(s.Baseline, &score.Baseline{})
	return []measure{
		{"Accuracy", "The share of rows that get the right class.", percent, accuracy, b.Accuracy},
		{"Balanced accuracy", "The same, if every class counts equally.", percent, balanced, b.BalancedAccuracy},
		{"ROC area", "How well the classes are ranked: 1 is perfect.", threePlaces, s.ROCAUC, b.ROCAUC},
		{"Average precision", "How well the class to detect is found: 1 is perfect.", threePlaces, averagePrecision, b.AveragePrecision},
		{"Log loss", "The cost of wrong probabilities: lower is better.", threePlaces, s.LogLoss, b.LogLoss},
		{"Calibration error", "How far probabilities are from coming true: lower is better.", threePlaces, calibration, b.CalibrationError},
		{"R²", "The share of the variance that is explained.", threePlaces, s.R2, b.R2},
		{"Mean error", "The mean size of a miss.", number, s.MAE, b.MAE},
		{"RMSE", "The same, with large misses counting for more.", number, s.RMSE, b.RMSE},
		{"Coverage", "The share of true values inside their intervals.", percent, s.Coverage, nil},
	}
}

func (m measure) cell(value *float64) string {
	if value == nil {
		return "–"
	}
	return m.text(*value)
}

// newScoreTable is nil if no rows had labels or targets.
func newScoreTable(sets []scoreSet, redaction *redaction) *scoreTable {
	sets = slices.DeleteFunc(slices.Clone(sets), func(set scoreSet) bool { return set.scores.Classification == nil && set.scores.RMSE == nil })
	if len(sets) == 0 {
		return nil
	}
	table := new(scoreTable)
	for _, set := range sets {
		table.Headings = append(table.Headings, set.heading)
		if baseline := set.scores.Baseline; baseline != nil {
			table.Headings = append(table.Headings, "Baseline")
			table.Baseline = baselineWords(baseline, redaction)
		}
	}
	for k, kind := range measures(model.Scores{}) {
		line := scoreLine{Name: kind.name, Meaning: kind.meaning}
		applies := false
		for _, set := range sets {
			m := measures(set.scores)[k]
			applies = applies || m.value != nil
			line.Cells = append(line.Cells, m.cell(m.value))
			if set.scores.Baseline != nil {
				line.Cells = append(line.Cells, m.cell(m.baseline))
			}
		}
		if applies {
			table.Lines = append(table.Lines, line)
		}
	}
	return table
}

func baselineWords(baseline *score.Baseline, redaction *redaction) string {
	answer := "the commonest class"
	switch {
	case baseline.Prediction != nil:
		answer = "the training rows' mean"
	case redaction.names(baseline.Label):
		answer += ", " + baseline.Label
	}
	return "The baseline scores the same rows for always answering " + answer + ". A useful model beats it."
}

// provenanceWords says whether the model has met the rows that were scored. The
// warning is for rows that it is known to have met, and the remark for any others.
func provenanceWords(scores model.Scores, heldOut bool) (remark, warning string) {
	const effect = " trained the model, so their scores and pictures flatter it. Give the report rows that it has not seen."
	switch {
	case heldOut:
		return "These rows were held out, so the model never saw them.", ""
	case scores.SeenRows == scores.Rows:
		return "", "These are rows that" + effect
	case scores.SeenRows > 0:
		return "", fmt.Sprintf("About %.0f%% of these rows equal rows that", 100*float64(scores.SeenRows)/float64(scores.Rows)) + effect
	}
	return "If the model learnt from these rows, expect worse on new ones.", ""
}

// rowsWithTargets counts the rows that stand behind the errors.
func rowsWithTargets(data *dataset.Dataset) (rows int) {
	schema := data.Schema()
	for i, target := range data.TargetValues() {
		gaps := len(data.Lacking(i))
		isSkipped := gaps == len(schema.Columns) || gaps > 0 && !schema.Missing.Fills()
		if !isSkipped && !math.IsNaN(target) {
			rows++
		}
	}
	return rows
}

// scoreData words the scores of the page's data. It returns none for the table if too few rows stand behind them.
func (r *report) scoreData(scores model.Scores, options ReportOptions, redaction *redaction) []scoreSet {
	source := redaction.source(options.Data)
	var words string
	var rows int
	switch {
	case scores.Classification != nil:
		_, rows = answered(scores.Classification)
		words = classWords(scores.Classification, source)
	case scores.RMSE != nil && scores.MAE != nil:
		rows = rowsWithTargets(options.Data)
		words = fmt.Sprintf("On %s of %s, it %s.", counted(rows, "row"), source, errorWords(scores))
	default:
		return nil
	}
	if redaction.hides(rows) {
		r.Scores = append(r.Scores, tooFewToScore)
		return nil
	}
	remark, warning := provenanceWords(scores, options.HeldOut)
	r.Scores = append(r.Scores, words+" "+remark)
	r.Warning = warning
	return []scoreSet{{"Rows of " + source, scores}}
}
