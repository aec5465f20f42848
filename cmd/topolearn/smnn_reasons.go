package main

import (
	"context"
	"fmt"
	"iter"
	"math"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// columnReasons is the part of an SMNN's explanation that --no-reasons leaves out.
type columnReasons struct {
	Reasons      []columnReason `json:"reasons"`
	Base         float64        `json:"base"`
	Exact        bool           `json:"reasons_exact"`
	Background   []vertexName   `json:"background"`
	NearestOther *nearestOther  `json:"nearest_other,omitempty"`
}

type columnReason struct {
	Column string  `json:"column"`
	Value  any     `json:"value"`
	Effect float64 `json:"effect"`
}

type nearestOther struct {
	vertexName
	Label    string       `json:"label"`
	Distance float64      `json:"distance"`
	Values   columnValues `json:"values"`
}

// withReasons adds reasons to the explanations of the data's rows. It finds them
// a few rows at a time, so that output starts at once and memory stays small.
func (m smnnView) withReasons(ctx context.Context, data *dataset.Dataset, explanations iter.Seq[explanation], options smnn.ReasonOptions) iter.Seq2[explanation, error] {
	const atATime = 128
	var background []vertexName
	for _, v := range m.Background() {
		background = append(background, newVertexName(v))
	}
	return func(yield func(explanation, error) bool) {
		var batch []smnn.Reasons
		i := 0
		for one := range explanations {
			if i%atATime == 0 {
				var err error
				if batch, err = m.reasonsOf(ctx, data, i, min(i+atATime, data.Len()), options); err != nil {
					yield(nil, err)
					return
				}
			}
			if answered, ok := one.(smnnExplanation); ok {
				answered.columnReasons = m.newColumnReasons(batch[i%atATime], background)
				one = answered
			}
			if !yield(one, nil) {
				return
			}
			i++
		}
	}
}

func (m smnnView) reasonsOf(ctx context.Context, data *dataset.Dataset, first, end int, options smnn.ReasonOptions) ([]smnn.Reasons, error) {
	var rows []int
	for i := first; i < end; i++ {
		rows = append(rows, i)
	}
	part, err := data.Subset(rows)
	if err != nil {
		return nil, err
	}
	return m.Reasons(ctx, part, options)
}

func (m smnnView) newColumnReasons(r smnn.Reasons, background []vertexName) *columnReasons {
	shown := &columnReasons{Base: r.Base, Exact: r.Exact, Background: background}
	for _, reason := range r.Columns {
		shown.Reasons = append(shown.Reasons, columnReason{reason.Column.Name, jsonValue(reason.Column, reason.Value), reason.Effect})
	}
	if other := r.NearestOther; other != nil {
		shown.NearestOther = &nearestOther{newVertexName(other.Vertex), other.Label, other.Distance, m.valuesByColumn(other.Values)}
	}
	return shown
}

func (e smnnExplanation) describeReasons(p *page) {
	const shownReasons = 5
	size := rounded
	if e.numberAnswer != nil {
		p.linef("For a typical row the predicted %s is %s. For this one it is %s, because:", e.target, rounded(e.Base), rounded(e.Prediction))
	} else {
		size = func(effect float64) string { return fmt.Sprintf("%.1f points", 100*effect) }
		p.linef("For a typical row the probability of %s is %s. For this one it is %s, because:", e.Label, percent(e.Base), percent(e.Probabilities[e.Label]))
	}
	// ending is that of the verb: "s" for one column.
	moves := func(effect float64, ending string) string {
		switch amount := size(math.Abs(effect)); {
		case amount == size(0) && math.Abs(effect) < 1e-9:
			return "make" + ending + " no difference"
		case amount == size(0):
			return "move" + ending + " it by under 0.1 points"
		case effect < 0:
			return "lower" + ending + " it by " + amount
		default:
			return "raise" + ending + " it by " + amount
		}
	}
	shown := e.Reasons
	if len(shown) > shownReasons+1 {
		shown = shown[:shownReasons]
	}
	for _, reason := range shown {
		p.line("  "+reason.Column+" is "+reason.valueText(), "which "+moves(reason.Effect, "s"))
	}
	if rest := e.Reasons[len(shown):]; len(rest) > 0 {
		total := 0.0
		for _, reason := range rest {
			total += reason.Effect
		}
		p.line(fmt.Sprintf("  the other %d columns", len(rest)), "together "+moves(total, ""))
	}
	if other := e.NearestOther; other != nil {
		p.linef("The nearest %s of another class is %s, which is %s and lies %s away.", e.source, other.name(), other.Label, rounded(other.Distance))
	}
}

// valueText keeps a number's digits, so that readers know it for their own.
func (r columnReason) valueText() string {
	switch value := r.Value.(type) {
	case nil:
		return "missing"
	case float64:
		return strconv.FormatFloat(value, 'g', 10, 64)
	}
	return fmt.Sprint(r.Value)
}
