package stm

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/internal/exact"
)

// rowAnchorSigma is the radius of ψ round a row's own anchor.
const rowAnchorSigma = 0.5

// Fit trains a map. The same data and settings give the same model, byte for
// byte, on any backend.
func Fit(ctx context.Context, data *dataset.Dataset, config Config) (*Model, error) {
	f, err := newFitting(ctx, data, config)
	if err != nil {
		return nil, err
	}
	best, err := f.bestRun(ctx)
	if err != nil {
		return nil, err
	}
	m := f.newModel(best)
	if f.Refine > 0 {
		if m.refined, err = f.refine(ctx, m); err != nil {
			return nil, err
		}
	}
	if f.Segments > 0 {
		return m.Segment(ctx, f.Segments, false)
	}
	return m, m.seal()
}

// fitting is a resolved Config with its rows and its operator.
type fitting struct {
	Config
	rows     *trainingRows
	operator operator
	// unitClasses is an STM's regions, or the classes of an LVQ's units.
	unitClasses []int32
	targets     []targetAxis
	rowAnchors  rowAnchors
}

func orCPU(device backend.Backend) backend.Backend {
	if device == nil {
		return cpu.Default()
	}
	return device
}

func newFitting(ctx context.Context, data *dataset.Dataset, c Config) (*fitting, error) {
	f := &fitting{Config: c}
	f.Backend = orCPU(c.Backend)
	data, err := data.Usable()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(f.resolveKind(data), score.CheckClasses(data)); err != nil {
		return nil, err
	}
	if f.rows, err = newTrainingRows(ctx, data, f.Config); err != nil {
		return nil, err
	}
	f.Preparation = f.rows.frame.pipeline.Settings()
	if err := f.resolveSize(f.rows.Rows, f.rows.columns, len(f.rows.data.Classes()), len(data.Targets())); err != nil {
		return nil, err
	}
	f.resolveTraining()
	switch {
	case f.Kind == KMeans:
		f.operator, err = kMeansOperator(), f.checkDistinctRows()
	case f.Kind == SOM:
		f.operator = f.neighbourhoodOperator(nil)
	case f.Kind == LVQ:
		err = f.setUpLVQ(ctx)
	case len(data.Targets()) > 0:
		err = f.setUpRowAnchors()
	default:
		err = f.setUpClassAnchors(ctx)
	}
	if err != nil {
		return nil, err
	}
	if f.Operator != nil {
		f.operator = operator{weigh: f.Operator}
	}
	f.dropIdleTolerance(c.Tolerance > 0)
	return f, nil
}

func (f *fitting) checkDistinctRows() error {
	distinct := f.rows.distinct(f.Units)
	if distinct == f.Units {
		return nil
	}
	problem := fmt.Sprintf("there are %d distinct points for %d units", distinct, f.Units)
	if f.Start != StartGiven {
		return f.rows.data.Errorf(-1, "%s: ask for %d units or fewer", problem, distinct)
	}
	f.noticef("warning: %s, so some units stay empty", problem)
	return nil
}

func (f *fitting) neighbourhoodOperator(anchors []place) operator {
	f.resolveNeighbourhood(f.rows.Rows, anchorSpacing(f.Grid, anchors))
	return somOperator(&neighbourhood{grid: f.Grid, kernel: f.Kernel})
}

func (f *fitting) setUpClassAnchors(ctx context.Context) error {
	f.rows.groupByClass()
	if err := f.resolveAnchors(ctx, f.rows); err != nil {
		return err
	}
	anchors, regions, err := anchorPlaces(f.Grid, f.Anchors, f.rows.data.Classes())
	if err != nil {
		return err
	}
	labelled := 0
	for i := range f.rows.Rows {
		labelled += min(1, 1+f.rows.data.Class(i))
	}
	f.unitClasses, f.AnchorSigma = regions, cmp.Or(f.AnchorSigma, anchorSpacing(f.Grid, anchors)/10)
	psi := anchorWeights(f.Grid, anchors, f.AnchorSigma, unlabelledWeight(labelled, f.rows.Rows))
	f.operator = f.neighbourhoodOperator(anchors).byClass(psi)
	if f.WinnerInClass {
		f.operator.scope = backend.OwnGroup
	}
	return nil
}

func (f *fitting) setUpRowAnchors() (err error) {
	if f.targets, err = newTargetAxes(f.Grid, f.rows.data); err != nil {
		return err
	}
	if f.rowAnchors = newRowAnchors(f.Grid, f.targets, f.rows.data); len(f.rowAnchors.knownRows()) == 0 {
		return f.rows.data.Errorf(-1, "no row has a value in every anchor column: fill some in")
	}
	f.AnchorSigma = cmp.Or(f.AnchorSigma, rowAnchorSigma)
	f.operator = f.neighbourhoodOperator(nil).byRow(f.Grid, f.rowAnchors, f.AnchorSigma)
	return nil
}

// result is a finished run.
type result struct {
	prototypes []float32
	history    History
	// assigned holds the winners under the final prototypes.
	assigned backend.Search
}

func (f *fitting) bestRun(ctx context.Context) (best result, err error) {
	err = withSession(ctx, f.Backend, f.rows.spec(f.Units, f.unitClasses, f.ChunkRows), func(session backend.MapSession) error {
		least := math.Inf(1)
		for restart := range f.Restarts {
			run, err := f.runOnce(ctx, session, exact.NewRandom(f.Seed, "run").Fork(restart))
			if err != nil {
				return err
			}
			inertia := 0.0
			for _, squared := range run.assigned.Distances {
				inertia += squared
			}
			if inertia < least {
				best, least = run, inertia
			}
		}
		return nil
	})
	return best, err
}

func (f *fitting) runOnce(ctx context.Context, session backend.MapSession, random exact.Random) (run result, err error) {
	start, err := f.start(ctx, random.Fork(0))
	if err != nil {
		return run, err
	}
	if err := session.SetPrototypes(start); err != nil {
		return run, err
	}
	if f.Kind == LVQ && f.Start != StartGiven {
		if _, err := f.settlingWithinClasses(session).run(ctx); err != nil {
			return run, err
		}
	}
	t := f.mainTraining(session, random.Fork(1))
	if run.history, err = t.run(ctx); err != nil {
		return run, err
	}
	if run.prototypes, err = t.prototypes(); err != nil {
		return run, err
	}
	run.assigned = newSearch(f.rows.Rows)
	return run, session.Assign(ctx, run.assigned)
}

func (f *fitting) newTraining(session backend.MapSession, o operator, epochs int) *training {
	return &training{rows: f.rows, session: session, units: f.Units, unitClasses: f.unitClasses, operator: o, epochs: epochs}
}

func (f *fitting) mainTraining(session backend.MapSession, random exact.Random) *training {
	t := f.newTraining(session, f.operator, f.Epochs)
	t.sigma, t.rate, t.batchSize = *cmp.Or(f.Sigma, &Schedule{}), *cmp.Or(f.Rate, &Schedule{}), f.BatchSize
	t.revives, t.random, t.progress = f.Kind == KMeans && f.Operator == nil, random, f.Progress
	if f.Tolerance > 0 {
		t.stillness = f.Tolerance * meanVariance(f.rows.sampled())
	}
	return t
}
