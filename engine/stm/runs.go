package stm

import (
	"cmp"
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/collective"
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
	spec := f.rows.spec(f.Units, f.unitClasses)
	spec.Passes = f.passesLeft()
	spec.HostSteps = f.operator.stepsOnHost(f.BatchSize)
	err = f.rows.withSession(ctx, f.Backend, spec, func(session backend.MapSession) error {
		// Setting the prototypes that a session already has may cost it what it knows of the rows.
		hasBest := false
		for ; f.Run < f.Restarts; f.Run++ {
			run, err := f.runOnce(ctx, session, exact.NewRandom(f.Seed, "run").Fork(f.Run))
			if err != nil {
				return err
			}
			hasBest = f.Run == 0 || run.Inertia < f.Best.Inertia
			if hasBest {
				f.Best = run
			}
		}
		if !hasBest {
			if err := session.SetPrototypes(f.Best.prototypes); err != nil {
				return err
			}
		}
		m, err = f.newModel(ctx, session)
		return err
	})
	if err == nil && f.Refine > 0 {
		err = f.refine(ctx, m)
	}
	return m, err
}

func (f *fitting) runOnce(ctx context.Context, session backend.MapSession, random exact.Random) (run result, err error) {
	if f.Current.prototypes == nil {
		if f.Current.prototypes, err = f.settledStart(ctx, session, random.Fork(0)); err != nil {
			return run, err
		}
	}
	t, err := f.mainTraining(ctx, session, random.Fork(1))
	if err != nil {
		return run, err
	}
	run, err = f.finishRun(ctx, t)
	if err != nil || f.Restarts == 1 {
		return run, err
	}
	run.Inertia, err = f.inertia(ctx, session)
	return run, err
}

func (f *fitting) settledStart(ctx context.Context, session backend.MapSession, random exact.Random) ([]float32, error) {
	start, err := f.start(ctx, session, random)
	if err != nil || f.Kind != LVQ || f.Start == StartGiven {
		return start, err
	}
	if err := session.SetPrototypes(start); err != nil {
		return nil, err
	}
	t := f.settlingWithinClasses(session)
	if _, err := t.run(ctx); err != nil {
		return nil, err
	}
	return t.prototypes()
}

func (f *fitting) inertia(ctx context.Context, session backend.MapSession) (float64, error) {
	total := make([]exact.Sum, 1)
	err := f.rows.eachAssigned(ctx, session, func(_ int, found backend.Search, _ []int32) {
		for _, squared := range found.Distances {
			total[0].Add(squared)
		}
	})
	if err == nil {
		err = collective.AddSums(ctx, f.rows.ranks, total)
	}
	return total[0].Total(), err
}

func (f *fitting) newTraining(session backend.MapSession, o operator, epochs int) *training {
	return &training{rows: f.rows, session: session, units: f.Units, unitClasses: f.unitClasses, operator: o, epochs: epochs}
}

func (f *fitting) mainTraining(ctx context.Context, session backend.MapSession, random exact.Random) (*training, error) {
	t := f.newTraining(session, f.operator, f.Epochs)
	t.sigma = *cmp.Or(f.Sigma, &Schedule{})
	t.rate = *cmp.Or(f.Rate, &Schedule{})
	t.batchSize = f.BatchSize
	t.revives = f.Kind == KMeans && f.Operator == nil
	t.random = random
	t.progress = f.Progress
	if f.Tolerance > 0 {
		sample, err := f.rows.sampled(ctx)
		if err != nil {
			return nil, err
		}
		t.stillness = f.Tolerance * meanVariance(sample)
	}
	return t, nil
}
