//go:build !amd64 && !arm64

package simd

func (k *Kernels) combineVectors(totals, weights, matrix []float64, stride int) (done int) {
	return k.combineByRows(totals, weights, matrix, stride)
}
