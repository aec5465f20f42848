package smnn

import (
	"cmp"
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/dense"
	"github.com/topolearn/topolearn/engine/smnn/internal/space"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/option"
	"github.com/topolearn/topolearn/internal/simd"
)

// learnt is a chosen variant, made again from all the rows.
type learnt struct {
	*learntFit
	candidate
	whole draft
	// reshaped is the training rows in the learnt space.
	reshaped *pointSet
}

// learnSpace resolves c.Locality. The space is the mean of those of the folds.
func learnSpace(ctx context.Context, c *Config, rows *pointSet) (l *learnt, err error) {
	c.Locality = cmp.Or(c.Locality, new(learntLocality))
	l = &learnt{learntFit: &learntFit{Config: c, lesson: newLesson(rows), algebra: dense.Algebra{Kernels: simd.For(c.Backend)}}}
	l.folds = newFolds(rows, leastFolds, c.Seed)
	if err := l.tryFolds(ctx); err != nil {
		return nil, err
	}
	if l.candidate, err = l.choose(ctx); err != nil {
		return nil, err
	}
	var shapes []space.Shape
	for _, try := range l.tries {
		shapes = append(shapes, try.shape)
	}
	if l.whole, err = l.draft(ctx, selection{upTo(rows.size()), rows.members}, space.MeanShape(shapes), c.threads()); err != nil {
		return nil, err
	}
	var stretch vector.Rows
	if l.stretched {
		stretch = l.whole.teacher.Stretch()
	}
	pipeline, err := rows.pipeline.Reshaped(l.whole.curves, stretch.Values)
	if err != nil {
		return nil, err
	}
	// Any other scale would say that the space is not to be learnt.
	c.Preparation.Scale = dataset.ScaleAuto
	c.noticef("space: learnt from the rows' answers; " + option.Scale + " standard does without")
	l.reshaped, err = newPointSet(ctx, pipeline, rows.data, c.threads())
	return l, err
}

// complete gives a model whose support is all the rows its weights, percentiles and training scores.
func (l *learnt) complete(ctx context.Context, t *training) error {
	m := t.model
	weights := l.weights(l.whole, l.ownShare)
	l.finish(weights, l.calibration)
	drafted := make([]int, l.rows.data.Len())
	for at, members := range l.whole.members {
		for _, i := range members {
			drafted[i] = at
		}
	}
	for vertex, members := range l.reshaped.members {
		copy(m.weights[vertex*weights.Width:], weights.At(drafted[members[0]]))
	}
	t.noticef("weights: %g%% from each row's own answer, and the rest from a smooth fit", 100*l.ownShare)

	without, err := m.geometry(m.kernels).locate(ctx, t.firstPoints(l.pointsToLeaveOut()))
	if err != nil {
		return err
	}
	t.report(Progress{Located: t.rows.size(), Rows: t.rows.size()})
	t.leaving.count(t.rows, t.own)
	m.quantiles = quantile.ForFresh(l.freshDistances(t, without))
	return cmp.Or(ctx.Err(), l.heldAnswers(m).settle(m, l.rows.data))
}

// pointsToLeaveOut is enough for the percentiles of a discrete table, and otherwise for a mean in each fold.
func (l *learnt) pointsToLeaveOut() int {
	const forPercentiles, ofAFold = 2048, 64
	if l.byRow {
		return forPercentiles
	}
	return min(forPercentiles, ofAFold*(slices.Max(l.folds.of)+1))
}

// freshDistances says how far new rows will lie. Those that the space was learnt from have
// too few stragglers, so it takes the held rows. But a fold has fewer vertices and its own
// space, so its distances are scaled to the mean of those without a row's own vertex.
func (l *learnt) freshDistances(t *training, without *located) (distances []float64) {
	if l.byRow {
		return t.leaving.distances(t.rows, t.own, without)
	}
	pointOf := make([]int, t.rows.data.Len())
	for p, members := range t.rows.members {
		for _, i := range members {
			pointOf[i] = p
		}
	}
	for _, try := range l.tries {
		held := try.located[l.stretched].Remoteness
		inFold, inWhole := 0.0, 0.0
		for at, members := range try.held.members {
			if p := pointOf[members[0]]; p < without.Rows() {
				inFold += held[at].Distance
				inWhole += without.Remoteness[p].Distance
			}
		}
		factor := 1.0
		if inFold > 0 {
			factor = inWhole / inFold
		}
		for at, members := range try.held.members {
			for lot, i := range members {
				distances = append(distances, t.leaving.distance(t.own[pointOf[i]], lot, factor*held[at].Distance))
			}
		}
	}
	return distances
}

func (l *learnt) heldAnswers(m *Model) *heldAnswers {
	answers := new(heldAnswers)
	for _, try := range l.tries {
		outputs := l.heldOutputs(try, try.scoredBy.variant)
		l.finish(outputs, try.scoredBy.calibration)
		targets := vector.Rows{Values: slices.Clone(try.examples.Answers.Values), Width: outputs.Width}
		l.restore(targets)
		for at, members := range try.held.members {
			p := m.prediction(outputs.At(at), cloud.Face{}, remoteness{})
			if m.Regresses() {
				p.Spread = spreadOf(try.located[try.scoredBy.stretched].face(at), targets.Values, p.Value)
			}
			for _, i := range members {
				answers.add(i, p)
			}
		}
	}
	return answers
}
