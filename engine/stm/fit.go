package stm

import (
	"cmp"
	"context"
	"fmt"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/checkpoint"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/scoring"
)

// rowAnchorSigma is the radius of ψ round a row's own anchor.
const rowAnchorSigma = 0.5

// Fit trains a map. The same data and settings give the same model, byte for
// byte, on any backend.
func Fit(ctx context.Context, data *dataset.Dataset, config Config) (*Model, error) {
	return FitLarge(ctx, data.Large(), config)
}

// FitLarge is Fit for rows that are in a file or on several ranks, and gives
// every rank the model that Fit would. See [Config.NeedsMemory] for the exceptions.
func FitLarge(ctx context.Context, data *dataset.Large, config Config) (*Model, error) {
	usable, err := prepare.Usable(ctx, data)
	if err != nil {
		return nil, err
	}
	if usable != data {
		defer usable.Close()
	}
	f := &fitting{Config: config}
	f.Backend = orCPU(f.Backend)
	if err := cmp.Or(f.resolveKind(usable.Outline()), scoring.CheckClasses(usable.Outline())); err != nil {
		return nil, err
	}
	if err := f.checkPlacing(ctx, usable); err != nil {
		return nil, err
	}
	f.rows, err = newTrainingRows(ctx, usable, f.Config)
	defer f.rows.close()
	if err == nil {
		err = f.setUp(ctx)
	}
	if err != nil {
		return nil, err
	}
	m, err := f.train(ctx)
	if err = f.keeper.Close(err); err != nil {
		return nil, err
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
	anchorAxes  []anchorAxis
	rowAnchors  rowAnchors

	position
	// keeper is nil without checkpoints.
	keeper *checkpoint.Keeper
}

func orCPU(device backend.Backend) backend.Backend {
	if device == nil {
		return cpu.Default()
	}
	return device
}

// setUp resolves the settings that depend on the rows, and makes the operator.
func (f *fitting) setUp(ctx context.Context) (err error) {
	data, askedTolerance := f.rows.data, f.Tolerance > 0
	f.Preparation = f.rows.frame.pipeline.Settings()
	if err := f.resolveSize(f.rows.all.Len(), f.rows.columns, len(data.Classes()), len(data.AnchorValues())); err != nil {
		return err
	}
	f.resolveTraining()
	switch {
	case f.Kind == KMeans:
		f.operator, err = kMeansOperator(), f.checkDistinctRows(ctx)
	case f.Kind == SOM:
		f.operator = f.neighbourhoodOperator(nil)
	case f.Kind == LVQ:
		err = f.setUpLVQ(ctx)
	case len(data.AnchorValues()) > 0:
		err = f.setUpRowAnchors()
	default:
		err = f.setUpClassAnchors(ctx)
	}
	if err != nil {
		return err
	}
	if f.Operator != nil {
		// The kind's own pull is the best guess at what this one settles on.
		f.operator = operator{weigh: f.Operator, pull: f.operator.pull}
	}
	f.dropIdleTolerance(askedTolerance)
	return f.openCheckpoint(ctx)
}

func (f *fitting) checkDistinctRows(ctx context.Context) error {
	distinct, err := f.rows.distinct(ctx, f.Units)
	if err != nil || distinct == f.Units {
		return err
	}
	problem := fmt.Sprintf("there are %d distinct points for %d units", distinct, f.Units)
	if f.Start != StartGiven {
		return f.rows.data.Errorf(-1, "%s: ask for %d units or fewer", problem, distinct)
	}
	f.noticef("warning: %s, so some units stay empty", problem)
	return nil
}

func (f *fitting) neighbourhoodOperator(anchors []place) operator {
	f.resolveNeighbourhood(f.rows.all.Len(), anchorSpacing(f.Grid, anchors))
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
	f.unitClasses, f.AnchorSigma = regions, cmp.Or(f.AnchorSigma, anchorSpacing(f.Grid, anchors)/10)
	psi := anchorWeights(f.Grid, anchors, f.AnchorSigma, unlabelledWeight(f.rows.labelled, f.rows.all.Len()))
	f.operator = f.neighbourhoodOperator(anchors).byClass(psi, f.Units)
	if f.WinnerInClass {
		f.operator.scope = backend.OwnGroup
	}
	return nil
}

func (f *fitting) setUpRowAnchors() (err error) {
	if f.anchorAxes, err = newAnchorAxes(f.Grid, f.rows.data); err != nil {
		return err
	}
	f.rowAnchors = newRowAnchors(f.Grid, f.anchorAxes, f.rows.data)
	if len(f.rowAnchors.knownRows()) == 0 {
		return f.rows.data.Errorf(-1, "no row has a value in every anchor column: fill some in")
	}
	f.AnchorSigma = cmp.Or(f.AnchorSigma, rowAnchorSigma)
	f.operator = f.neighbourhoodOperator(nil).byRow(f.Grid, f.rowAnchors, f.AnchorSigma)
	return nil
}
