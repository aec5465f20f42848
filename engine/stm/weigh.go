package stm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/rows"
)

// Weighing is a training step up to its update.
type Weighing struct {
	Winners []int
	// Weights is the operator h, and Activations is h without anchors: φ, or for
	// k-means 1 at the winner. Both are rows x units.
	Weights, Activations []float64
}

// Weigh finds the winners of some rows among some prototypes, and applies the map's
// operator at a radius. It serves a layer that moves the prototypes itself, as
// package layer does. Each slice holds one row of features after another. anchors
// is nil, or for an STM holds each row's point of the grid: NaN for an unlabelled row.
func (m *Model) Weigh(features, prototypes, anchors []float64, sigma float64) (Weighing, error) {
	c := m.description.Settings
	width := m.space.Width()
	count := len(features) / width
	if c.Kind == LVQ || c.Metric != Euclidean || m.description.OwnOperator {
		return Weighing{}, errors.New("a layer starts from a k-means, SOM or STM with Euclidean distance and no custom operator")
	}
	if len(features) != count*width || len(prototypes) != c.Units*width || anchors != nil && (c.Kind != STM || len(anchors) != count*c.Grid.dimensions()) {
		return Weighing{}, fmt.Errorf("give whole rows of %d features, %d prototypes, and anchors only to an STM, one for each row", width, c.Units)
	}
	if !(sigma >= 0) {
		return Weighing{}, fmt.Errorf("the sigma is %g: give 0 or more", sigma)
	}
	narrowRows, narrowPrototypes := rows.Converted[float32](features), rows.Converted[float32](prototypes)
	if !finite(narrowRows) || !finite(narrowPrototypes) {
		return Weighing{}, errors.New("a row or a prototype is not finite: if training diverged, lower its rate")
	}
	plain := c.plainOperator()
	anchored, classes, err := m.anchored(plain, anchors)
	if err != nil {
		return Weighing{}, err
	}
	w := Weighing{Weights: make([]float64, count*c.Units), Activations: make([]float64, count*c.Units)}
	ruler := m.kernels.NewRuler(backend.Measure{})
	for i := range count {
		match := Match{Row: i, index: i, Class: -1, Sigma: sigma}
		var admit func(unit int) bool
		if classes != nil {
			match.Class = classes[i]
			if match.Class >= 0 && anchored.scope == backend.OwnGroup {
				admit = func(unit int) bool { return int(m.regions[unit]) == match.Class }
			}
		}
		ruler.From(narrowRows[i*width:][:width])
		match.Winner, _ = ruler.Nearest(narrowPrototypes, admit)
		w.Winners = append(w.Winners, match.Winner)
		anchored.weigh(match, w.Weights[i*c.Units:][:c.Units])
		plain.weigh(match, w.Activations[i*c.Units:][:c.Units])
	}
	return w, nil
}

// anchored multiplies an operator by ψ for some rows, and returns their classes
// if it is those that have anchors: a point stands for the class of the nearest.
func (m *Model) anchored(o operator, coordinates []float64) (operator, []int, error) {
	if coordinates == nil {
		return o, nil, nil
	}
	c := m.description.Settings
	points := slices.Collect(slices.Chunk(coordinates, c.Grid.dimensions()))
	anchors := slices.Repeat(rowAnchors{{math.NaN()}}, len(points))
	for i, point := range points {
		if slices.ContainsFunc(point, math.IsNaN) {
			continue
		}
		point, err := c.Grid.complete(point)
		if err != nil {
			return o, nil, fmt.Errorf("the anchor of row %d: %w", i, err)
		}
		anchors[i] = c.Grid.place(point)
	}
	if c.Anchors == nil {
		return o.byRow(c.Grid, anchors, c.AnchorSigma), nil, nil
	}
	places, _, err := anchorPlaces(c.Grid, c.Anchors, m.description.Classes)
	if err != nil {
		return o, nil, err
	}
	classes, known := slices.Repeat([]int{-1}, len(points)), anchors.knownRows()
	for _, i := range known {
		classes[i], _ = c.Grid.nearest(anchors[i], places)
	}
	return c.stmOperator(o, places, len(known), len(points)), classes, nil
}
