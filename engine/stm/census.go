package stm

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// census describes the rows that each unit wins. Its exported fields travel between ranks.
type census struct {
	Hits      []int64
	Distances []exact.Sum
	Votes     votes
	Closest   []closestRows
	// sample is from all the ranks, in the same order on each.
	sample []placedRow
	// winners holds every row's, if each has an anchor of its own.
	winners []int32
}

// closestRows is the rows at the least distance from a prototype, which are
// most likely copies of one.
type closestRows struct {
	Squared float64
	Rows    int
}

func (c *closestRows) include(other closestRows) {
	switch {
	case other.Rows == 0:
	case c.Rows == 0 || other.Squared < c.Squared:
		*c = other
	case other.Squared == c.Squared:
		c.Rows += other.Rows
	}
}

// placedRow is a training row with its winner. Its fields travel between ranks.
type placedRow struct {
	Number int
	// Class is -1 for an unlabelled row.
	Class, Winner int32
	Squared       float64
}

func (c census) merge(other census) {
	for unit, hits := range other.Hits {
		c.Hits[unit] += hits
		c.Distances[unit].Merge(&other.Distances[unit])
		c.Closest[unit].include(other.Closest[unit])
	}
	c.Votes.merge(other.Votes)
}

func (f *fitting) takeCensus(ctx context.Context, session backend.MapSession) (census, error) {
	c := census{
		Hits: make([]int64, f.Units), Distances: make([]exact.Sum, f.Units),
		Votes: make(votes, f.Units), Closest: make([]closestRows, f.Units),
	}
	unlabelled := len(f.rows.data.Classes())
	inSample := quantile.Sampler(f.Seed, f.rows.all.Len())
	err := f.rows.eachAssigned(ctx, session, func(first int, found backend.Search, classes []int32) {
		for at, unit := range found.Winners {
			squared := found.Distances[at]
			c.Hits[unit]++
			c.Distances[unit].Add(f.rows.frame.distance(squared))
			c.Closest[unit].include(closestRows{squared, 1})
			number := f.rows.all.Number(first + at)
			if !inSample(number) {
				continue
			}
			row := placedRow{Number: number, Class: -1, Winner: unit, Squared: squared}
			if classes != nil && int(classes[at]) != unlabelled {
				row.Class = classes[at]
			}
			c.sample = append(c.sample, row)
		}
		c.Votes.add(found.Winners, classes, unlabelled)
		if f.rowAnchors != nil {
			c.winners = append(c.winners, found.Winners...)
		}
	})
	if err != nil {
		return c, err
	}
	if c.sample, err = collective.Concat(ctx, f.rows.ranks, c.sample); err != nil {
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
	makeup, err := f.newMakeup(ctx, c)
	if err != nil {
		return nil, err
	}
	distances, err := f.leftOutDistances(ctx, makeup, c.sample)
	if err != nil {
		return nil, err
	}
	m := &Model{
		description: description{
			Pipeline: f.rows.frame.pipeline, Settings: f.saved(), Classes: f.rows.data.Classes(),
			AnchorAxes: f.anchorAxes, Gain: f.rows.frame.gain, History: f.Best.History, OwnOperator: f.Operator != nil,
			HoldsRows: new(f.holdsRows(makeup, c)),
		},
		frame: f.rows.frame, prototypes: f.Best.prototypes,
		hits: c.Hits, meanDistances: make([]float64, f.Units), quantiles: quantile.ForFresh(distances),
	}
	for unit, hits := range m.hits {
		if hits > 0 {
			m.meanDistances[unit] = c.Distances[unit].Mean()
		}
	}
	if f.rows.data.Classes() != nil {
		f.label(m, c.Votes)
		m.description.AllLabelled = c.Votes.total() == f.rows.all.Len()
	}
	return m, nil
}
