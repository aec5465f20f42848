package rows

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/internal/option"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	problemTooFar  = "a value is too large beside the training rows for a distance to be measured: check its units"
	problemZeroRow = "the row is all zeros, so it has no cosine distance: remove it, or skip such rows with " + option.Missing + " drop"
)

// Mapper prepares rows one at a time, for one goroutine. Its results are valid
// until its next call.
type Mapper struct {
	space *Space
	steps *prepare.Mapper
	raw   []float64
	point []float32
	ruler *simd.Ruler
}

// NewMapper returns a Mapper with its own scratch space.
func (s *Space) NewMapper() *Mapper {
	return &Mapper{space: s, steps: s.Pipeline.NewMapper(), raw: make([]float64, s.Width()), point: make([]float32, s.Width())}
}

// values returns row i before it is centred, or false if it lacks a value or the
// metric cannot measure it.
func (m *Mapper) values(data *dataset.Dataset, i int) ([]float64, bool) {
	if m.space.raw {
		values := data.Row(m.raw, i)
		return values, !slices.ContainsFunc(values, math.IsNaN) || m.space.Pipeline.FillRaw(values, data.Schema().Missing)
	}
	features, ok := m.steps.Row(data, i)
	return features, ok && Constrain(m.space.Metric, features)
}

// Features returns a copy of those of row i, or nil for a row that is skipped.
func (m *Mapper) Features(data *dataset.Dataset, i int) []float64 {
	values, ok := m.values(data, i)
	if !ok {
		return nil
	}
	features := make([]float64, len(values))
	for j, value := range values {
		features[j] = value / m.space.divisor
	}
	return features
}

// Apply returns the point for a row that a user's program gave.
func (m *Mapper) Apply(row []float64) ([]float32, error) {
	values, err := m.steps.Apply(row)
	if err != nil {
		return nil, err
	}
	if m.space.raw {
		values = m.raw[:copy(m.raw, row)]
		m.space.Pipeline.FillRaw(values, dataset.MissingKeep)
	} else if !Constrain(m.space.Metric, values) {
		return nil, &dataset.Error{Row: -1, Problem: problemZeroRow}
	}
	if !m.space.narrow(m.point, values) {
		return nil, &dataset.Error{Row: -1, Problem: problemTooFar}
	}
	if m.space.gaps() != nil {
		m.space.markGaps(m.point, row)
	}
	return m.point, nil
}

// From returns a ruler that measures from a point which Apply gave.
func (m *Mapper) From(point []float32) *simd.Ruler {
	if m.ruler == nil {
		m.ruler = simd.For(nil).NewRuler(m.space.Measure(true))
	}
	m.ruler.From(point)
	return m.ruler
}

// Blend returns the point for row i with shares of its categories, or nil if the
// metric cannot measure that.
func (m *Mapper) Blend(data *dataset.Dataset, i int, shares prepare.Shares) ([]float32, error) {
	features := m.steps.Blend(data.Row(nil, i), shares)
	if !Constrain(m.space.Metric, features) {
		return nil, nil
	}
	if !m.space.narrow(m.point, features) {
		return nil, data.Errorf(i, problemTooFar)
	}
	return m.point, nil
}
