package stm

import (
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// leastExponent cuts a Gaussian off near 1e-40: far enough under
// backend.LeastWeight to change no unit that moves, and it saves most of the
// work of a narrow neighbourhood.
const leastExponent = -92

func gaussian(squared, sigma float64) float64 {
	if squared == 0 {
		return 1
	}
	if exponent := -squared / (2 * sigma * sigma); exponent > leastExponent {
		return exact.Exp(exponent)
	}
	return 0
}

// neighbourhood is φ, the weight of a unit by its grid distance from the winner.
type neighbourhood struct {
	grid   Grid
	kernel Kernel
	// stencil is for the radius that was last asked for.
	stencil *backend.Stencil
	sigma   float64
}

// tables is φ for a backend: a pass along each axis where it is separable.
func (n *neighbourhood) tables(sigma float64) backend.Operator {
	if sigma == 0 {
		return backend.Operator{}
	}
	if n.kernel == Bubble || n.grid.Hex {
		return backend.Operator{Stencil: n.at(sigma)}
	}
	var operator backend.Operator
	shape := n.grid.shape()
	for axis, length := range shape[:n.grid.dimensions()] {
		weights := make([]float64, length)
		for apart := range weights {
			var at place
			at[axis] = float64(apart)
			weights[apart] = gaussian(n.grid.squared(place{}, at), sigma)
		}
		operator.Axes = append(operator.Axes, weights)
	}
	return operator
}

// at is φ by offset. Hexagonal columns are counted in halves.
func (n *neighbourhood) at(sigma float64) *backend.Stencil {
	if n.stencil != nil && n.sigma == sigma {
		return n.stencil
	}
	g, parts := n.grid, 1
	if g.Hex {
		parts = 2
	}
	offsets := Grid{Rows: g.Rows, Columns: g.Columns * parts, Layers: max(1, g.Layers)}
	stencil := &backend.Stencil{Extent: [3]int32{int32(offsets.Rows), int32(offsets.Columns), int32(offsets.Layers)}}
	for _, at := range g.unitPlaces() {
		stencil.Positions = append(stencil.Positions, [3]int32{int32(at[0]), int32(at[1] * float64(parts)), int32(at[2])})
	}
	for _, at := range offsets.unitPlaces() {
		at[1] /= float64(parts)
		stencil.Weights = append(stencil.Weights, n.weight(g.squared(place{}, at), sigma))
	}
	n.stencil, n.sigma = stencil, sigma
	return stencil
}

func (n *neighbourhood) weight(squared, sigma float64) float64 {
	switch {
	case n.kernel == Gaussian:
		return gaussian(squared, sigma)
	case squared <= sigma*sigma:
		return 1
	}
	return 0
}

// anchorWeights is ψ by (group, unit), scaled so that each unit's largest is 1.
// The last group is the unlabelled rows.
func anchorWeights(g Grid, anchors []place, sigma, unlabelled float64) []float64 {
	units := g.Units()
	psi := make([]float64, (len(anchors)+1)*units)
	for unit, at := range g.unitPlaces() {
		_, least := g.nearest(at, anchors)
		for class, anchor := range anchors {
			psi[class*units+unit] = gaussian(g.squared(at, anchor)-least, sigma)
		}
		psi[len(anchors)*units+unit] = unlabelled
	}
	return psi
}

// unlabelledWeight keeps many unlabelled rows from drowning a few labels.
func unlabelledWeight(labelled, rows int) float64 {
	return min(1, float64(labelled)/float64(max(1, rows-labelled)))
}
