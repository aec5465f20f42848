package simd

// combineVectors returns how many of the totals it has done.
func (k *Kernels) combineVectors(totals, weights, matrix []float64, stride int) (done int) {
	if k.lanes < 8 {
		return k.combineByRows(totals, weights, matrix, stride)
	}
	combineAVX2(totals, weights, matrix, stride)
	return len(totals) &^ 3
}
