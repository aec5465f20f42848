package stm

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/rows"
)

// seatPrototypes lets units stand in for rows, each drawn in proportion to those that it won.
// A point is a prototype, followed by the mean distance of its rows.
func (p *panel) seatPrototypes() {
	m := p.model
	hits := m.unitWeights()
	p.points.Device = rows.On(p.options.Backend)
	p.metric = m.spreadMetric
	step := max(1, total(hits)/float64(silhouetteRows(m.space.Width())))
	passed := 0.0
	for unit, weight := range hits {
		passed += weight
		var point []float32
		for float64(len(p.winners))*step < passed {
			if point == nil {
				point = append(slices.Clone(m.prototype(unit)), float32(m.meanDistances[unit]))
			}
			p.points.Vectors = append(p.points.Vectors, point)
			p.points.Weights = append(p.points.Weights, 1)
			p.winners = append(p.winners, unit)
		}
	}
}

// spreadMetric estimates the distance between the rows of two units, given such points. It takes
// each row to lie off its prototype at a right angle to the line between them, as most do in many dimensions.
func (m *Model) spreadMetric(others [][]float32) func(distances []float64, from []float32) {
	width := m.space.Width()
	prototypes := make([][]float32, len(others))
	for j, other := range others {
		prototypes[j] = other[:width]
	}
	between := m.metric(false)(prototypes)
	isSquared := m.description.Settings.Metric == Cosine
	return func(distances []float64, from []float32) {
		between(distances, from[:width])
		for j, apart := range distances {
			own, other := float64(from[width]), float64(others[j][width])
			distances[j] = apart + own + other
			if !isSquared {
				distances[j] = math.Sqrt(float64(apart*apart) + float64(own*own) + float64(other*other))
			}
		}
	}
}
