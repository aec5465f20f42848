package prepare

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// Mapper applies a pipeline without allocating, for one goroutine. Its results
// are valid until its next call.
type Mapper struct {
	pipeline *Pipeline
	stages   [][]float64
}

// NewMapper returns a Mapper with its own scratch space.
func (p *Pipeline) NewMapper() *Mapper {
	m := &Mapper{pipeline: p}
	for _, width := range p.widths {
		m.stages = append(m.stages, make([]float64, width))
	}
	return m
}

// Row returns the features of row i of data that matches the schema. ok is
// false if the row is empty, or lacks a value that the pipeline does not fill in.
func (m *Mapper) Row(data *dataset.Dataset, i int) (features []float64, ok bool) {
	row := data.Row(m.stages[0], i)
	if !slices.ContainsFunc(row, math.IsNaN) {
		return m.run(row, nil), true
	}
	skipped := m.pipeline.skips(row, data.Schema().Missing)
	features = m.run(row, m.pipeline.reserve)
	if m.pipeline.showsGaps {
		m.pipeline.restoreGaps(features, data.Row(nil, i))
	}
	return features, !skipped && !slices.ContainsFunc(features, math.IsNaN)
}

// Apply returns the features of a row that a user's program gave.
func (m *Mapper) Apply(row []float64) ([]float64, error) {
	if err := m.pipeline.schema.CheckRow(row); err != nil {
		return nil, err
	}
	copy(m.stages[0], row)
	return m.run(m.stages[0], m.pipeline.reserve), nil
}

// run takes a nil reserve for a row that is known to be whole.
func (m *Mapper) run(row []float64, r *reserve) []float64 {
	for k, s := range m.pipeline.steps {
		r.fillBefore(k, row)
		s.apply(m.stages[k+1], row)
		row = m.stages[k+1]
	}
	r.fillBefore(len(m.pipeline.steps), row)
	return row
}
