package bridge

import (
	"fmt"

	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// evaluation has a Drift for a map.
type evaluation struct {
	model.Scores
	*stm.Drift
}

// evaluate gives the scores of the command line's eval.
func (c *call) evaluate(decision smnn.Decision) (any, error) {
	m, err := model.With(c.model, decision)
	if err != nil {
		return nil, err
	}
	asMap, isMap := m.(model.Map)
	if isMap {
		c.weighAsInTraining()
	}
	data, err := c.modelRows()
	if err != nil {
		return nil, err
	}
	var result evaluation
	if isMap {
		result.Drift = &stm.Drift{}
		result.Scores, *result.Drift, err = asMap.Monitor(c.ctx, data.Large().Parts(), nil, c.device)
	} else {
		result.Scores, err = m.Evaluate(c.ctx, data, c.device)
	}
	if result.SeenRows > 0 {
		c.news.notice(fmt.Sprintf("warning: %d of these %d rows trained the model, so the scores flatter it", result.SeenRows, result.Rows))
	}
	return result, err
}

// truths gives a table of the rows' own labels or targets, as the reader takes them, for a
// caller that scores the answers itself. A label is spelt as the model spells its class.
func (c *call) truths(noOptions) (any, error) {
	data, err := c.answeredRows()
	if err != nil {
		return nil, err
	}
	data, err = data.Match(c.model.Schema())
	if err != nil {
		return nil, err
	}
	t := &table{call: c, rows: data.Len()}
	if targets := data.TargetValues(); targets != nil {
		t.floats("target", func(i int) float64 { return targets[i] })
	} else {
		t.texts("label", data.Label)
	}
	return t.columns, nil
}
