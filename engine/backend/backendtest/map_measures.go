package backendtest

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// measuredCases are the map cases again, for a backend that has MeasuresMaps. Each has Manhattan
// distance, and they take turns at gaps, weights, and all three together.
func measuredCases() (cases []mapCase) {
	const mostRows, mostUnits = 60, 130
	plain := mapCases()
	for k := range plain {
		// The reference is slow, and the plain cases have tried many rows and units.
		plain[k] = plain[k].firstRows(mostRows)
	}
	for k, c := range plain {
		if c.units() > mostUnits {
			continue
		}
		all := c.byManhattan().withGaps().withWeights()
		cases = append(cases, c.byManhattan(), []mapCase{c.withGaps(), all, c.withWeights()}[k%3])
	}
	return append(cases, plain[0].byManhattan().withGaps().withWeights(), plain[0].withWeights(), plain[5].byManhattan().withWeights())
}

func (c mapCase) firstRows(most int) mapCase {
	c.rows = min(c.rows, most)
	c.values = c.values[:c.rows*c.columns]
	c.rowGroups = c.rowGroups[:c.rows]
	if c.bytes != nil {
		c.bytes = c.bytes[:len(c.values)]
	}
	return c
}

func (c mapCase) byManhattan() mapCase {
	c.name += ", Manhattan"
	c.measure.Manhattan = true
	return c
}

func (c mapCase) withWeights() mapCase {
	r := c.random()
	c.name += ", weights"
	c.weights = generate(c.rows, func() int32 { return 1 + r.Int32N(math.MaxInt32)>>r.IntN(4) })
	return c
}

// withGaps leaves every third row whole, and every row its first value.
func (c mapCase) withGaps() mapCase {
	if c.bytes != nil {
		return c
	}
	r := c.random()
	c.name += ", gaps"
	c.values = slices.Clone(c.values)
	for at := range c.values {
		if at/c.columns%3 > 0 && at%c.columns > 0 && r.IntN(3) == 0 {
			c.values[at] = backend.Gap()
		}
	}
	gaps := &backend.Gaps{LayerWeights: []float64{1, 3}[:min(2, c.columns)]}
	for j := range c.columns {
		gaps.Widths = append(gaps.Widths, 1/float64(1+j%3))
		gaps.Layers = append(gaps.Layers, int32(j%2))
	}
	c.measure.Gaps = gaps
	return c
}

func (c mapCase) weight(i int) int64 {
	if c.weights == nil {
		return 1
	}
	return int64(c.weights[i])
}

func (c mapCase) lacks(i, j int) bool { return c.measure.Gaps != nil && backend.IsGap(c.row(i)[j]) }

// distance is the squared one from row i, as backend.Measure defines it.
func (c mapCase) distance(i int, prototype []float32) float64 {
	factors := slices.Repeat([]float32{1}, c.columns)
	if gaps := c.measure.Gaps; gaps != nil {
		gaps.Factors(factors, c.row(i), make([]float64, 2*len(gaps.LayerWeights)))
	}
	var p exact.Partials
	if c.measure.Manhattan {
		p.AddWeightedSizes(c.row(i), prototype, factors)
		return p.Total() * p.Total()
	}
	p.AddWeighted(c.row(i), prototype, factors)
	return p.Total()
}

func (c mapCase) planes(f backend.FixedPoint) int {
	return backend.MapSpec{FixedPoint: f, Measure: c.measure}.Planes()
}
