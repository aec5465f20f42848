package main

import (
	"cmp"

	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/score"
)

// scoreLine is one of a model's single figures and the baseline's, each nil if it does not apply.
type scoreLine struct {
	name            string
	value, baseline *float64
}

func scoreLines(s model.Scores) []scoreLine {
	var accuracy, balanced, averagePrecision, brier, calibration *float64
	if s.Classification != nil {
		accuracy = &s.Accuracy
		balanced = &s.BalancedAccuracy
	}
	if s.Detection != nil {
		averagePrecision = s.AveragePrecision
		brier = &s.Brier
		calibration = &s.CalibrationError
	}
	b := cmp.Or(s.Baseline, &score.Baseline{})
	return []scoreLine{
		{"rows", new(float64(s.Rows)), nil},
		{skippedRows, new(float64(s.SkippedRows)), nil},
		{"accuracy", accuracy, b.Accuracy},
		{"balanced accuracy", balanced, b.BalancedAccuracy},
		{"anchor accuracy", s.AnchorAccuracy, nil},
		{"anchor distance", s.AnchorDistance, nil},
		{"log loss", s.LogLoss, b.LogLoss},
		{"roc auc", s.ROCAUC, b.ROCAUC},
		{"average precision", averagePrecision, b.AveragePrecision},
		{"brier", brier, b.Brier},
		{"calibration error", calibration, b.CalibrationError},
		{"r2", s.R2, b.R2},
		{"rmse", s.RMSE, b.RMSE},
		{"mae", s.MAE, b.MAE},
		{"coverage", s.Coverage, nil},
		{"quantization error", s.QuantizationError, nil},
		{"topographic error", s.TopographicError, nil},
		{"inertia", s.Inertia, nil},
		{"silhouette", s.Silhouette, nil},
		{"segment agreement", s.SegmentAgreement, nil},
	}
}

// skippedRows is shown only if there are some.
const skippedRows = "skipped rows"

// describeScores sets several Scores side by side.
func describeScores(p *page, titles []string, scores ...model.Scores) {
	heading := []any{""}
	for _, title := range titles {
		heading = append(heading, title)
	}
	p.line(heading...)
	for at, line := range scoreLines(model.Scores{}) {
		cells := []any{line.name}
		telling := false
		for _, s := range scores {
			value := scoreLines(s)[at].value
			if value == nil {
				cells = append(cells, "-")
				continue
			}
			cells = append(cells, *value)
			telling = telling || *value != 0 || line.name != skippedRows
		}
		if telling {
			p.line(cells...)
		}
	}
}

// describeClasses lists each class's scores and what it is most often taken for.
func describeClasses(p *page, c score.Classification) {
	p.line("class", "rows", "precision", "recall", "most often taken for")
	for class, name := range c.Classes {
		mistake, most := "-", 0
		for other, count := range c.Confusion[class] {
			if other != class && count > most {
				mistake, most = c.Classes[other]+" ("+rounded(float64(count))+")", count
			}
		}
		s := c.PerClass[name]
		p.line(name, s.Rows, s.Precision, s.Recall, mistake)
	}
}

func describeBesideBaseline(p *page, s model.Scores) {
	if s.Baseline == nil {
		describeScores(p, []string{"score"}, s)
		return
	}
	answer := s.Baseline.Label
	if s.Baseline.Prediction != nil {
		answer = rounded(*s.Baseline.Prediction)
	}
	p.line("", "score", "baseline (always "+answer+")")
	for _, line := range scoreLines(s) {
		switch {
		case line.value == nil || line.name == skippedRows && *line.value == 0:
		case line.baseline == nil:
			p.line(line.name, *line.value, "-")
		default:
			p.line(line.name, *line.value, *line.baseline)
		}
	}
}

func describeThresholds(p *page, d score.Detection) {
	p.line("threshold", "taken for "+d.Positive, "precision", "recall")
	for _, t := range d.Thresholds {
		if t.Flagged == 0 {
			p.line(t.Threshold, 0, "-", t.Recall)
		} else {
			p.line(t.Threshold, t.Flagged, t.Precision, t.Recall)
		}
	}
}
