package bridge

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
)

type explainOptions struct {
	// Samples is as in [smnn.ReasonOptions].
	Samples int
}

// explain gives a table with a row for each row, and a column for each of the model's.
// A map's has shares of the distance. An SMNN's has effects, which add up with a last
// column, base, to the answer.
func (c *call) explain(o explainOptions) (any, error) {
	data, err := c.answeredRows()
	if err != nil {
		return nil, err
	}
	parts := columnParts{rows: data.Len(), byName: map[string][]float64{}}
	if m, isMap := c.model.(model.Map); isMap {
		return c.explainByMap(m, data, parts)
	}
	m, err := c.asNetwork()
	if err != nil {
		return nil, err
	}
	reasons, err := m.Reasons(c.ctx, data, smnn.ReasonOptions{Samples: o.Samples, Backend: c.device})
	if err != nil {
		return nil, err
	}
	for i := range reasons {
		for _, reason := range reasons[i].Columns {
			parts.set(reason.Column.Name, i, reason.Effect)
		}
	}
	t := parts.table(c)
	base := "base"
	for parts.byName[base] != nil {
		base += "_"
	}
	t.skips = func(i int) bool { return reasons[i].Skipped }
	t.floats(base, func(i int) float64 { return reasons[i].Base })
	return t.columns, nil
}

func (c *call) explainByMap(m model.Map, data *dataset.Dataset, parts columnParts) (any, error) {
	explanations, err := m.ExplainAll(c.ctx, data, c.device)
	if err != nil {
		return nil, err
	}
	for i, explanation := range explanations {
		if err := c.ctx.Err(); err != nil {
			return nil, err
		}
		for _, share := range explanation.Columns {
			parts.set(share.Column.Name, i, share.Share)
		}
	}
	return parts.table(c).columns, nil
}

// columnParts gathers explanations, each of which lists the columns in an order of its own.
type columnParts struct {
	rows   int
	byName map[string][]float64
}

func (p columnParts) set(name string, row int, part float64) {
	if p.byName[name] == nil {
		p.byName[name] = gaps(p.rows)
	}
	p.byName[name][row] = part
}

// table has the model's columns or, where features mix those, its features.
func (p columnParts) table(c *call) *table {
	names := c.model.Schema().Names()
	if len(p.byName) > 0 && slices.ContainsFunc(names, func(name string) bool { return p.byName[name] == nil }) {
		names = c.model.Features()
	}
	t := &table{call: c, rows: p.rows}
	for _, name := range names {
		values := p.byName[name]
		if values == nil {
			values = gaps(p.rows)
		}
		t.floats(name, func(i int) float64 { return values[i] })
	}
	return t
}
