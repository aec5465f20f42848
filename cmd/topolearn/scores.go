package main

import (
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/score"
)

// scoreLine is one of a model's single figures, with nil if it does not apply.
type scoreLine struct {
	name  string
	value *float64
}

func scoreLines(s model.Scores) []scoreLine {
	var accuracy, balanced *float64
	if s.Classification != nil {
		accuracy = &s.Accuracy
		balanced = &s.BalancedAccuracy
	}
	return []scoreLine{
		{"rows", new(float64(s.Rows))}, {skippedRows, new(float64(s.SkippedRows))},
		{"accuracy", accuracy}, {"balanced accuracy", balanced},
		{"anchor accuracy", s.AnchorAccuracy}, {"anchor distance", s.AnchorDistance},
		{"log loss", s.LogLoss}, {"roc auc", s.ROCAUC},
		{"r2", s.R2}, {"rmse", s.RMSE}, {"mae", s.MAE}, {"coverage", s.Coverage},
		{"quantization error", s.QuantizationError}, {"topographic error", s.TopographicError}, {"inertia", s.Inertia},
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
