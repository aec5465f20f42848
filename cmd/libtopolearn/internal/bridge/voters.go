package bridge

import "github.com/topolearn/topolearn/engine/smnn"

// voters gives a table with a line for each vertex behind each row's answer.
func (c *call) voters(noOptions) (any, error) {
	m, err := c.asNetwork()
	if err != nil {
		return nil, err
	}
	data, err := c.answeredRows()
	if err != nil {
		return nil, err
	}
	explanations, err := m.ExplainAll(c.ctx, data, c.device)
	if err != nil {
		return nil, err
	}
	type vote struct {
		row int
		smnn.Share
	}
	var votes []vote
	for i, explanation := range explanations {
		for _, vertex := range explanation.Vertices {
			votes = append(votes, vote{i, vertex})
		}
	}
	t := &table{call: c, rows: len(votes)}
	t.integers("row", func(i int) int { return votes[i].row })
	t.integers("training_row", func(i int) int { return votes[i].Row })
	if m.Schema().IDColumn != "" {
		t.texts("id", func(i int) string { return votes[i].ID })
	}
	if m.Regresses() {
		t.floats("target", func(i int) float64 { return votes[i].Target })
	} else {
		t.labels(func(i int) string { return votes[i].Label })
	}
	t.floats("coordinate", func(i int) float64 { return votes[i].Coordinate })
	return t.columns, c.ctx.Err()
}
