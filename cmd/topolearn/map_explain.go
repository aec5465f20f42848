package main

import (
	"context"
	"fmt"
	"iter"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

type mapExplanation struct {
	explainedRow
	Unit       int              `json:"unit"`
	RunnerUp   int              `json:"runner_up"`
	Distance   float64          `json:"distance"`
	Percentile float64          `json:"percentile"`
	Label      string           `json:"label,omitempty"`
	Prediction *float64         `json:"prediction,omitempty"`
	Segment    string           `json:"segment,omitempty"`
	Columns    []columnShare    `json:"columns"`
	Layers     []stm.LayerShare `json:"layers,omitempty"`
	Next       *nextGroup       `json:"next,omitempty"`

	units []stm.Unit
	parts imageParts
}

type columnShare struct {
	Name      string  `json:"name"`
	Value     any     `json:"value"`
	Prototype any     `json:"prototype"`
	Share     float64 `json:"share"`
}

func (m mapView) explain(ctx context.Context, data *dataset.Dataset, device backend.Backend) (iter.Seq[explanation], error) {
	all, err := m.ExplainAll(ctx, data, device)
	units := m.Units()
	parts := newImageParts(m.Schema())
	return func(yield func(explanation) bool) {
		for i, e := range all {
			if !yield(m.newExplanation(newExplainedRow(m, data, i), e, units, parts)) {
				return
			}
		}
	}, err
}

func (m mapView) newExplanation(row explainedRow, e stm.Explanation, units []stm.Unit, parts imageParts) explanation {
	if e.Skipped {
		return skippedRow{row}
	}
	shown := mapExplanation{
		explainedRow: row, Unit: e.Unit, RunnerUp: e.RunnerUp, Distance: e.Distance, Percentile: e.Percentile,
		Label: e.Label, Segment: e.Segment, Layers: e.Layers, Next: newNextGroup(e.Rival), units: units, parts: parts,
	}
	if m.Regresses() {
		shown.Prediction = &e.Value
	}
	for _, c := range e.Columns {
		shown.Columns = append(shown.Columns, columnShare{c.Column.Name, jsonValue(c.Column, c.Value), jsonValue(c.Column, c.Prototype), c.Share})
	}
	return shown
}

func (e mapExplanation) describe(p *page) {
	const shownColumns = 10
	p.linef("%s goes to %s.", e.name(), e.unitName(e.Unit, e.Label))
	p.linef("Its distance, %s, is greater than that of %s of rows like the training rows.", rounded(e.Distance), percent(e.Percentile/100))
	e.describeGaps(p)
	if e.RunnerUp >= 0 {
		p.linef("The next nearest is %s.", e.unitName(e.RunnerUp, e.units[e.RunnerUp].Label))
	}
	if e.Layers != nil {
		p.line()
		p.line("layer", "share of the distance")
	}
	for _, layer := range e.Layers {
		p.line(layer.Name, percent(layer.Share))
	}
	p.line()
	if ninths, ok := e.parts.sum(e.Columns); ok {
		ninths.describe(p)
		return
	}
	if e.Next != nil {
		e.describeNext(p)
	}
	p.line("column", "value", "prototype", "share of the distance")
	for _, c := range e.Columns[:min(len(e.Columns), shownColumns)] {
		values := toldApart(orMissing(c.Value), c.Prototype)
		p.line(c.Name, values[0], values[1], percent(c.Share))
	}
	if more := len(e.Columns) - shownColumns; more > 0 {
		p.linef("and %d more; --json lists them all", more)
	}
}

func (e mapExplanation) unitName(index int, label string) string {
	unit := e.units[index]
	name := fmt.Sprintf("unit %d", index)
	if unit.Point != nil {
		name += " at " + unit.Point.String()
	}
	if label != "" {
		name += ", label " + label
	}
	if e.Prediction != nil {
		name += ", prediction " + rounded(unit.Value)
	}
	if unit.Segment != "" {
		name += ", segment " + unit.Segment
	}
	return name
}

// orMissing words the nil by which jsonValue gives a gap.
func orMissing(value any) any {
	if value == nil {
		return "missing"
	}
	return value
}
