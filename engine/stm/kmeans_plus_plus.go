package stm

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// greedyBudget is the values that k-means++ may read, over all its passes,
// before it tries fewer candidates for each prototype.
const greedyBudget = 1 << 30

// mostAttempts, for each prototype, ends a round whose distances are too stale.
const mostAttempts = 8

// pool is some rows to draw from, each with a weight for the rows that it stands for.
type pool struct {
	*table
	weights []float64
}

func evenPool(rows *table) pool { return pool{rows, slices.Repeat([]float64{1}, rows.Rows)} }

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
func kMeansPlusPlus(ctx context.Context, device backend.Backend, rows pool, units int, random exact.Random) ([]float32, error) {
	// A narrow row costs more than its values.
	if draws := min(2+bits.Len(uint(units))*2/3, greedyBudget/(rows.Rows*(rows.columns+64)*units)); draws > 1 {
		return drawGreedily(ctx, device, rows, units, draws, random)
	}
	return drawInRounds(ctx, device, rows, units, random)
}

func drawGreedily(ctx context.Context, device backend.Backend, rows pool, units, draws int, random exact.Random) (prototypes []float32, err error) {
	nearest := slices.Repeat([]float64{math.Inf(1)}, rows.Rows)
	running := make([]float64, rows.Rows)
	best := make([]float64, rows.Rows)
	trial := newSearch(rows.Rows)
	err = withSession(ctx, device, rows.searchSpec(1), func(session backend.MapSession) error {
		for unit := range units {
			var chosen []float32
			least := math.Inf(1)
			for attempt := range min(draws, 1+unit*draws) {
				candidate := rows.row(nil, drawByWeight(running, random.Fork(unit).Uniform(attempt)))
				if err := session.SetPrototypes(candidate); err != nil {
					return err
				}
				if err := session.Assign(ctx, trial); err != nil {
					return err
				}
				inertia := 0.0
				for i, squared := range trial.Distances {
					trial.Distances[i] = min(squared, nearest[i])
					inertia += float64(trial.Distances[i] * rows.weights[i])
				}
				if inertia < least {
					chosen, least, best, trial.Distances = candidate, inertia, trial.Distances, best
				}
			}
			prototypes, nearest, best = append(prototypes, chosen...), best, nearest
			rows.runningTotal(running, nearest)
		}
		return nil
	})
	return prototypes, err
}

// drawInRounds searches the rows only when the prototypes have quadrupled. In
// between it draws by the old distances, and accepts a row with the chance of
// its distance now over its old one, which is the same distribution.
func drawInRounds(ctx context.Context, device backend.Backend, rows pool, units int, random exact.Random) ([]float32, error) {
	nearest, running := slices.Repeat([]float64{math.Inf(1)}, rows.Rows), make([]float64, rows.Rows)
	added := rows.gather([]int{drawByWeight(running, random.Uniform(0))})
	prototypes := slices.Clone(added)
	found := newSearch(rows.Rows)
	scratch := make([]float32, rows.columns)
	for len(prototypes) < units*rows.columns {
		if err := assign(ctx, device, rows.table, added, found); err != nil {
			return nil, err
		}
		for i, squared := range found.Distances {
			nearest[i] = min(nearest[i], squared)
		}
		rows.runningTotal(running, nearest)
		have := len(prototypes) / rows.columns
		wanted, round := min(3*have, units-have), random.Fork(have)
		added = added[:0]
		for attempt := 0; len(added) < wanted*rows.columns && attempt < mostAttempts*wanted; attempt++ {
			i := drawByWeight(running, round.Uniform(2*attempt))
			row := rows.row(scratch, i)
			if unit, squared := nearestUnit(row, added, nil); unit < 0 || squared >= round.Uniform(2*attempt+1)*nearest[i] {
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
