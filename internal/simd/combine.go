package simd

// Combine adds Σ weights[k]·(row k of a matrix) to totals. The rows start stride
// apart. It gives the bits of one AddScaled for each row, in order.
func (k *Kernels) Combine(totals, weights, matrix []float64, stride int) {
	if len(weights) == 0 {
		return
	}
	matrix = matrix[:(len(weights)-1)*stride+len(totals)]
	whole := len(totals) &^ (k.lanes/2 - 1)
	k.combine(totals[:whole], weights, matrix, stride)
	combinePortable(totals[whole:], weights, matrix[whole:], stride)
}

func combinePortable(totals, weights, matrix []float64, stride int) {
	for j, total := range totals {
		for row, weight := range weights {
			total += float64(weight * matrix[row*stride+j])
		}
		totals[j] = total
	}
}

// combineByRows is for a set with no kernel of its own for so many totals.
func (k *Kernels) combineByRows(totals, weights, matrix []float64, stride int) {
	for row, weight := range weights {
		k.AddScaled(totals, weight, matrix[row*stride:][:len(totals)])
	}
}
