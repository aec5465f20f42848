package neural

// Trainer finds the gradients by which a network and a map are trained.
type Trainer interface {
	Open(task *Task) (Session, error)
}

// Task is a network, a map on its codes, and a batch of rows. A session shares all
// their values, so the caller changes them in place between its calls.
//
// A row's loss has two parts. One is the squared difference between its target and
// the decoder's output, which is first brought within Lowest and Highest. The other is
//
//	Σⱼ hⱼ·dⱼ/2 + Repulsion·(Σⱼ hⱼ)·log Σⱼ exp(-dⱼ/2)
//
// where dⱼ is the squared distance from the row's code to prototype j. The first term is the
// map's own loss, which is least when all codes are the same. The second keeps them apart.
type Task struct {
	Machine Machine
	Network Network
	// Prototypes is units x the code's width.
	Prototypes []float32
	// Inputs and Targets are rows x features.
	Inputs, Targets []float32
	// Lowest and Highest are each feature's extremes among the training rows.
	Lowest, Highest []float32
	// Weigh writes the operator h, which arrives all zeros, given d. Both are rows x units.
	Weigh func(h, squared []float32)
	// DecoderWeight multiplies the first part of the loss.
	DecoderWeight, Repulsion float32
}

// Session is a Trainer at work on one Task.
type Session interface {
	// Gradients returns the loss, summed over the batch, and its gradient by each layer's weights and
	// then by the prototypes, with h held fixed. They are valid until the next call.
	Gradients() (loss float64, gradients [][]float32, err error)
	Close() error
}
