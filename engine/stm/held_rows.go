package stm

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
)

// holdsRows reports whether one row, with its copies, makes up most of some prototype, or of a column of one.
func (f *fitting) holdsRows(ctx context.Context, k *makeup, c *rows.Census) (bool, error) {
	switch {
	case f.rows.Pipeline.Encodes():
		// A decoder can learn single rows by heart.
		return true, nil
	case f.Epochs == NoEpochs && f.Start == StartPCA:
		return false, nil
	case f.holdsWholeRow(k, c):
		return true, nil
	case f.present == nil:
		return false, nil
	}
	return f.holdsLoneValue(ctx, k, c.Sample)
}

func (f *fitting) holdsWholeRow(k *makeup, c *rows.Census) bool {
	// In online training, a row that is alone on its winner in the last batch takes it this far.
	if f.Mode == Online && f.Rate.End > 0.5 {
		return true
	}
	for unit, total := range k.totals {
		equalsRow := c.Closest[unit].Rows > 0 && c.Closest[unit].Squared == 0
		// A unit that no row pulls keeps its start, or whatever pulled it last.
		if equalsRow || total < backend.LeastWeight {
			return true
		}
		kept := f.keptOfStartingRow(total / k.MeanWeight)
		if kept+float64((1-kept)*(k.largest[unit]/total)) > 0.5 {
			return true
		}
	}
	return false
}

// holdsLoneValue reports whether one row makes up most of a column of some prototype, since the
// others have gaps there. It goes by a sample, in which each row of a large table seems more alone than it is.
func (f *fitting) holdsLoneValue(ctx context.Context, k *makeup, sample []rows.Sampled) (bool, error) {
	width := f.rows.Width()
	// These are a makeup's totals and largest, for each unit and column.
	totals := make([]float64, f.Units*width)
	largest := make([]float64, f.Units*width)
	if f.earlier != nil {
		for at := range totals {
			totals[at] = f.earlier.kept.masses[at/width] * f.earlier.description.Present.of(at%width)
		}
	}
	err := f.eachAlikeSampled(ctx, sample, func(alike *alikeColumns) {
		alike.Sigma = k.sigma
		for unit := range f.unitsPulled(alike.Winner, k.sigma) {
			weight := k.Weight(k.pull(alike.Match, unit))
			for j, count := range alike.counts {
				at := unit*width + j
				totals[at] += float64(weight * count)
				largest[at] = max(largest[at], weight*alike.heaviest[j])
			}
		}
	})
	if err != nil {
		return false, err
	}
	for at, total := range totals {
		// A column that no row pulls keeps its start, or whatever pulled it last. The centre, 0, gives nothing away.
		isStale := total < backend.LeastWeight && f.Best.prototypes[at] != 0
		if isStale || total >= backend.LeastWeight && largest[at] > total/2 {
			return true, nil
		}
	}
	return false, nil
}

// alikeColumns is [alikeRows] by column.
type alikeColumns struct {
	Match
	// counts sums the Counts of the rows that have each column, and heaviest holds the largest, with its copies.
	counts, heaviest []float64
}

func (a *alikeColumns) add(values []float32, count, withCopies float64) {
	for j, value := range values {
		if !backend.IsGap(value) {
			a.counts[j] += count
			a.heaviest[j] = max(a.heaviest[j], withCopies)
		}
	}
}

// eachAlikeSampled groups a sample by winner and class, in an order that ranks do not change.
// A row with an anchor of its own is a group by itself.
func (f *fitting) eachAlikeSampled(ctx context.Context, sample []rows.Sampled, use func(*alikeColumns)) error {
	firstOf := firstCopies(sample)
	withCopies := make([]float64, len(sample))
	places := make([]int, len(sample))
	for at, row := range sample {
		withCopies[firstOf[at]] += float64(row.Count)
		places[at] = at
	}
	order := func(a, b int) int {
		return cmp.Or(cmp.Compare(sample[a].Winner, sample[b].Winner), cmp.Compare(sample[a].Class, sample[b].Class))
	}
	slices.SortStableFunc(places, order)
	alike := &alikeColumns{counts: make([]float64, f.rows.Width()), heaviest: make([]float64, f.rows.Width())}
	done := 0
	return f.eachSampledBatch(ctx, sample, places, func(batch []int, values *rows.Table) error {
		for i, at := range batch {
			row := sample[at]
			alike.add(values.Row(nil, i), float64(row.Count), withCopies[firstOf[at]])
			done++
			if done == len(places) || order(at, places[done]) != 0 || f.rowAnchors != nil {
				alike.Match = Match{index: row.Index, Class: int(row.Class), Winner: int(row.Winner)}
				use(alike)
				clear(alike.counts)
				clear(alike.heaviest)
			}
		}
		return ctx.Err()
	})
}

// keptOfStartingRow estimates how much of a prototype is still the row that it
// started at, given the weight of an epoch's rows on it.
func (f *fitting) keptOfStartingRow(weight float64) float64 {
	switch {
	case f.Start == StartPCA || f.Start == StartGiven || f.Kind == LVQ:
		// An LVQ's start is settled by k-means first.
		return 0
	case f.Epochs == NoEpochs:
		return 1
	case f.Mode == Batch:
		return 0
	}
	rates := 0.0
	for stage := range leastStages {
		rates += f.Rate.At(stage, leastStages) / leastStages
	}
	return exact.Exp(-rates * float64(f.Epochs) * weight)
}

// HoldsTrainingRows reports whether the model gives a training row away, because that row
// makes up most of a prototype or of one of its columns, or may do so through a decoder. The first
// release did not record this, so for its models it is true unless their units' counts show otherwise.
func (m *Model) HoldsTrainingRows() bool {
	if m.description.HoldsRows != nil {
		return *m.description.HoldsRows
	}
	c := m.description.Settings
	if c.Epochs == NoEpochs && c.Start != StartPCA || c.Mode == Online && c.Rate != nil && c.Rate.End > 0.5 {
		return true
	}
	const fewest = 3
	if slices.Min(m.hits) < fewest || slices.Contains(m.meanDistances, 0) {
		return true
	}
	// In an STM, one row of a region's class outweighs any number of others.
	for unit, class := range m.regions {
		if m.labels[unit] != class || math.Round(m.purities[unit]*float64(m.hits[unit])) < fewest {
			return true
		}
	}
	return false
}
