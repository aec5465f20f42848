package simd

// combineVectors returns how many of the totals it has done.
func (k *Kernels) combineVectors(totals, weights, matrix []float64, stride int) (done int) {
	whole := len(totals) &^ 15
	if k.lanes < 8 || whole == 0 {
		return k.combineByRows(totals, weights, matrix, stride)
	}
	combineNEON(totals[:whole], weights, matrix, stride)
	return whole + k.combineByRows(totals[whole:], weights, matrix[whole:], stride)
}
