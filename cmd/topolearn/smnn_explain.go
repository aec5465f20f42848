package main

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

type smnnExplanation struct {
	explainedRow
	Label         string             `json:"label"`
	Probabilities map[string]float64 `json:"probabilities"`
	Logits        map[string]float64 `json:"logits"`
	Residual      float64            `json:"residual"`
	Percentile    float64            `json:"percentile"`
	Unusual       bool               `json:"unusual"`
	Vertices      []vertexShare      `json:"vertices"`
	Distance      float64            `json:"distance"`

	// ranking is the classes, the likeliest first.
	ranking []string
	// source says what a vertex's Row counts.
	source string
}

type vertexShare struct {
	Row          int                `json:"row"`
	ID           string             `json:"id,omitempty"`
	Label        string             `json:"label"`
	Coordinate   float64            `json:"coordinate"`
	Contribution map[string]float64 `json:"contribution"`
	Values       map[string]any     `json:"values"`
	Like         []string           `json:"like"`
	Unlike       []string           `json:"unlike"`
}

func (m smnnView) explain(ctx context.Context, data *dataset.Dataset, device backend.Backend) (iter.Seq[explanation], error) {
	all, err := m.ExplainAll(ctx, data, device)
	return func(yield func(explanation) bool) {
		for i, e := range all {
			if !yield(m.newExplanation(newExplainedRow(m, data, i), e)) {
				return
			}
		}
	}, err
}

func (m smnnView) newExplanation(row explainedRow, e smnn.Explanation) explanation {
	if e.Skipped {
		return skippedRow{row}
	}
	classes := m.Classes()
	byClass := func(values []float64) map[string]float64 {
		named := map[string]float64{}
		for class, value := range values {
			named[classes[class]] = value
		}
		return named
	}
	sources := map[smnn.SupportRule]string{smnn.SupportGiven: "support row", smnn.SupportMap: "map unit"}
	shown := smnnExplanation{
		explainedRow: row, Label: e.Label, Probabilities: byClass(e.Probabilities), Logits: byClass(e.Logits),
		Residual: e.Residual, Distance: e.Distance, Percentile: e.Percentile, Unusual: e.Unusual,
		ranking: m.Classes(), source: cmp.Or(sources[m.Settings().Support.Rule], "training row"),
	}
	slices.SortStableFunc(shown.ranking, func(a, b string) int { return cmp.Compare(shown.Logits[b], shown.Logits[a]) })
	for _, v := range e.Vertices {
		values := map[string]any{}
		for j, column := range m.Schema().Columns {
			values[column.Name] = jsonValue(column, v.Values[j])
		}
		shown.Vertices = append(shown.Vertices, vertexShare{
			v.Row, v.ID, v.Label, v.Coordinate, byClass(v.Contribution), values, append([]string{}, v.Like...), append([]string{}, v.Unlike...),
		})
	}
	return shown
}

func (e smnnExplanation) describe(p *page) {
	const shownClasses = 3
	classes := e.ranking[:min(len(e.ranking), shownClasses)]
	p.linef("%s is %s, with a probability of %s.", e.name(), e.Label, percent(e.Probabilities[e.Label]))
	p.linef("It lies %s from the rows below and %s from their blend: farther out than %s of rows like the training rows.",
		rounded(e.Distance), rounded(e.Residual), percent(e.Percentile/100))
	e.describeGaps(p)
	if e.Unusual {
		p.line("Warning: the row is far from all the training data, so do not rely on this answer.")
	}
	p.line()
	line := func(opening []any, cell func(class string) string, closing ...any) {
		for _, class := range classes {
			opening = append(opening, cell(class))
		}
		p.line(append(opening, closing...)...)
	}
	pushes := func(byClass map[string]float64) func(string) string {
		return func(class string) string {
			return strings.Replace(fmt.Sprintf("%+.2f", byClass[class]), "-0.00", "+0.00", 1)
		}
	}
	line([]any{e.source, "label", "share"}, func(class string) string { return "to " + class }, "most like in", "most unlike in")
	for _, v := range e.Vertices {
		line([]any{v.name(), v.Label, percent(v.Coordinate)}, pushes(v.Contribution), cmp.Or(strings.Join(v.Like, ", "), "-"), cmp.Or(strings.Join(v.Unlike, ", "), "-"))
	}
	line([]any{"sum", "", ""}, pushes(e.Logits))
	line([]any{"probability", "", ""}, func(class string) string { return percent(e.Probabilities[class]) })
	if more := len(e.ranking) - len(classes); more > 0 {
		p.linef("These are the likeliest of %d classes; --json lists them all.", len(e.ranking))
	}
}

func (v vertexShare) name() string {
	switch {
	case v.Row < 0:
		return "a corner"
	case v.ID != "":
		return fmt.Sprintf("%d (%s)", v.Row, v.ID)
	}
	return fmt.Sprint(v.Row)
}
