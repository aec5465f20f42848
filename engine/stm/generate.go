package stm

import (
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/exact"
)

// DefaultSmoothing blends neighbouring prototypes without showing both at once.
const DefaultSmoothing = 0.4

// Generate returns the data that a point of the grid stands for, in the
// original columns and units.
func (m *Model) Generate(at Point) ([]float64, error) {
	return m.GenerateSmoothed(at, DefaultSmoothing)
}

// GenerateSmoothed is Generate with another radius, in grid units, for the
// blend; 0 takes the nearest prototype. It is the paper's Algorithm 3, with the
// activations scaled to sum to 1.
func (m *Model) GenerateSmoothed(at Point, smoothing float64) ([]float64, error) {
	g, err := m.needGrid("generating")
	if err != nil {
		return nil, err
	}
	if at, err = g.complete(at); err != nil {
		return nil, err
	}
	if !(smoothing >= 0) {
		return nil, fmt.Errorf("the smoothing is %g: give 0 or more", smoothing)
	}
	centre, places := g.place(at), g.unitPlaces()
	// Measured from the nearest unit, a narrow blend cannot underflow.
	_, least := g.nearest(centre, places)
	blend, total := make([]float64, m.space.Width()), 0.0
	for unit, other := range places {
		if activation := gaussian(g.squared(centre, other)-least, smoothing); activation > 0 {
			m.kernels.AddScaled(blend, activation, rows.Converted[float64](m.prototype(unit)))
			total += activation
		}
	}
	for j := range blend {
		blend[j] /= total
	}
	rows.Constrain(m.space.Metric, blend)
	return m.space.Original(blend), nil
}

// Path returns evenly spaced points from one point to another, both included.
// On a torus it takes the shorter way round.
func (g Grid) Path(from, to Point, steps int) ([]Point, error) {
	if steps < 2 {
		return nil, fmt.Errorf("a path of %d steps cannot hold both its ends: give 2 or more", steps)
	}
	from, err := g.complete(from)
	if err != nil {
		return nil, err
	}
	if to, err = g.complete(to); err != nil {
		return nil, err
	}
	path := []Point{from}
	for step := 1; step < steps-1; step++ {
		at := g.place(from)
		for axis, way := range g.offset(at, g.place(to)) {
			at[axis] += way * float64(step) / float64(steps-1)
		}
		path = append(path, g.pointAt(at))
	}
	return append(path, to), nil
}

// RandomPoints returns points drawn evenly from the whole grid.
func (g Grid) RandomPoints(count int, seed uint64) []Point {
	points, random := make([]Point, max(0, count)), exact.NewRandom(seed, "generate")
	for i := range points {
		for axis := range g.dimensions() {
			points[i] = append(points[i], random.Fork(i).Uniform(axis)*g.span(axis))
		}
	}
	return points
}

// ClassPoint returns the point that stands for a class: its anchor or, on a map
// without anchors, the unit that wins the most training rows of that class.
func (m *Model) ClassPoint(class string) (Point, error) {
	g, err := m.needGrid("generating")
	if err != nil {
		return nil, err
	}
	classes := m.description.Classes
	if len(classes) == 0 {
		return nil, fmt.Errorf("the map has no classes, so %q stands for no point: train it with labels, or give a point of the %v grid", class, g)
	}
	index, found := spelling.NewIndex(classes).Find(class)
	if !found {
		return nil, fmt.Errorf("the map has no class %q: its classes are %s", class, quote.List(classes...))
	}
	if anchor, ok := m.description.Settings.Anchors[classes[index]]; ok {
		return g.complete(slices.Clone(anchor))
	}
	best, most := -1, 0.0
	for unit, label := range m.labels {
		if own := float64(m.hits[unit]) * m.purities[unit]; int(label) == index && own > most {
			best, most = unit, own
		}
	}
	if best < 0 {
		return nil, fmt.Errorf("class %q is the commonest at no unit: train an STM, or a larger map", class)
	}
	return g.Point(best), nil
}
