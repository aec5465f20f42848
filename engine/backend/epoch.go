package backend

import "context"

// Epoch is a map's batch epoch, and what is wanted of its new prototypes.
type Epoch struct {
	// Scope is Accumulate's, and Operator is Update's.
	Scope    Scope
	Operator Operator
	// Search, unless nil, is assigned by the new prototypes.
	Search *Search
	// Prototypes, unless nil, receives them.
	Prototypes []float32
}

// EpochRunner is a MapSession that gains by being given a whole epoch at once,
// as a card does, which must otherwise be waited for after each step.
type EpochRunner interface {
	MapSession
	// RunEpoch has the results of [Epoch.RunInSteps], and leaves the session as that would.
	RunEpoch(ctx context.Context, epoch Epoch) (Step, error)
}

// Run runs the epoch on any session, as one step if it is an EpochRunner.
func (e Epoch) Run(ctx context.Context, session MapSession) (Step, error) {
	if runner, ok := session.(EpochRunner); ok {
		return runner.RunEpoch(ctx, e)
	}
	return e.RunInSteps(ctx, session)
}

// RunInSteps runs the epoch by Accumulate, Update, Assign and Prototypes.
func (e Epoch) RunInSteps(ctx context.Context, session MapSession) (Step, error) {
	if _, err := session.Accumulate(ctx, e.Scope); err != nil {
		return Step{}, err
	}
	step, err := session.Update(ctx, e.Operator)
	if err == nil && e.Search != nil {
		err = session.Assign(ctx, *e.Search)
	}
	if err == nil && e.Prototypes != nil {
		err = session.Prototypes(e.Prototypes)
	}
	return step, err
}
