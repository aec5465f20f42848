package smnn

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// mostColumns is how many columns an explanation names as like, and as unlike.
const mostColumns = 3

// comparer compares rows column by column, in scaled units.
type comparer struct {
	// pipeline stops short of any step that mixes columns.
	pipeline *prepare.Pipeline
	names    []string
	// typical is the support's mean, and varies marks its columns that are not constant.
	typical []float64
	varies  []bool
}

func (m *Model) newComparer() *comparer {
	pipeline := m.description.Pipeline.ByColumn()
	c := &comparer{pipeline: pipeline, names: m.Schema().Names(), typical: make([]float64, len(pipeline.Features()))}
	c.varies = make([]bool, len(c.names))
	mapper, first := pipeline.NewMapper(), m.vertices.values(0)
	for t := range m.vertices.rows {
		values := m.vertices.values(t)
		for j, value := range values {
			c.varies[j] = c.varies[j] || value != first[j]
		}
		if features, err := mapper.Apply(values); err == nil {
			vector.AddScaled(c.typical, 1/float64(len(m.vertices.rows)), features)
		}
	}
	return c
}

// gaps returns each column's squared difference between two rows of features.
func (c *comparer) gaps(a, b []float64) []float64 {
	gaps := make([]float64, len(c.names))
	for k, j := range c.pipeline.Sources() {
		gaps[j] += float64((a[k] - b[k]) * (a[k] - b[k]))
	}
	return gaps
}

// known returns a row with -1 for each category that the model lacks, which matched data lists after its own.
func (c *comparer) known(row []float64) []float64 {
	row = slices.Clone(row)
	for j, column := range c.pipeline.Schema().Columns {
		if column.Categories != nil && row[j] >= float64(len(column.Categories)) {
			row[j] = -1
		}
	}
	return row
}

// with returns a function that compares other rows with this one.
func (c *comparer) with(row []float64) func(other []float64) (like, unlike []string) {
	mapper := c.pipeline.NewMapper()
	features, err := mapper.Apply(c.known(row))
	if err != nil {
		// The data was read with gaps, which this model's own rule refuses.
		return func([]float64) (like, unlike []string) { return nil, nil }
	}
	features = slices.Clone(features)
	// Of equal matches, that in which the row is most unusual says the most.
	oddness, byOddness := c.gaps(features, c.typical), upTo(len(c.names))
	slices.SortStableFunc(byOddness, func(a, b int) int { return cmp.Compare(oddness[b], oddness[a]) })
	return func(other []float64) (like, unlike []string) {
		otherFeatures, err := mapper.Apply(other)
		if err != nil {
			return nil, nil
		}
		gaps := c.gaps(features, otherFeatures)
		columns := slices.DeleteFunc(slices.Clone(byOddness), func(j int) bool { return gaps[j] == 0 && !c.varies[j] })
		slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(gaps[a], gaps[b]) })
		closest := min(mostColumns, (len(columns)+1)/2)
		for _, j := range columns[:closest] {
			// A value is not like a gap just because it is near the mean that filled it.
			if math.IsNaN(row[j]) == math.IsNaN(other[j]) {
				like = append(like, c.names[j])
			}
		}
		for _, j := range slices.Backward(columns[max(closest, len(columns)-mostColumns):]) {
			if gaps[j] > 0 {
				unlike = append(unlike, c.names[j])
			}
		}
		return like, unlike
	}
}
