package stm

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

// training is one run of the loop that trains every kind of map.
type training struct {
	rows    *trainingRows
	session backend.MapSession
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
	sampleError, err := t.sampleError(ctx)
	if err != nil {
		return err
	}
	t.history = (History{append(t.history.Errors, sampleError), converged})
	if t.keep != nil {
		err = t.keep()
	}
	if t.progress != nil {
		t.progress(Progress{Epoch: len(t.history.Errors), Epochs: t.epochs, Error: sampleError})
	}
	return err
}

// epochOnDevice is the batch step, w = Σh·x / Σh, from sums by (group, winner).
func (t *training) epochOnDevice(ctx context.Context, epoch int) (step backend.Step, err error) {
	if _, err := t.session.Accumulate(ctx, t.operator.scope); err != nil {
		return step, err
	}
	tables := t.operator.tables(t.sigma.At(epoch, t.epochs))
	if !t.rows.frame.cosine {
		return t.session.Update(ctx, tables)
	}
	before, err := t.prototypes()
	if err != nil {
		return step, err
	}
	if step, err = t.session.Update(ctx, tables); err != nil {
		return step, err
	}
	after, err := t.prototypes()
	if err != nil {
		return step, err
	}
	for unit := range t.units {
		if !normalise(t.of(after, unit)) {
			copy(t.of(after, unit), t.of(before, unit))
		}
	}
	step.Shifts = t.shifts(before, after)
	return step, t.session.SetPrototypes(after)
}

func (t *training) prototypes() ([]float32, error) {
	prototypes := make([]float32, t.units*t.rows.columns)
	return prototypes, t.session.Prototypes(prototypes)
}

// of returns one unit's part of the prototypes.
func (t *training) of(prototypes []float32, unit int) []float32 {
	return prototypes[unit*t.rows.columns:][:t.rows.columns]
}

func (t *training) shifts(before, after []float32) []float64 {
	shifts := make([]float64, t.units)
	for unit := range shifts {
		shifts[unit] = simd.Best().Distance(t.of(before, unit), t.of(after, unit))
	}
	return shifts
}

func (t *training) sampleError(ctx context.Context) (float64, error) {
	search, total := newSearch(len(t.rows.watched)), make([]exact.Sum, 1)
	search.Rows = t.rows.watched
	if search.Rows != nil {
		if err := t.session.Assign(ctx, search); err != nil {
			return 0, err
		}
	}
	for _, squared := range search.Distances {
		total[0].Add(t.rows.frame.distance(squared))
	}
	err := collective.AddSums(ctx, t.rows.ranks, total)
	return total[0].Mean(), err
}

func newSearch(rows int) backend.Search {
	return backend.Search{Winners: make([]int32, rows), Distances: make([]float64, rows)}
}
