package stm

import (
	"cmp"
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/engine/internal/wild"
	"github.com/topolearn/topolearn/engine/score"
	"github.com/topolearn/topolearn/internal/option"
)

// target is how a map predicts a number.
type target struct {
	// Mean is that of the training rows.
	Mean float64 `json:"mean"`
	// Smoothing is the number of rows that a unit's surroundings count for in its value.
	Smoothing float64 `json:"smoothing"`
	// Bands is set if the target laid out an STM.
	Bands bands `json:"bands,omitempty"`
}

// Regresses reports whether the map predicts a number.
func (m *Model) Regresses() bool { return m.description.Target != nil }

func (m *Model) value(unit int) float64 {
	if m.values == nil {
		return 0
	}
	return m.values[unit]
}

// weighsByTarget says that the columns count by their effects on a target, since nothing else says how they should.
func (c Config) weighsByTarget(data *dataset.Dataset) bool {
	return c.Kind == STM && data.TargetValues() != nil && cmp.Or(c.Preparation.Scale, dataset.ScaleAuto) == dataset.ScaleAuto
}

// surveyTargets checks the training rows' targets. If they are to lay out an STM,
// it gives the rows their bands for classes.
func (f *fitting) surveyTargets(ctx context.Context, data *dataset.Large) (*dataset.Large, error) {
	if data.Outline().TargetValues() == nil {
		return data, nil
	}
	sample, err := rows.SampleTargets(ctx, data, f.Seed)
	if err != nil {
		return nil, err
	}
	name := data.Outline().Schema().TargetColumn
	if len(sample) == 0 {
		return nil, data.Outline().Errorf(-1, "no row has a value of %q: fill some in, or give "+option.Target+" another column", name)
	}
	fence := wild.FarFenceOf(slices.Clone(sample))
	if at := slices.IndexFunc(sample, fence.Excludes); at >= 0 {
		f.noticef("warning: a target of %g lies very far from the rest, and drags the means: if it means no value, give "+option.MissingValues, sample[at])
	}
	f.target = &target{}
	f.middleTarget = sample[len(sample)/2]
	if f.Kind != STM || len(data.Outline().AnchorValues()) > 0 {
		return data, nil
	}
	if sample[0] == sample[len(sample)-1] {
		return nil, data.Outline().Errorf(-1, "%q does not vary, so it cannot lay out an STM: choose another target, or train a SOM", name)
	}
	if f.Grid.Rows == 0 {
		// One axis goes to the target, so the map gets twice the usual units: those of four times the rows.
		f.sizeGrid(defaultSide(4*data.Len(), 0), data.Len(), 0)
	}
	f.target.Bands = newBands(sample, int(f.Grid.longestSide()))
	return f.target.Bands.label(data), nil
}

// learnTargets gives each unit its value, from the rows that it wins and, in an update, the earlier ones.
func (f *fitting) learnTargets(ctx context.Context, m *Model) (err error) {
	if m.targets, err = f.unitTargets(ctx); err != nil {
		return err
	}
	if e := f.earlier; e != nil {
		// Rows without targets cannot replace what the map knows of them.
		share := 1.0
		if pooled(m.targets).rows > 0 {
			share = 1 - e.forget
		}
		for unit, own := range m.targets {
			m.targets[unit] = e.targets[unit].discounted(share).with(own)
		}
	}
	learnt := target{Mean: pooled(m.targets).mean, Bands: f.target.Bands}
	// How far a unit's mean can be trusted goes by its number of rows, however large their weights are.
	inRows := make([]moments, len(m.targets))
	for unit, own := range m.targets {
		inRows[unit] = own.discounted(1 / f.rows.MeanWeight)
	}
	m.values, learnt.Smoothing = smoothedMeans(f.Config, inRows)
	m.description.Target = &learnt
	return nil
}

func (f *fitting) unitTargets(ctx context.Context) ([]moments, error) {
	sums, err := f.session.SumTargets(ctx, f.middleTarget)
	if err != nil {
		return nil, err
	}
	units := make([]moments, f.Units)
	for unit := range units {
		if count := f.rows.Weight(float64(sums.Gaps[unit].Count())); count > 0 {
			gap := sums.Gaps[unit].Mean()
			units[unit] = moments{count, f.middleTarget + gap, max(0, f.rows.Weight(sums.Squares[unit].Total())-float64(count*gap*gap))}
		}
	}
	return units, nil
}

func (m *Model) tallyTarget(t *scoring.Misses, winner int, value, weight float64) {
	t.Model.AddWeighted(value, m.values[winner], weight)
	t.Baseline.AddWeighted(value, m.description.Target.Mean, weight)
}

// tallyTargets is tallyTarget for the training rows of all the ranks, which have no weights.
func (f *fitting) tallyTargets(ctx context.Context, m *Model, all *rows.Tally) error {
	t := newTally()
	if err := f.session.EachTarget(ctx, func(winner int, value float64, _ int) { m.tallyTarget(&t.Misses, winner, value, 1) }); err != nil {
		return err
	}
	err := t.Pool(ctx, f.rows.All.Options().Ranks)
	all.Misses = t.Misses
	return err
}

func (m *Model) scoreTargets(s *Scores, t *scoring.Misses) {
	if t.Model.Rows() == 0 {
		return
	}
	s.R2 = t.Model.R2()
	s.RMSE = new(t.Model.RMSE())
	s.MAE = new(t.Model.MAE())
	s.Baseline = &score.Baseline{Prediction: new(m.description.Target.Mean), R2: t.Baseline.R2(), RMSE: new(t.Baseline.RMSE()), MAE: new(t.Baseline.MAE())}
}
