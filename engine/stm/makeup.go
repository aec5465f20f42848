package stm

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/rows"
)

// makeup says how much of each prototype a training row makes up. A trained
// prototype is the mean of the rows under the operator's last weights: exactly
// so for a batch map that has settled, and nearly for the others.
type makeup struct {
	pull  func(m Match, unit int) float64
	sigma float64
	rows.Counting
	// totals holds the weight of all the rows on each unit, and largest that of
	// the heaviest, with its copies.
	totals, largest []float64
}

// alikeRows is some rows that have the same weights on every unit.
type alikeRows struct {
	Match
	// count sums their Counts.
	count int
}

func (f *fitting) newMakeup(ctx context.Context, c *rows.Census) (*makeup, error) {
	k := &makeup{
		pull: f.operator.pull, sigma: f.lastSigma(), Counting: f.rows.Counting,
		totals: make([]float64, f.Units), largest: make([]float64, f.Units),
	}
	if f.earlier != nil {
		copy(k.totals, f.earlier.kept.masses)
	}
	for _, alike := range f.alikeRows(c) {
		alike.Sigma = k.sigma
		heaviest := max(c.Closest[alike.Winner].Rows, int(c.Heaviest[alike.Winner]))
		if f.rowAnchors == nil {
			heaviest = min(heaviest, alike.count)
		}
		for unit := range f.unitsPulled(alike.Winner, k.sigma) {
			weight := k.Weight(k.pull(alike.Match, unit))
			k.totals[unit] += float64(weight * float64(alike.count))
			k.largest[unit] = max(k.largest[unit], weight*float64(heaviest))
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return k, nil
}

func (c Config) lastSigma() float64 {
	sigma := cmp.Or(c.Sigma, &Schedule{})
	if c.Epochs == 1 && c.Mode == Batch {
		return sigma.At(0, 1)
	}
	return sigma.End
}

// alikeRows returns all the training rows, in an order that ranks do not change.
func (f *fitting) alikeRows(c *rows.Census) []alikeRows {
	if f.rowAnchors != nil {
		var all []alikeRows
		for i, winner := range c.Winners {
			all = append(all, alikeRows{Match{index: i, Winner: int(winner)}, int(f.rows.CountOf(f.rows.Data, i))})
		}
		return all
	}
	return votingRows(c)
}

// votingRows groups a census's rows by winner and class.
func votingRows(c *rows.Census) (all []alikeRows) {
	all = make([]alikeRows, 0, len(c.Votes))
	var classes []int32
	for winner, counts := range c.Votes {
		unlabelled := int(c.Hits[winner])
		classes = classes[:0]
		for class := range counts {
			classes = append(classes, class)
		}
		slices.Sort(classes)
		for _, class := range classes {
			all = append(all, alikeRows{Match{Class: int(class), Winner: winner}, counts[class]})
			unlabelled -= counts[class]
		}
		if unlabelled > 0 {
			all = append(all, alikeRows{Match{Class: -1, Winner: winner}, unlabelled})
		}
	}
	return all
}

// unitsPulled includes every unit on which a winner's rows have any weight.
func (c Config) unitsPulled(winner int, sigma float64) iter.Seq[int] {
	switch {
	case !c.onGrid():
		return slices.Values([]int{winner})
	case c.Kernel == Bubble:
		return c.Grid.around(winner, sigma)
	}
	return c.Grid.around(winner, sigma*math.Sqrt(-2*leastExponent))
}

// share returns the part of a unit's prototype that a row makes up.
func (k *makeup) share(row rows.Sampled, unit int) float64 {
	if k.totals[unit] < backend.LeastWeight {
		return 0
	}
	match := Match{index: row.Index, Class: int(row.Class), Winner: int(row.Winner), Sigma: k.sigma}
	return k.pull(match, unit) * k.Weight(float64(row.Count)) / k.totals[unit]
}
