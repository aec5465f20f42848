package prepare

// step is one stage of a pipeline. Its exported fields are its saved form.
type step interface {
	traits() traits
	// features names the step's outputs, or reports that it cannot take the inputs.
	features(inputs []string) ([]string, error)
	// apply may overwrite src.
	apply(dst, src []float64)
	// invert goes back from outputs to inputs, as nearly as it can.
	invert(dst, src []float64)
}

// traits is all that a pipeline knows of a step besides its arithmetic. A step
// that gives only a name is linear, and has one output for each input.
type traits struct {
	// name stands for the step in a saved model.
	name string
	// version is the first of the model file to have the step, if later than 1.
	version int
	// nonlinear says that the output of a blend is not the blend of the outputs.
	nonlinear bool
	// mixes says that an output depends on several inputs.
	mixes bool
	// categories, for each input, are those that get an output of their own.
	categories [][]string
	// marks are the inputs whose gaps get an output of their own, after all the others.
	marks []mark
	// divisor is set if the step only divides every input by it.
	divisor float64
	// tails are those that the step draws in.
	tails []Tail
}

// emptySteps returns one of each step that a saved model may name.
func emptySteps() []step {
	return []step{&transform{}, &toLogicle{}, &oneHot{}, &markGaps{}, &drawIn{}, &fill{}, &rescale{}, &divide{}, &weigh{}, &bend{}, &stretch{}, &project{}, &encode{}}
}
