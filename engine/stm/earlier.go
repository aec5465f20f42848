package stm

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/internal/rows"
)

// earlier is the map that an update starts from, standing in for the rows that it has seen.
type earlier struct {
	*Model
	forget float64
	// classes holds the index of each of its classes among the update's.
	classes []int32
	// kept is its record after forgetting, by the update's classes.
	kept *record
}

// epochStep runs one epoch.
type epochStep func(ctx context.Context, epoch int) (backend.Step, error)

// holdBack turns a batch step on the new rows into one on the earlier rows too.
func (e *earlier) holdBack(session *rows.Session, present presence, onNewRows epochStep) epochStep {
	return func(ctx context.Context, epoch int) (step backend.Step, err error) {
		before, err := session.Current()
		if err != nil {
			return step, err
		}
		if step, err = onNewRows(ctx, epoch); err != nil {
			return step, err
		}
		means, err := session.Current()
		if err != nil {
			return step, err
		}
		for unit, weight := range step.Weights {
			e.blend(means[unit*e.space.Width():][:e.space.Width()], unit, weight, present)
		}
		step.Shifts = session.Shifts(before, means)
		return step, session.SetPrototypes(means)
	}
}

// blend moves the mean of a unit's new rows, of some weight, to that of all its rows.
func (e *earlier) blend(mean []float32, unit int, weight float64, present presence) {
	former := e.prototype(unit)
	if weight < backend.LeastWeight {
		copy(mean, former)
		return
	}
	for j, value := range former {
		// A column is the mean of the rows that have it.
		added := float64(weight * present.of(j))
		kept := max(float64(e.kept.masses[unit]*e.description.Present.of(j)), e.leastMass())
		share := 1.0
		if kept > 0 {
			share = added / (added + kept)
		}
		mean[j] = float32(float64(value) + float64(share*(float64(mean[j])-float64(value))))
	}
	if !rows.Constrain(e.space.Metric, mean) {
		copy(mean, former)
	}
}

// leastMass keeps a unit that no new row is near in its place. Without it, once all is
// forgotten, the far tail of the neighbourhood would take the unit all the way to those rows.
func (e *earlier) leastMass() float64 {
	const ofARow = 0.01
	if e.description.Settings.onGrid() {
		return ofARow
	}
	return 0
}

// mergeEarlier makes a model that describes the new rows alone into one of all the rows.
func (f *fitting) mergeEarlier(ctx context.Context, m *Model, masses []float64) error {
	e := f.earlier
	own := m.description
	addedHits := m.plainHits()
	m.description = e.description
	m.description.Pipeline = e.Pipeline().WithClasses(own.Pipeline.Schema().LabelColumn, own.Classes)
	m.description.Classes = own.Classes
	m.description.History = own.History
	m.description.HoldsRows = new(*own.HoldsRows || e.HoldsTrainingRows())
	m.description.AllLabelled = own.AllLabelled && e.AllLabelled()
	m.description.Weighted = own.Weighted || e.WeighsRows()
	m.description.Updates++
	if own.PlainHits != nil || e.description.PlainHits != nil {
		m.description.PlainHits = make([]float64, f.Units)
		for unit, hits := range e.plainHits() {
			m.description.PlainHits[unit] = float64((1-e.forget)*hits) + addedHits[unit]
		}
	}
	m.space.Pipeline = m.description.Pipeline

	r := e.kept
	r.masses = masses
	added := float64(float64(f.rows.Len()) * f.rows.MeanWeight)
	addedShare := added / (added + total(r.rows))
	m.quantiles = quantile.Mix(e.quantiles, m.quantiles, addedShare)
	m.description.Present = e.description.Present.mixed(own.Present, addedShare)
	m.hits = slices.Clone(m.hits)
	for unit, hits := range m.hits {
		distances := float64(r.rows[unit]*e.meanDistances[unit]) + float64(float64(hits)*m.meanDistances[unit])
		r.rows[unit] += float64(hits)
		m.hits[unit] = int64(math.Round(r.rows[unit]))
		if r.rows[unit] > 0 {
			m.meanDistances[unit] = distances / r.rows[unit]
		}
		for class, count := range f.votes[unit] {
			r.vote(unit, class, f.rows.Weight(float64(count)))
		}
	}
	m.record = r
	if own.Classes == nil {
		return nil
	}
	return f.relabel(ctx, m)
}

// relabel gives each unit the majority of all its rows.
func (f *fitting) relabel(ctx context.Context, m *Model) error {
	e := f.earlier
	m.labels = slices.Repeat([]int32{-1}, f.Units)
	copy(m.labels, e.renumbered(e.labels))
	m.purities = make([]float64, f.Units)
	for unit, former := range m.labels {
		m.labels[unit], m.purities[unit] = m.record.majority(unit, former)
	}
	if f.Anchors != nil {
		m.regions = f.unitClasses
	}
	if e.refined != nil {
		m.refined = e.refined
		answers := e.renumbered(e.answers())
		m.description.Relabelled = !slices.Equal(answers, m.labels)
		if m.description.Relabelled {
			m.refinedLabels = answers
		}
	}
	return f.labelByNearest(ctx, m.labels, m.prototypes)
}

// renumbered returns some of the earlier map's labels by the update's classes.
func (e *earlier) renumbered(labels []int32) []int32 {
	renumbered := make([]int32, len(labels))
	for unit, class := range labels {
		renumbered[unit] = e.classes[class]
	}
	return renumbered
}
