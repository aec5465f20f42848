package stm

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/quantile"
)

// votes holds, for each unit, the rows of each class that it wins.
type votes []map[int32]int

// add counts the labelled rows among some winners.
func (v votes) add(winners, classes []int32, unlabelled int) {
	for at, class := range classes {
		if int(class) != unlabelled {
			v.of(int(winners[at]))[class]++
		}
	}
}

func (v votes) of(unit int) map[int32]int {
	if v[unit] == nil {
		v[unit] = map[int32]int{}
	}
	return v[unit]
}

// majorities returns each unit's commonest class, the lowest in a tie, or -1.
func (v votes) majorities() []int32 {
	labels := slices.Repeat([]int32{-1}, len(v))
	for unit, counts := range v {
		for class, count := range counts {
			if most := counts[labels[unit]]; count > most || count == most && class < labels[unit] {
				labels[unit] = class
			}
		}
	}
	return labels
}

// share returns the part of a unit's labelled rows that are of a class.
func (v votes) share(unit int, class int32) float64 {
	total := 0
	for _, count := range v[unit] {
		total += count
	}
	return float64(v[unit][class]) / float64(max(1, total))
}

// labelByNearest gives a unit without a label that of the nearest prototype with one.
func labelByNearest(labels []int32, prototypes []float32) {
	known, width := slices.Clone(labels), len(prototypes)/len(labels)
	for unit, label := range known {
		if label < 0 {
			nearest, _ := nearestUnit(prototypes[unit*width:][:width], prototypes, func(other int) bool { return known[other] >= 0 })
			labels[unit] = known[nearest]
		}
	}
}

// census describes the rows that each unit wins. Its fields travel between ranks.
type census struct {
	Hits      []int64
	Distances []exact.Sum
	Votes     votes
	Spread    *quantile.Collector
}

func (c census) merge(other census) {
	for unit, hits := range other.Hits {
		c.Hits[unit] += hits
		c.Distances[unit].Merge(&other.Distances[unit])
		for class, count := range other.Votes[unit] {
			c.Votes.of(unit)[class] += count
		}
	}
	c.Spread.Merge(other.Spread)
}

func (f *fitting) takeCensus(ctx context.Context, session backend.MapSession) (census, error) {
	c := census{make([]int64, f.Units), make([]exact.Sum, f.Units), make(votes, f.Units), quantile.NewCollector(f.rows.all.Len())}
	err := f.rows.eachAssigned(ctx, session, func(_ int, found backend.Search, classes []int32) {
		for at, unit := range found.Winners {
			found.Distances[at] = f.rows.frame.distance(found.Distances[at])
			c.Hits[unit]++
			c.Distances[unit].Add(found.Distances[at])
		}
		c.Spread.Add(found.Distances)
		c.Votes.add(found.Winners, classes, len(f.rows.data.Classes()))
	})
	if err != nil {
		return c, err
	}
	return c, collective.Merge(ctx, f.rows.ranks, c, c.merge)
}

// newModel describes each unit of the best run, whose prototypes the session
// has, by the training rows that it wins.
func (f *fitting) newModel(ctx context.Context, session backend.MapSession) (*Model, error) {
	c, err := f.takeCensus(ctx, session)
	if err != nil {
		return nil, err
	}
	m := &Model{
		description: description{
			Pipeline: f.rows.frame.pipeline, Settings: f.saved(), Classes: f.rows.data.Classes(),
			Targets: f.targets, Gain: f.rows.frame.gain, History: f.Best.History, OwnOperator: f.Operator != nil,
		},
		frame: f.rows.frame, prototypes: f.Best.prototypes,
		hits: c.Hits, meanDistances: make([]float64, f.Units), quantiles: c.Spread.Table(),
	}
	for unit, hits := range m.hits {
		if hits > 0 {
			m.meanDistances[unit] = c.Distances[unit].Mean()
		}
	}
	if f.rows.data.Classes() != nil {
		f.label(m, c.Votes)
	}
	return m, nil
}

func (f *fitting) label(m *Model, v votes) {
	m.labels, m.purities = v.majorities(), make([]float64, f.Units)
	for unit, class := range f.unitClasses {
		if f.Kind == LVQ || m.labels[unit] < 0 {
			m.labels[unit] = class
		}
	}
	labelByNearest(m.labels, m.prototypes)
	for unit, class := range m.labels {
		m.purities[unit] = v.share(unit, class)
	}
	if f.Anchors != nil {
		m.regions = f.unitClasses
	}
}
