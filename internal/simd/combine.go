package simd

// Combine adds Σ weights[k]·(row k of a matrix) to totals. The rows start stride
// apart. It gives the bits of one AddScaled for each row, in order.
func (k *Kernels) Combine(totals, weights, matrix []float64, stride int) {
	if len(weights) == 0 {
		return
	}
	matrix = matrix[:(len(weights)-1)*stride+len(totals)]
	for j := k.combineVectors(totals, weights, matrix, stride); j < len(totals); j++ {
		total := totals[j]
		for row, weight := range weights {
			total += float64(weight * matrix[row*stride+j])
		}
		totals[j] = total
	}
}

// combineByRows does all of Combine, and so returns the length of totals.
func (k *Kernels) combineByRows(totals, weights, matrix []float64, stride int) (done int) {
	for row, weight := range weights {
		k.AddScaled(totals, weight, matrix[row*stride:][:len(totals)])
	}
	return len(totals)
}
