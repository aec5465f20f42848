package stm

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// greedyBudget is the values that k-means++ may read, over all its passes,
// before it tries fewer candidates for each prototype.
const greedyBudget = 1 << 30

// mostAttempts, for each prototype, ends a round whose distances are too stale.
const mostAttempts = 8

// pool is some rows to draw from, each with a weight for the rows that it stands for.
type pool struct {
	*rows.Table
	weights []float64
}

func evenPool(table *rows.Table) pool { return pool{table, slices.Repeat([]float64{1}, table.Len())} }

// runningTotal adds up the rows' weighted distances.
func (p pool) runningTotal(totals, distances []float64) {
	total := 0.0
	for i, squared := range distances {
		total += float64(squared * p.weights[i])
		totals[i] = total
	}
}

// kMeansPlusPlus draws each prototype from the rows in proportion to their
// squared distance from the earlier ones (Arthur and Vassilvitskii, 2007), and
// keeps the best of a few draws where that is cheap.
func kMeansPlusPlus(ctx context.Context, p pool, units int, random exact.Random) ([]float32, error) {
	onHost, err := p.OnHost()
	if err != nil {
		return nil, err
	}
	p.Table = onHost
	// Each row has an overhead, of about 64 values.
	if draws := min(2+bits.Len(uint(units))*2/3, greedyBudget/(p.Len()*(p.ValuesPerRow()+64)*units)); draws > 1 {
		return drawGreedily(ctx, p, units, draws, random)
	}
	return drawInRounds(ctx, p, units, random)
}

func drawGreedily(ctx context.Context, p pool, units, draws int, random exact.Random) (prototypes []float32, err error) {
	nearest := slices.Repeat([]float64{math.Inf(1)}, p.Len())
	running := make([]float64, p.Len())
	trials := make([]trial, draws)
	for attempt := range trials {
		trials[attempt].nearest = make([]float64, p.Len())
	}
	for unit := range units {
		// The first prototype is drawn only once.
		tried := trials[:min(draws, 1+unit*draws)]
		for attempt := range tried {
			tried[attempt].candidate = p.Row(nil, drawByWeight(running, random.Fork(unit).Uniform(attempt)))
		}
		if err := p.try(ctx, tried, nearest); err != nil {
			return nil, err
		}
		best, least := 0, math.Inf(1)
		for attempt, t := range tried {
			if inertia := p.inertia(t.nearest); inertia < least {
				best, least = attempt, inertia
			}
		}
		prototypes = append(prototypes, tried[best].candidate...)
		nearest, tried[best].nearest = tried[best].nearest, nearest
		p.runningTotal(running, nearest)
	}
	return prototypes, nil
}

// trial is a candidate for the next prototype, and each row's squared distance from the nearest if it were chosen.
type trial struct {
	candidate []float32
	nearest   []float64
}

// try measures all the candidates in one pass, since reading a row takes longer than its distances.
func (p pool) try(ctx context.Context, trials []trial, nearest []float64) error {
	if p.IsSparse() {
		return p.trySparse(ctx, trials, nearest)
	}
	const valuesPerTask = 1 << 17
	return parallel.Blocks(ctx, p.Threads, p.Len(), 1+valuesPerTask/(p.Width()+64), func(_, first, end int) {
		scratch := make([]float32, p.Width())
		ruler := p.NewRuler()
		for i := first; i < end; i++ {
			ruler.From(p.Row(scratch, i))
			for _, t := range trials {
				t.nearest[i] = min(nearest[i], ruler.To(t.candidate))
			}
		}
	})
}

func (p pool) inertia(distances []float64) (total float64) {
	for i, squared := range distances {
		total += float64(squared * p.weights[i])
	}
	return total
}

