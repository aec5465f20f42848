package smnn

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
)

const backgroundRows = 16

// Background returns the typical rows that [Model.Reasons] compares a row with:
// up to 16 vertices, which rest on the model and its seed alone. One that stands for
// many training rows may come more than once.
func (m *Model) Background() []Vertex {
	var background []Vertex
	for _, t := range m.background() {
		background = append(background, m.vertex(t))
	}
	return background
}

// chooseBackground sorts a sample of the support by answer, and cuts it into equal strata.
// From the middle of each it takes the vertex that keeps the chosen ones' mean nearest the
// sample's. So both answers and columns are more typical than a plain sample's would be.
func (m *Model) chooseBackground() []int {
	const mostSampled = 2048
	points := m.vertices.points
	sample := m.sampleSupport(mostSampled, "background")
	m.sortByAnswer(sample)
	mean := points.Gather(sample).Mean()
	chosen := make([]int, min(backgroundRows, len(sample)))
	// wanted is the point that would bring the chosen ones' mean back to the sample's.
	wanted := slices.Clone(mean)
	for k := range chosen {
		stratum := sample[k*len(sample)/len(chosen) : (k+1)*len(sample)/len(chosen)]
		margin := len(stratum) / 3
		chosen[k] = slices.MinFunc(stratum[margin:len(stratum)-margin], func(a, b int) int {
			return cmp.Compare(vector.SquaredDistance(points.At(a), wanted), vector.SquaredDistance(points.At(b), wanted))
		})
		vector.AddScaled(wanted, 1, mean)
		vector.AddScaled(wanted, -1, points.At(chosen[k]))
	}
	slices.SortStableFunc(chosen, func(a, b int) int { return cmp.Compare(m.vertices.rows[a], m.vertices.rows[b]) })
	return chosen
}

// sampleSupport returns up to so many vertices, each as often as its rows' weight earns it.
func (m *Model) sampleSupport(most int, purpose string) []int {
	v := &m.vertices
	random := exact.NewRandom(m.description.Settings.Seed, purpose)
	total := vector.Sum(v.masses)
	if !(total > 0) || math.IsInf(total, 0) {
		return random.Sample(len(v.rows), most)
	}
	// The vertices are laid end to end in random order, and picked at even steps.
	step := total / float64(most)
	reached := 0.0
	var sample []int
	for _, t := range random.Sample(len(v.rows), len(v.rows)) {
		reached += v.masses[t]
		for len(sample) < most && (float64(len(sample))+0.5)*step <= reached {
			sample = append(sample, t)
		}
	}
	return sample
}

// sortByAnswer orders vertices by their number, or by their likeliest class and its lead over the least.
func (m *Model) sortByAnswer(vertices []int) {
	answer := func(t int) (class int, size float64) {
		weights := m.weights[t*m.outputs():][:m.outputs()]
		if m.Regresses() {
			return 0, weights[0]
		}
		return slices.Index(weights, slices.Max(weights)), slices.Max(weights) - slices.Min(weights)
	}
	slices.SortStableFunc(vertices, func(a, b int) int {
		classA, sizeA := answer(a)
		classB, sizeB := answer(b)
		return cmp.Or(classA-classB, cmp.Compare(sizeA, sizeB))
	})
}

// Neighbour is a vertex, and its distance from a row in scaled space.
type Neighbour struct {
	Vertex
	Distance float64
}

// nearestOther returns nil if no vertex has another class.
func (m *Model) nearestOther(features []float64, class int) *Neighbour {
	if m.Regresses() {
		return nil
	}
	v := &m.vertices
	nearest := -1
	least := math.Inf(1)
	for t := range v.rows {
		if int(v.labels[t]) == class {
			continue
		}
		if square := vector.SquaredDistance(v.points.At(t), features); square < least {
			nearest = t
			least = square
		}
	}
	if nearest < 0 {
		return nil
	}
	return &Neighbour{m.vertex(nearest), math.Sqrt(least)}
}
