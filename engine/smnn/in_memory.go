package smnn

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quantile"
)

// trainInMemory trains and scores on t.rows, which are all the rows, in one session.
func trainInMemory(ctx context.Context, t *training, data *dataset.Large, loop *epochLoop) error {
	m := t.model
	without, err := locateShared(ctx, t, data.Options().Ranks)
	if err != nil {
		return err
	}
	t.leaving.count(t.rows, t.own)
	m.quantiles = quantile.ForFresh(t.leaving.distances(t.rows, t.own, without))
	teachesOwn := t.start(without)

	start := slices.Clone(m.weights)
	rows := newSessionRows(t, without, teachesOwn, t.scoredFolds())
	loop.restore()
	device, err := t.deviceFor(rows.spec)
	if err != nil {
		return err
	}
	return m.inSession(ctx, device, rows.spec, func(session backend.SimplicialSession) error {
		epoch := func(rate float64) (float64, error) {
			loss, err := session.Step(ctx, rows.batches, rate)
			return loss / float64(t.rows.data.Len()), err
		}
		if err := loop.run(epoch, func() error { return session.Weights(m.weights) }); err != nil {
			return err
		}
		return rows.score(ctx, session, start)
	})
}

func (t *training) scoredFolds() folds {
	switch {
	case t.weighedColumns:
		return newSparingFolds(t.rows, t.Seed)
	case t.rows.data.Len() < fewRows:
		return newFolds(t.rows, foldsOfFewRows, t.Seed)
	}
	return newFolds(t.rows, leastFolds, t.Seed)
}

// deviceFor takes the CPU for what the backend cannot do, or would do slowly.
func (t *training) deviceFor(spec backend.SimplicialSpec) (backend.Backend, error) {
	can := backend.CapabilitiesOf(t.Backend)
	// With one row a step, a card would spend all its time on launches.
	isSlow := t.Epochs != NoEpochs && t.BatchSize == 1
	if isSlow || can.CheckLoss(spec.Loss) != nil || spec.RowWeights != nil && !can.WeighsRows {
		return cpu.New(cpu.Options{Threads: t.threads(), Kernels: t.model.kernels.Name})
	}
	return t.Backend, nil
}

// locateShared gives each rank a share of the points to locate, each without its
// own vertex, and all of the results.
func locateShared(ctx context.Context, t *training, ranks dataset.Ranks) (*located, error) {
	points := t.rows.size()
	rank, sharers := 0, 1
	if ranks != nil {
		rank, sharers = ranks.Rank(), ranks.Size()
	}
	first, end := points*rank/sharers, points*(rank+1)/sharers
	own, err := t.model.geometry(t.model.kernels).locate(ctx, search{
		rows: t.rows.points.Slice(first, end), skips: t.own[first:end], device: t.Backend, threads: t.threads(),
		progress: func(done int) { t.report(Progress{Located: min(points, done*sharers), Rows: points}) },
	})
	if err != nil || ranks == nil {
		return own, err
	}
	return concatLocated(ctx, ranks, own)
}