// drawInRounds searches the rows only when the prototypes have quadrupled. In
// between it draws by the old distances, and accepts a row with the chance of
// its distance now over its old one, which is the same distribution.
func drawInRounds(ctx context.Context, p pool, units int, random exact.Random) ([]float32, error) {
	nearest, running := slices.Repeat([]float64{math.Inf(1)}, p.Len()), make([]float64, p.Len())
	added := slices.Clone(p.Row(nil, drawByWeight(running, random.Uniform(0))))
	prototypes := slices.Clone(added)
	found := rows.NewSearch(p.Len())
	scratch := make([]float32, p.Width())
	ruler := p.NewRuler()
	for len(prototypes) < units*p.Width() {
		if err := p.Assign(ctx, added, found); err != nil {
			return nil, err
		}
		for i, squared := range found.Distances {
			nearest[i] = min(nearest[i], squared)
		}
		p.runningTotal(running, nearest)
		have := len(prototypes) / p.Width()
		wanted, round := min(3*have, units-have), random.Fork(have)
		added = added[:0]
		for attempt := 0; len(added) < wanted*p.Width() && attempt < mostAttempts*wanted; attempt++ {
			i := drawByWeight(running, round.Uniform(2*attempt))
			row := p.Row(scratch, i)
			ruler.From(row)
			if unit, squared := ruler.Nearest(added, nil); unit < 0 || squared >= round.Uniform(2*attempt+1)*nearest[i] {
				added = append(added, row...)
			}
		}
		prototypes = append(prototypes, added...)
	}
	return prototypes, nil
}

// drawByWeight turns a uniform number into an index, given the running total of
// the weights. If all are 0 they count as equal.
func drawByWeight(running []float64, uniform float64) int {
	total := running[len(running)-1]
	if total == 0 {
		return int(uniform * float64(len(running)))
	}
	return sort.Search(len(running)-1, func(i int) bool { return running[i] > uniform*total })
}

const (
	// k-means++ draws from mostStartRows at first. Of very wide rows it takes fewer, down to startRowsPerUnit.
	mostStartRows, startRowsPerUnit = 65536, 32
	// mostRedraws ends the search for rows that a sample missed.
	mostRedraws = 4
)

// kMeansStart is k-means++ in which every row has a chance. Many rows give a
// sample to draw from. All of them are then measured against what was drawn, and
// those far from anything in the sample join it for another draw.
func (f *fitting) kMeansStart(ctx context.Context, random exact.Random) ([]float32, error) {
	startRows := min(mostStartRows, max(f.rows.SampleSize(mostStartRows), startRowsPerUnit*f.Units))
	count := f.rows.Len()
	if table := f.rows.InMemory(); table != nil && count <= startRows && !f.rows.Weighted {
		return kMeansPlusPlus(ctx, evenPool(table), f.Units, random)
	}
	numbers := countTo(min(count, startRows))
	if count > startRows {
		numbers = random.Fork(-1).Sample(count, startRows)
	}
	weights, err := f.rows.RelativeWeights(ctx, numbers)
	if err != nil {
		return nil, err
	}
	for redraws := 0; ; redraws++ {
		sample, err := f.rows.Fetch(ctx, numbers)
		if err != nil {
			return nil, err
		}
		prototypes, err := kMeansPlusPlus(ctx, pool{sample, weights}, f.Units, random)
		if err != nil || count <= startRows || redraws == mostRedraws {
			return prototypes, err
		}
		missed, rowsEach, err := f.missedRows(ctx, sample, prototypes)
		if err != nil || missed == nil {
			return prototypes, err
		}
		// A weight of 1 is that of a sampled row, which stands for many.
		weight := rowsEach * float64(startRows) / float64(count)
		numbers = append(numbers, missed...)
		weights = append(weights, slices.Repeat([]float64{weight}, len(missed))...)
	}
}

// missedRows finds the rows that lie farther from the prototypes than any of the
// sample, unless they are too slight a part of the inertia to deserve a unit. It
// returns the farthest of them, and how many each of those stands for.
func (f *fitting) missedRows(ctx context.Context, sample *rows.Table, prototypes []float32) (numbers []int, rowsEach float64, err error) {
	if sample, err = sample.OnHost(); err != nil {
		return nil, 0, err
	}
	sampled := rows.NewSearch(sample.Len())
	if err := sample.Assign(ctx, prototypes, sampled); err != nil {
		return nil, 0, err
	}
	if err := f.session.SetPrototypes(prototypes); err != nil {
		return nil, 0, err
	}
	survey, err := f.session.Survey(ctx, slices.Max(sampled.Distances))
	const slight = 1.0 / 8 // of a unit's part of the inertia
	if err != nil || survey.Beyond.Total() <= slight*survey.Inertia.Total()/float64(f.Units) {
		return nil, 0, err
	}
	beyond := f.rows.Weight(float64(survey.Beyond.Count())) / f.rows.MeanWeight
	return survey.Numbers(), beyond / float64(len(survey.Farthest)), nil
}
