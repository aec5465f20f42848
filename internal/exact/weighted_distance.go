package exact

import "math"

// AddWeighted is Add with each square multiplied by its column's factor.
func (p *Partials) AddWeighted(x, w, factors []float32) {
	for j, value := range x {
		d := float64(value) - float64(w[j])
		p[j&7] += float64(float64(d*d) * float64(factors[j]))
	}
}

// AddWeightedSizes is AddWeighted for the differences' sizes in place of their squares.
func (p *Partials) AddWeightedSizes(x, w, factors []float32) {
	for j, value := range x {
		d := float64(value) - float64(w[j])
		p[j&7] += float64(math.Abs(d) * float64(factors[j]))
	}
}
