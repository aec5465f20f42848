package rows

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// Census describes the rows that each unit wins, each as many times as its Count. Its fields travel between ranks.
type Census struct {
	Hits      []int64
	Distances []exact.Sum
	// Squares sums the square of every row's distance.
	Squares exact.Sum
	Votes   Votes
	Closest []Closest
	// Heaviest holds the largest Count among each unit's rows.
	Heaviest []int32
	// Sample is the rows that quantiles are found from, in the same order on each rank.
	Sample []Sampled
	// Winners holds each row's, if they were asked for. That needs [Set.InMemory].
	Winners []int32
}

// Sampled is a row of a census's sample.
type Sampled struct {
	Match
	Number int
}

// Closest is the rows at the least distance from a prototype, which are most
// likely copies of one.
type Closest struct {
	Squared float64
	Rows    int
}

func (c *Closest) include(other Closest) {
	switch {
	case other.Rows == 0:
	case c.Rows == 0 || other.Squared < c.Squared:
		*c = other
	case other.Squared == c.Squared:
		c.Rows += other.Rows
	}
}

// Census finds every row's winner, and counts them.
func (s *Session) Census(ctx context.Context, keepWinners bool) (*Census, error) {
	var winners []int32
	if keepWinners {
		winners = make([]int32, s.set.share.Len())
	}
	inSample := quantile.Sampler(s.set.options.Seed, s.set.Len())
	c, err := Fold(ctx, s, false, s.newCensus, (*Census).merge, func(c *Census, row Match) {
		distance := s.set.Distance(row.Squared)
		count := int(row.Count)
		c.Hits[row.Winner] += int64(count)
		c.Distances[row.Winner].AddTimes(distance, count)
		c.Squares.AddTimes(distance*distance, count)
		c.Closest[row.Winner].include(Closest{row.Squared, count})
		c.Heaviest[row.Winner] = max(c.Heaviest[row.Winner], row.Count)
		c.Votes.Add(int(row.Winner), row.Class, count)
		if number := s.set.All.Number(row.Index); inSample(number) {
			c.Sample = append(c.Sample, Sampled{row, number})
		}
		if keepWinners {
			winners[row.Index] = row.Winner
		}
	})
	if err != nil {
		return nil, err
	}
	if s.set.ranks != nil {
		err = c.pool(ctx, s.set.ranks)
	}
	c.Winners = winners
	return c, err
}

// pool takes in the other ranks' censuses.
func (c *Census) pool(ctx context.Context, ranks dataset.Ranks) (err error) {
	sample := c.Sample
	c.Sample = nil
	if err := collective.Merge(ctx, ranks, c, c.merge); err != nil {
		return err
	}
	c.Sample, err = collective.Concat(ctx, ranks, sample)
	return err
}

func (s *Session) newCensus() *Census {
	return &Census{
		Hits: make([]int64, s.units), Distances: make([]exact.Sum, s.units),
		Votes: make(Votes, s.units), Closest: make([]Closest, s.units), Heaviest: make([]int32, s.units),
		Sample: make([]Sampled, 0, quantile.SampleRoom(s.set.share.Len())/min(s.set.Threads, 1+s.set.share.Len()/matchesPerTask)),
	}
}

func (c *Census) merge(other *Census) {
	c.Squares.Merge(&other.Squares)
	c.Sample = mergeByIndex(c.Sample, other.Sample)
	for unit, hits := range other.Hits {
		c.Hits[unit] += hits
		c.Distances[unit].Merge(&other.Distances[unit])
		c.Closest[unit].include(other.Closest[unit])
		c.Heaviest[unit] = max(c.Heaviest[unit], other.Heaviest[unit])
		for class, count := range other.Votes[unit] {
			c.Votes.Add(unit, class, count)
		}
	}
}

// mergeByIndex merges two samples that are each in order.
func mergeByIndex(a, b []Sampled) []Sampled {
	merged := make([]Sampled, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0].Index < a[0].Index {
			a, b = b, a
		}
		merged = append(merged, a[0])
		a = a[1:]
	}
	return append(append(merged, a...), b...)
}

// Votes holds, for each unit, the rows of each class that it wins.
type Votes []map[int32]int

// Add counts some rows, unless their class is -1.
func (v Votes) Add(unit int, class int32, rows int) {
	if class < 0 {
		return
	}
	if v[unit] == nil {
		v[unit] = map[int32]int{}
	}
	v[unit][class] += rows
}

// Majorities returns each unit's commonest class, the lowest in a tie, or -1.
func (v Votes) Majorities() []int32 {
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

// Purity returns the fraction of a unit's labelled rows that are of a class.
func (v Votes) Purity(unit int, class int32) float64 {
	total := 0
	for _, count := range v[unit] {
		total += count
	}
	return float64(v[unit][class]) / float64(max(1, total))
}
