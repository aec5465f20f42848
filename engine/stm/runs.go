package stm

import (
	"cmp"
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// result is a run, from one start.
type result struct {
	prototypes []float32
	History    History `json:"history"`
	// Inertia is set where there are runs to compare.
	Inertia float64 `json:"inertia"`
}

// usualEpochsToConverge stands for the length of a run that may stop early,
// whose Epochs is only a cap.
const usualEpochsToConverge = 30

// passesLeft estimates how many more times training will search all the rows.
func (f *fitting) passesLeft() int {
	epochs := max(0, f.Epochs)
	if f.stopsWhenStill() {
		epochs = min(epochs, usualEpochsToConverge)
	}
	done := min(epochs, len(f.Current.History.Errors))
	// One last pass labels the units.
	return max(0, (f.Restarts-f.Run)*epochs-done) + 1
}

// train makes the runs that are left, and a model of the best.
func (f *fitting) train(ctx context.Context) (m *Model, err error) {
	f.session, err = f.rows.Open(ctx, backend.MapSpec{
		Units: f.Units, UnitGroups: f.unitClasses, Passes: f.passesLeft(), HostSteps: f.operator.stepsOnHost(f.BatchSize), Spreads: f.onGrid(),
	})
	if err != nil {
		return nil, err
	}
	lastIsBest := false
	for ; f.Run < f.Restarts; f.Run++ {
		run, err := f.runOnce(ctx, exact.NewRandom(f.Seed, "run").Fork(f.Run))
		if err != nil {
			return nil, err
		}
		lastIsBest = f.Run == 0 || run.Inertia < f.Best.Inertia
		if lastIsBest {
			f.Best = run
		}
	}
	// Setting the same prototypes again would make the session rebuild its searches.
	if !lastIsBest {
		if err := f.session.SetPrototypes(f.Best.prototypes); err != nil {
			return nil, err
		}
	}
	m, err = f.newModel(ctx)
	if err == nil && f.Refine > 0 {
		err = f.refine(ctx, m)
	}
	return m, err
}

func (f *fitting) runOnce(ctx context.Context, random exact.Random) (run result, err error) {
	if f.Current.prototypes == nil {
		if f.Current.prototypes, err = f.settledStart(ctx, random.Fork(0)); err != nil {
			return run, err
		}
	}
	t, err := f.mainTraining(ctx, random.Fork(1))
	if err != nil {
		return run, err
	}
	run, err = f.finishRun(ctx, t)
	if err != nil || f.Restarts == 1 {
		return run, err
	}
	survey, err := f.session.Survey(ctx, math.Inf(1))
	if err == nil {
		run.Inertia = survey.Inertia.Total()
	}
	return run, err
}

// settledStart completes an LVQ's start with a few epochs of k-means within each class.
func (f *fitting) settledStart(ctx context.Context, random exact.Random) ([]float32, error) {
	const settlingEpochs = 5
	start, err := f.start(ctx, random)
	if err != nil || f.Kind != LVQ || f.Start == StartGiven {
		return start, err
	}
	if err := f.session.SetPrototypes(start); err != nil {
		return nil, err
	}
	if _, err := f.newTraining(withinClassOperator(f.unitClasses, len(f.rows.Data.Classes())), settlingEpochs).run(ctx); err != nil {
		return nil, err
	}
	return f.session.Current()
}

func (f *fitting) newTraining(o operator, epochs int) *training {
	return &training{rows: f.rows, session: f.session, units: f.Units, unitClasses: f.unitClasses, operator: o, epochs: epochs}
}

func (f *fitting) mainTraining(ctx context.Context, random exact.Random) (*training, error) {
	t := f.newTraining(f.operator, f.Epochs)
	t.sigma = *cmp.Or(f.Sigma, &Schedule{})
	t.rate = *cmp.Or(f.Rate, &Schedule{})
	t.batchSize = f.BatchSize
	t.revives = f.Kind == KMeans && f.Operator == nil && f.earlier == nil
	t.earlier = f.earlier
	t.present = f.present
	t.random = random
	t.progress = f.Progress
	if f.Tolerance > 0 {
		variance, err := f.meanVariance(ctx)
		if err != nil {
			return nil, err
		}
		t.stillness = f.Tolerance * variance
	}
	return t, nil
}
