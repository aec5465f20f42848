package backend

import "context"

// Coordinates is a sparse matrix ξ of rows x vertices. Row i has the entries
// Starts[i] up to Starts[i+1], which name each vertex at most once; a row may
// have none.
type Coordinates struct {
	Starts   []int
	Vertices []int32
	Values   []float64
}

// Rows returns the number of rows.
func (c Coordinates) Rows() int { return len(c.Starts) - 1 }

// Loss is what a network's training minimises.
type Loss int

// The losses.
const (
	// CrossEntropy is that of the softmax of a row's logits against its label.
	CrossEntropy Loss = iota
	// SquaredError is that of a row's one logit against its target. The step takes
	// half their difference in place of s - y, so that its damping still holds.
	SquaredError
)

// SimplicialSpec describes the rows of a simplicial map neural network. There
// is at least one row, vertex and class.
type SimplicialSpec struct {
	Coordinates       Coordinates
	Vertices, Classes int
	// Labels holds each row's class, and batch b the rows BatchStarts[b] up to
	// BatchStarts[b+1], possibly none. Rows after the last batch are only for
	// Predict. A session that never calls Step may leave both nil.
	Labels      []int32
	BatchStarts []int
	// Targets takes the place of Labels under SquaredError.
	Targets []float64
	// RowWeights, if set, multiplies each row's loss, gradient and mass. A backend
	// whose Capabilities lack WeighsRows is given none.
	RowWeights []float64
	// Loss is refused with ErrUnsupported unless it is among the backend's Capabilities.
	Loss Loss
	// Passes is about how many times each batch will be trained on; 0 is once.
	// It only helps to choose a device, and never limits a session.
	Passes int
}

// SimplicialSession holds coordinates ξ and weights P on a device. Weights are
// Vertices x Classes, and must be set before any other step.
//
// Sums run in the order of a row's entries, of classes and of rows, so one
// backend gives the same bits on every run and any number of threads.
type SimplicialSession interface {
	SetWeights(weights []float64) error
	Weights(dst []float64) error
	// Predict writes the logits ξ·P, rows x Classes.
	Predict(ctx context.Context, logits []float64) error
	// Step trains on the given batches, one after another. With s the softmax
	// of a row's logits and y its one-hot label, a batch sums the gradient
	// G[t] = Σ ξ_t·(s - y) and the mass m[t] = Σ ξ_t of each vertex, and sets
	//
	//	P[t] -= rate·G[t] / max(1, rate·m[t]/2).
	//
	// It returns the summed loss of the rows, each taken just before
	// its batch's step.
	Step(ctx context.Context, batches []int, rate float64) (loss float64, err error)
	Close() error
}
