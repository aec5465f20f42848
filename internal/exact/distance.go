// Package exact holds the arithmetic that every device must agree on: the
// reference distance, the error bound of a fast search, integer sums, exp and
// log, and random choices as hashes.
//
// Products are written float64(a*b), which forbids the compiler to fuse them
// with a sum, as it otherwise does on arm64.
package exact

// Partials are the eight running sums of the reference distance: enough to
// fill a vector register, in an order that every device can follow.
type Partials [8]float64

// Add takes in the columns of x and w, the first of which must be a multiple
// of eight columns into the row.
func (p *Partials) Add(x, w []float32) {
	w = w[:len(x)]
	for j, value := range x {
		d := float64(value) - float64(w[j])
		p[j&7] += float64(d * d)
	}
}

// Total folds the partial sums.
func (p *Partials) Total() float64 {
	return ((p[0] + p[4]) + (p[2] + p[6])) + ((p[1] + p[5]) + (p[3] + p[7]))
}

// Distance is the reference squared distance, which decides every winner.
func Distance(x, w []float32) float64 {
	var p Partials
	p.Add(x, w)
	return p.Total()
}
