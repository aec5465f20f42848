package stm

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/exact"
)

// newModel describes each unit of the best run, whose prototypes the session
// has, by the training rows that it wins.
func (f *fitting) newModel(ctx context.Context) (*Model, error) {
	c, err := f.session.Census(ctx, f.rowAnchors != nil || f.keepsWinners)
	if err != nil {
		return nil, err
	}
	makeup, err := f.newMakeup(ctx, c)
	if err != nil {
		return nil, err
	}
	distances, err := f.leftOutDistances(ctx, makeup, c.Sample)
	if err != nil {
		return nil, err
	}
	holdsRows, err := f.holdsRows(ctx, makeup, c)
	if err != nil {
		return nil, err
	}
	m := &Model{
		description: description{
			Pipeline: f.rows.Pipeline, Settings: f.saved(), Classes: f.rows.Data.Classes(),
			AnchorAxes: f.anchorAxes, Gain: f.rows.Gain, Sparse: f.rows.Sparse, History: f.Best.History, OwnOperator: f.Operator != nil,
			HoldsRows: &holdsRows, AllLabelled: f.rows.Labelled == f.rows.Len(), Weighted: f.weighted,
			Present: f.present, PlainHits: f.plainHits(c),
		},
		space: f.rows.Space, prototypes: f.Best.prototypes,
		hits: make([]int64, f.Units), meanDistances: make([]float64, f.Units), quantiles: quantile.ForFresh(distances),
	}
	for unit, hits := range c.Hits {
		m.hits[unit] = int64(weights.Count(f.rows.Weight(float64(hits))))
		if hits > 0 {
			m.meanDistances[unit] = c.Distances[unit].Mean()
		}
	}
	f.census = c
	f.votes = c.Votes
	if f.isBanded() {
		m.description.Classes = nil
		m.description.AllLabelled = false
		f.votes = make(rows.Votes, f.Units)
	}
	switch {
	case f.earlier != nil:
		err = f.mergeEarlier(ctx, m, makeup.totals)
	case f.isBanded():
		// The bands of each unit's rows are not saved, so an update could not work these masses out.
		m.record = newRecord(f.Units)
		m.record.rows = rows.Converted[float64](m.hits)
		m.record.masses = makeup.totals
	case f.rows.Data.Classes() != nil:
		err = f.label(ctx, m)
	}
	if err == nil && f.target != nil {
		err = f.learnTargets(ctx, m)
	}
	return m, err
}

// corrected returns the classes that units were trained for, except where a unit's
// rows outvote its class. That happens when prototypes of several classes tie on
// repeated rows: the first wins them all, and training cannot part them.
func (f *fitting) corrected(classes []int32, prototypes []float32) []int32 {
	inRows := func(count int) float64 { return f.rows.Weight(float64(count)) / f.rows.MeanWeight }
	labels, twins := slices.Clone(classes), hasTwin(prototypes, len(classes))
	for unit, majority := range f.votes.Majorities() {
		own, most := inRows(f.votes[unit][classes[unit]]), inRows(f.votes[unit][majority])
		// A lead of two deviations is more than chance, also where a tie is not exact.
		if most > own && twins[unit] || most-own > 2*math.Sqrt(most+own) {
			labels[unit] = majority
		}
	}
	return labels
}

// hasTwin marks each prototype that another equals.
func hasTwin(prototypes []float32, units int) []bool {
	var hashes []exact.Random
	counts := map[exact.Random]int{}
	for prototype := range slices.Chunk(prototypes, len(prototypes)/units) {
		hash := rows.Hash(prototype)
		hashes = append(hashes, hash)
		counts[hash]++
	}
	twins := make([]bool, units)
	for unit, hash := range hashes {
		twins[unit] = counts[hash] > 1
	}
	return twins
}

func (f *fitting) label(ctx context.Context, m *Model) error {
	m.labels = f.votes.Majorities()
	m.purities = make([]float64, f.Units)
	if f.Kind == LVQ {
		m.labels = f.corrected(f.unitClasses, m.prototypes)
	}
	for unit, class := range f.unitClasses {
		if m.labels[unit] < 0 {
			m.labels[unit] = class
		}
	}
	if err := f.labelByNearest(ctx, m.labels, m.prototypes); err != nil {
		return err
	}
	for unit, class := range m.labels {
		m.purities[unit] = f.votes.Purity(unit, class)
	}
	if f.Anchors != nil {
		m.regions = f.unitClasses
	}
	return nil
}
