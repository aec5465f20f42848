package main

import (
	"encoding/json"
	"strings"

	"github.com/topolearn/topolearn/engine/score"
)

// scoreOrder lists the single figures of both families' Scores, as they are shown.
var scoreOrder = []string{
	"rows", "skipped_rows", "accuracy", "balanced_accuracy", "anchor_accuracy", "anchor_distance",
	"log_loss", "roc_auc", "quantization_error", "topographic_error", "inertia",
}

// sheet is either family's Scores, read through the JSON form that they share.
type sheet struct {
	Rows int `json:"rows"`
	score.Classification
	figures map[string]any
}

func sheetOf(scores any) (s sheet) {
	// Scores hold only finite numbers, text and lists, so none of these can fail.
	text, _ := json.Marshal(scores)
	_ = json.Unmarshal(text, &s)
	_ = json.Unmarshal(text, &s.figures)
	return s
}

// describeScores sets several Scores side by side.
func describeScores(p *page, titles []string, scores ...any) {
	heading, sheets := []any{""}, make([]sheet, len(scores))
	for i, title := range titles {
		heading, sheets[i] = append(heading, title), sheetOf(scores[i])
	}
	p.line(heading...)
	for _, name := range scoreOrder {
		cells, telling := []any{strings.ReplaceAll(name, "_", " ")}, false
		for _, s := range sheets {
			value, ok := s.figures[name].(float64)
			telling = telling || ok && (value != 0 || name != "skipped_rows")
			if ok {
				cells = append(cells, value)
			} else {
				cells = append(cells, "-")
			}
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
