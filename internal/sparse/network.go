package sparse

import "github.com/topolearn/topolearn/internal/simd"

// Network is the CPU's one implementation of the loss and the step of a
// backend.SimplicialSession. Its callers differ only in how they sum a batch's
// gradient: in row order, or in fixed point.
type Network struct {
	Kernels *simd.Kernels
	// Weights is P, vertices x classes.
	Weights []float64
}

// Logits sets dst to ξ·P, for a row with the given coordinates.
func (n Network) Logits(dst []float64, vertices []int32, values []float64) {
	n.Kernels.Blend(dst, vertices, values, n.Weights)
}

// RowGradient sets dst to s - y, the gradient of a row's cross-entropy by its
// logits, and returns that loss. By Theorem 1, vertex t gets ξ_t times it.
func (n Network) RowGradient(dst []float64, vertices []int32, values []float64, label int) (loss float64) {
	n.Logits(dst, vertices, values)
	own := dst[label]
	loss = n.Kernels.Softmax(dst) - own
	dst[label]--
	return loss
}

// TargetGradient is RowGradient for the squared error of a network with one output.
func (n Network) TargetGradient(dst []float64, vertices []int32, values []float64, target float64) (loss float64) {
	n.Logits(dst, vertices, values)
	miss := dst[0] - target
	dst[0] = miss / 2
	return miss * miss
}

// Step moves a vertex down a batch's gradient Σ ξ_t·(s - y). A large mass Σ ξ_t
// damps the rate, so that the step cannot overshoot.
func (n Network) Step(vertex int, gradient []float64, mass, rate float64) {
	step := rate / max(1, rate*mass/2)
	n.Kernels.AddScaled(n.Weights[vertex*len(gradient):][:len(gradient)], -step, gradient)
}
