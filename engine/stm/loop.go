package stm

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
)

// training is one run of the loop that trains every kind of map.
type training struct {
	rows    *rows.Set
	session *rows.Session
	units   int
	// unitClasses is what the operator's scope compares a row's class with.
	unitClasses []int32

	operator    operator
	epochs      int
	sigma, rate Schedule
	// batchSize is the rows of an online step, or 0 for the batch step.
	batchSize int
	// stillness is the sum of squared moves at which the map has converged.
	stillness float64
	revives   bool
	random    exact.Random
	progress  func(Progress)
	// earlier is nil unless this is an update.
	earlier *earlier
	present presence

	// history holds the epochs that are over, and keep, if set, is told of each.
	history History
	keep    func() error
}

// History records how training went.
type History struct {
	// Errors holds Progress.Error for each epoch that ran.
	Errors []float64 `json:"errors"`
	// Converged says that the last epoch's moves were within the tolerance.
	Converged bool `json:"converged"`
}

// run trains the session's prototypes. Each epoch finds winners, weighs the
// rows by the operator, and moves the prototypes.
func (t *training) run(ctx context.Context) (History, error) {
	runEpoch := t.epochOnDevice
	if t.operator.stepsOnHost(t.batchSize) {
		runEpoch = newHostStep(t).epoch
	}
	if t.earlier != nil {
		runEpoch = t.earlier.holdBack(t.session, t.present, runEpoch)
	}
	annealed := !t.sigma.constant() || !t.rate.constant()
	for epoch := len(t.history.Errors); epoch < t.epochs && (annealed || !t.history.Converged); epoch++ {
		step, err := runEpoch(ctx, epoch)
		if err == nil {
			err = t.finishEpoch(ctx, step)
		}
		if err != nil {
			return t.history, err
		}
	}
	return t.history, nil
}

// finishEpoch revives empty units, and records how the epoch went.
func (t *training) finishEpoch(ctx context.Context, step backend.Step) error {
	moves := 0.0
	for _, shift := range step.Shifts {
		moves += shift
	}
	converged := moves <= t.stillness
	if t.revives && slices.Contains(step.Weights, 0) {
		revived, err := t.revive(ctx, step.Weights)
		if err != nil {
			return err
		}
		converged = converged && !revived
	}
	sampleError, err := t.session.SampleError(ctx)
	if err != nil {
		return err
	}
	t.history.Errors = append(t.history.Errors, sampleError)
	t.history.Converged = converged
	if t.keep != nil {
		err = t.keep()
	}
	if t.progress != nil {
		t.progress(Progress{Epoch: len(t.history.Errors), Epochs: t.epochs, Error: sampleError})
	}
	return err
}

// epochOnDevice is the batch step, w = Σh·x / Σh, from sums by (group, winner).
func (t *training) epochOnDevice(ctx context.Context, epoch int) (backend.Step, error) {
	return t.session.Epoch(ctx, t.operator.scope, t.operator.tables(t.sigma.At(epoch, t.epochs)))
}

// of returns one unit's prototype, out of all.
func (t *training) of(prototypes []float32, unit int) []float32 {
	return prototypes[unit*t.rows.Width():][:t.rows.Width()]
}
