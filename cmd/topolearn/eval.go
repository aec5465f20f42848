package main

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/stm"
)

type evaluating struct {
	*app
	data     dataFlags
	decision decisionFlags
}

func (a *app) evalCommand() *cobra.Command {
	e := &evaluating{app: a}
	command := &cobra.Command{
		Use: "eval MODEL DATA...", Short: "Score a model on some rows", Args: arguments("MODEL", "DATA..."),
		Example: "  topolearn eval loans.topo new.csv --positive default --threshold 0.2",
		RunE:    func(command *cobra.Command, args []string) error { return e.run(command.Context(), args) },
	}
	e.decision.register(command.Flags())
	e.data.register(command.Flags())
	e.data.registerWeights(command.Flags())
	return command
}

func (e *evaluating) run(ctx context.Context, args []string) error {
	m, err := e.decision.loadModel(args[0])
	if err != nil {
		return err
	}
	if err := e.data.weighFor(m); err != nil {
		return err
	}
	device, err := e.device()
	if err != nil {
		return err
	}
	source, err := e.data.open(e.app, args[1:], new(m.Schema()))
	if err != nil {
		return err
	}
	result, err := m.evaluate(ctx, e.data.maxMemory.partsFor(source, m, e.namesCard()), device)
	if err != nil {
		return err
	}
	scores := result.Scores
	if m.Classes() != nil && source.Schema().Classes == nil {
		e.notice("the rows have no labels, so there is no accuracy: give them with --label or --labels")
	}
	e.noticeTargets(m, scores)
	e.noticeSeenRows(scores)
	e.noticeNeverPredicted(m, scores)
	return e.print(result, func(p *page) { describeEvaluation(p, result) })
}

// evaluation is what eval prints.
type evaluation struct {
	model.Scores
	// Drift is nil unless the model is a map.
	*stm.Drift
}

func (m mapView) evaluate(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], device backend.Backend) (evaluation, error) {
	scores, drift, err := m.Monitor(ctx, parts, nil, device)
	return evaluation{scores, &drift}, err
}

func (m smnnView) evaluate(ctx context.Context, parts iter.Seq2[*dataset.Dataset, error], device backend.Backend) (evaluation, error) {
	scores, err := m.EvaluateParts(ctx, parts, nil, device)
	return evaluation{Scores: scores}, err
}

func (e *evaluating) noticeTargets(m view, s model.Scores) {
	switch target := m.Schema().TargetColumn; {
	case target != "" && s.RMSE == nil:
		e.noticef("the rows have no values of %q, so there are no errors to score: add that column, or name it with --target", target)
	case s.RMSE != nil && s.R2 == nil:
		e.notice("the rows all have the same target, so there is no r2")
	}
}

func (e *evaluating) noticeSeenRows(s model.Scores) {
	const mend = "so the scores flatter it: score other rows, or train with --holdout or --folds"
	switch {
	case s.SeenRows == s.Rows:
		e.notice("warning: the model was trained on these rows, " + mend)
	case s.SeenRows > 0:
		e.noticef("warning: %d of these %d rows equal rows that trained the model, "+mend, s.SeenRows, s.Rows)
	}
}

func (e *evaluating) noticeNeverPredicted(m view, s model.Scores) {
	if s.Classification == nil {
		return
	}
	var known, unknown []string
	classes := m.Classes()
	for _, name := range s.NeverPredicted() {
		if slices.Contains(classes, name) {
			known = append(known, strconv.Quote(name))
		} else {
			unknown = append(unknown, strconv.Quote(name))
		}
	}
	if unknown != nil {
		e.noticef("warning: the model never predicts %s, which training did not have: those rows count as wrong", abridged(unknown))
	}
	if known == nil {
		return
	}
	mend := "try more units"
	if _, isNetwork := m.(smnnView); isNetwork {
		mend = "try --positive with another --threshold, or train with --class-weights balanced"
	}
	e.noticef("warning: the model never predicts %s for these rows, though some have that label: %s", abridged(known), mend)
}

func describeEvaluation(p *page, s evaluation) {
	describeBesideBaseline(p, s.Scores)
	if s.Classification != nil {
		p.line()
		describeClasses(p, *s.Classification)
	}
	if s.Detection != nil {
		p.line()
		describeThresholds(p, *s.Detection)
	}
	if s.Drift != nil {
		p.line()
		describeDrift(p, *s.Drift)
	}
}
