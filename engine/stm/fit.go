package stm

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/checkpoint"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/internal/option"
)

// ErrTarget refuses rows that have a target which the map would have to ignore.
var ErrTarget = errors.New("LVQ and refining tell classes apart, and cannot predict a number: train a plain STM for " + option.Target + ", or give " + option.Label)

// Fit trains a map. The same data and settings give the same model, byte for
// byte, on any backend.
func Fit(ctx context.Context, data *dataset.Dataset, config Config) (*Model, error) {
	return FitLarge(ctx, data.Large(), config)
}

// FitLarge is Fit for rows that are in a file or on several ranks, and gives
// every rank the model that Fit would. See [Config.NeedsMemory] for the exceptions.
func FitLarge(ctx context.Context, data *dataset.Large, config Config) (*Model, error) {
	f := &fitting{Config: config}
	return f.fit(ctx, data, func(*fitting, *Model) error { return nil })
}

// FitAndScore is FitLarge followed by [Model.EvaluateParts] on the same rows, which
// it need not prepare or send to the device again. It calls fitted, unless that is
// nil, between the two.
func FitAndScore(ctx context.Context, data *dataset.Large, config Config, fitted func()) (m *Model, scores Scores, err error) {
	f := &fitting{Config: config}
	m, err = f.fit(ctx, data, func(f *fitting, m *Model) (err error) {
		if fitted != nil {
			fitted()
		}
		scores, err = f.score(ctx, m, data)
		return err
	})
	return m, scores, err
}

// fitting is a resolved Config with its rows and its operator.
type fitting struct {
	Config
	rows     *rows.Set
	session  *rows.Session
	operator operator
	// unitClasses is an STM's regions, or the classes of an LVQ's units.
	unitClasses []int32
	anchorAxes  []anchorAxis
	rowAnchors  rowAnchors
	// target is nil without one, and middleTarget is a typical value of it.
	target       *target
	middleTarget float64
	// weighted says that the rows had weights, which may since have become copies.
	weighted bool
	// classFactors is nil without class weights.
	classFactors *classFactors
	// present is nil unless the rows have gaps.
	present presence
	// earlier is nil unless this is an update.
	earlier *earlier
	// census is by the prototypes of the best run.
	census *rows.Census
	// keepsWinners asks that census for each row's winner.
	keepsWinners bool
	// votes is by the prototypes that give the labels: the refined ones, if there are any.
	votes rows.Votes

	position
	// keeper is nil without checkpoints.
	keeper *checkpoint.Keeper
}

// fit trains a model, and hands it to use while the session is still open.
func (f *fitting) fit(ctx context.Context, data *dataset.Large, use func(*fitting, *Model) error) (*Model, error) {
	switch {
	case data.Outline().TargetValues() != nil && (f.Kind == LVQ || f.Refine > 0):
		return nil, ErrTarget
	case data.Outline().TargetValues() != nil && data.Outline().Classes() != nil:
		return nil, data.Outline().Errorf(-1, "the rows have both labels and a target: give one of them")
	}
	data, err := prepare.Matched(data, f.Pipeline)
	if err != nil {
		return nil, err
	}
	usable, err := prepare.Usable(ctx, data)
	if err != nil {
		return nil, err
	}
	if usable != data {
		defer usable.Close()
	}
	weighed, err := f.weighed(ctx, usable)
	if err != nil {
		return nil, err
	}
	if weighed != usable {
		defer weighed.Close()
	}
	if f.Units == Auto {
		if err := f.chooseUnits(ctx, data); err != nil {
			return nil, err
		}
	}
	load, setUp := f.load, f.setUp
	if f.earlier != nil {
		load, setUp = f.loadFurther, f.setUpUpdate
	}
	if err := load(ctx, weighed); err != nil {
		return nil, err
	}
	// An encoder replaces the rows with their codes.
	defer func() { f.rows.Close() }()
	if err := setUp(ctx); err != nil {
		return nil, err
	}
	if f.present, err = f.rows.PresentShares(ctx); err != nil {
		return nil, f.keeper.Close(err)
	}
	m, err := f.train(ctx)
	err = f.keeper.Close(err)
	if err == nil {
		m, err = f.segment(ctx, m, data)
	}
	if err == nil {
		err = use(f, m)
	}
	if err := cmp.Or(err, f.closeSession()); err != nil {
		return nil, err
	}
	return m, nil
}

// load resolves the kind, and prepares the rows.
func (f *fitting) load(ctx context.Context, data *dataset.Large) (err error) {
	if err := cmp.Or(f.resolveKind(data.Outline()), scoring.CheckClasses(data.Outline())); err != nil {
		return err
	}
	needsMemory := f.NeedsMemory()
	if f.Kind == STM && len(data.Outline().AnchorValues()) > 0 {
		needsMemory = cmp.Or(needsMemory, "an anchor for each row")
	}
	f.rows, err = rows.Load(ctx, data, rows.Options{
		Pipeline: f.Pipeline, Preparation: f.Preparation, Metric: metrics[f.Metric], NeedsMemory: needsMemory,
		Seed: f.Seed, Backend: f.Backend, Notice: f.Notice, Relabel: f.surveyTargets, ByTarget: f.weighsByTarget(data.Outline()),
	})
	return err
}

func (f *fitting) closeSession() error {
	session := f.session
	if session == nil {
		return nil
	}
	f.session = nil
	return session.Close()
}

// setUp resolves the settings that depend on the rows, and makes the operator.
func (f *fitting) setUp(ctx context.Context) (err error) {
	data := f.rows.Data
	askedTolerance := f.Tolerance > 0
	f.Preparation = f.rows.Pipeline.Settings()
	f.sizeSparseGrid()
	if err := f.resolveSize(f.rows.Len(), f.rows.Width(), len(data.Classes()), len(data.AnchorValues())); err != nil {
		return err
	}
	f.resolveEncoder(f.rows.Len())
	f.resolveTraining()
	switch {
	case f.Kind == KMeans:
		f.operator = kMeansOperator()
		err = f.checkDistinctRows(ctx)
	case f.Kind == SOM:
		f.operator = f.neighbourhoodOperator(nil)
	case f.Kind == LVQ:
		err = f.setUpLVQ(ctx)
	case f.isBanded():
		f.setUpBands(f.neighbourhoodOperator(nil), f.rows.Labelled, f.rows.Len())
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
	if f.Encoder != nil {
		return f.learnEncoder(ctx)
	}
	return f.openCheckpoint(ctx)
}

func (f *fitting) checkDistinctRows(ctx context.Context) error {
	distinct, err := f.rows.Distinct(ctx, f.Units)
	if err != nil || distinct == f.Units {
		return err
	}
	problem := fmt.Sprintf("there are %d distinct points for %d units", distinct, f.Units)
	if f.Start != StartGiven && !f.AllowEmptyUnits {
		return f.rows.Data.Errorf(-1, "%s: ask for %d units or fewer", problem, distinct)
	}
	f.noticef("warning: %s, so some units stay empty", problem)
	return nil
}

func (f *fitting) neighbourhoodOperator(anchors []place) operator {
	f.resolveNeighbourhood(f.rows.Len(), anchorSpacing(f.Grid, anchors))
	return somOperator(&neighbourhood{grid: f.Grid, kernel: f.Kernel})
}
