package prepare

import "slices"

// Unscale undoes the linear steps alone, so a blend of its results is the result
// of the blend. Transformed columns stay so, as do [Pipeline.Tails], and each
// category keeps its feature.
func (p *Pipeline) Unscale(features []float64) []float64 {
	row := slices.Clone(features)
	for k, s := range slices.Backward(p.steps) {
		switch s.(type) {
		case *transform, *oneHot, *drawIn:
			return row
		}
		inputs := make([]float64, p.widths[k])
		s.invert(inputs, row)
		row = inputs
	}
	return row
}
