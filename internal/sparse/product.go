package sparse

// Combine sets dst to Σ values[k]·matrix[rows[k]], in order of k and with each
// product rounded. The matrix is len(dst) wide. With ξ and P this is a row's
// logits; with a group and its batch's s - y it is a vertex's gradient.
func Combine(dst []float64, rows []int32, values, matrix []float64) {
	clear(dst)
	for k, value := range values {
		for c, cell := range matrix[int(rows[k])*len(dst):][:len(dst)] {
			dst[c] += float64(value * cell)
		}
	}
}
