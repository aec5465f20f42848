package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// smnnExplanation has a classAnswer or a numberAnswer.
type smnnExplanation struct {
	explainedRow
	*classAnswer
	*numberAnswer
	Residual   float64       `json:"residual"`
	Percentile float64       `json:"percentile"`
	Unusual    bool          `json:"unusual"`
	Vertices   []vertexShare `json:"vertices"`
	Distance   float64       `json:"distance"`
	*columnReasons

	// source says what a vertex's Row counts.
	source string
}

type classAnswer struct {
	Label         string             `json:"label"`
	Probabilities map[string]float64 `json:"probabilities"`
	Logits        map[string]float64 `json:"logits"`

	// ranking is the classes, the likeliest first.
	ranking []string
}

type numberAnswer struct {
	Prediction float64 `json:"prediction"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`

	target string
}

// vertexName says which row a vertex is.
type vertexName struct {
	Row  int    `json:"row"`
	ID   string `json:"id,omitempty"`
	File string `json:"file,omitempty"`
}

func newVertexName(v smnn.Vertex) vertexName { return vertexName{v.Row, v.ID, v.File} }

func (v vertexName) name() string {
	if v.Row < 0 {
		return "a corner"
	}
	name := fmt.Sprint(v.Row)
	if v.File != "" {
		name += " of " + v.File
	}
	if v.ID != "" {
		name += " (" + v.ID + ")"
	}
	return name
}

type vertexShare struct {
	vertexName
	Label      string   `json:"label,omitempty"`
	Target     *float64 `json:"target,omitempty"`
	Coordinate float64  `json:"coordinate"`
	// Contribution is a number for a target, and otherwise byClass.
	Contribution any          `json:"contribution"`
	Values       columnValues `json:"values"`
	Like         []string     `json:"like"`
	Unlike       []string     `json:"unlike"`

	byClass map[string]float64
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
	sources := map[smnn.SupportRule]string{smnn.SupportGiven: "support row", smnn.SupportMap: "map unit"}
	shown := smnnExplanation{
		explainedRow: row, Residual: e.Residual, Distance: e.Distance, Percentile: e.Percentile, Unusual: e.Unusual,
		source: cmp.Or(sources[m.Settings().Support.Rule], "training row"),
	}
	if m.Regresses() {
		shown.numberAnswer = &numberAnswer{e.Value, e.Low, e.High, cmp.Or(m.Schema().TargetColumn, "target")}
	} else {
		shown.classAnswer = &classAnswer{e.Label, m.valuesByClass(e.Probabilities), m.valuesByClass(e.Logits), m.Classes()}
		slices.SortStableFunc(shown.ranking, func(a, b string) int { return cmp.Compare(shown.Logits[b], shown.Logits[a]) })
	}
	for _, v := range e.Vertices {
		shown.Vertices = append(shown.Vertices, m.newVertexShare(v))
	}
	return shown
}

func (m smnnView) newVertexShare(v smnn.Share) vertexShare {
	share := vertexShare{
		vertexName: newVertexName(v.Vertex), Label: v.Label, Coordinate: v.Coordinate, Values: m.valuesByColumn(v.Values),
		Like: append([]string{}, v.Like...), Unlike: append([]string{}, v.Unlike...),
	}
	if m.Regresses() {
		share.Target = &v.Target
		share.Contribution = v.Contribution[0]
	} else {
		share.byClass = m.valuesByClass(v.Contribution)
		share.Contribution = share.byClass
	}
	return share
}

func (m smnnView) valuesByClass(values []float64) map[string]float64 {
	named := map[string]float64{}
	for class, name := range m.Classes() {
		named[name] = values[class]
	}
	return named
}

func (m smnnView) valuesByColumn(values []float64) columnValues {
	return columnValues{m.Schema().Columns, values}
}

// columnValues is a row that is written as an object. Its map is made only then,
// since wide rows may have hundreds of vertices.
type columnValues struct {
	columns []dataset.Column
	values  []float64
}

func (c columnValues) MarshalJSON() ([]byte, error) {
	named := make(map[string]any, len(c.columns))
	for j, column := range c.columns {
		named[column.Name] = jsonValue(column, c.values[j])
	}
	return json.Marshal(named)
}

func (e smnnExplanation) describe(p *page) {
	if e.numberAnswer != nil {
		p.linef("%s has a predicted %s of %s, likely from %s to %s.", e.name(), e.target, rounded(e.Prediction), rounded(e.Low), rounded(e.High))
	} else {
		p.linef("%s is %s, with a probability of %s.", e.name(), e.Label, percent(e.Probabilities[e.Label]))
	}
	p.linef("It lies %s from the rows below and %s from their blend: farther out than %s of rows like the training rows.",
		rounded(e.Distance), rounded(e.Residual), percent(e.Percentile/100))
	e.describeGaps(p)
	if e.Unusual {
		p.line("Warning: the row is far from all the training data, so do not rely on this answer.")
	}
	p.line()
	if e.numberAnswer != nil {
		e.describeBlend(p)
	} else {
		e.describeVotes(p)
	}
	if e.columnReasons != nil {
		p.line()
		e.describeReasons(p)
	}
}

func columnList(names []string) string { return cmp.Or(strings.Join(names, ", "), "-") }

func (e smnnExplanation) describeBlend(p *page) {
	p.line(e.source, e.target, "share", "adds", "most like in", "most unlike in")
	for _, v := range e.Vertices {
		p.line(v.name(), *v.Target, percent(v.Coordinate), v.Contribution, columnList(v.Like), columnList(v.Unlike))
	}
	p.line("sum", "", "", e.Prediction)
}

func (e smnnExplanation) describeVotes(p *page) {
	const shownClasses = 3
	classes := e.ranking[:min(len(e.ranking), shownClasses)]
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
		line([]any{v.name(), v.Label, percent(v.Coordinate)}, pushes(v.byClass), columnList(v.Like), columnList(v.Unlike))
	}
	line([]any{"sum", "", ""}, pushes(e.Logits))
	line([]any{"probability", "", ""}, func(class string) string { return percent(e.Probabilities[class]) })
	if more := len(e.ranking) - len(classes); more > 0 {
		p.linef("These are the likeliest of %d classes; --json lists them all.", len(e.ranking))
	}
}
