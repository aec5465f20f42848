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
const greedyBudget = 1 << 31

// kMeansPlusPlus draws each prototype from the rows in proportion to their
// squared distance from the earlier ones (Arthur and Vassilvitskii, 2007), and
// keeps the best of a few draws where that is cheap.
func kMeansPlusPlus(ctx context.Context, device backend.Backend, rows *table, units int, random exact.Random) (prototypes []float32, err error) {
	if rows.Rows > startRows {
		rows = rows.subset(random.Fork(-1).Sample(rows.Rows, startRows))
	}
	draws := max(1, min(2+bits.Len(uint(units))*2/3, greedyBudget/(rows.Rows*rows.columns*units)))
	nearest := slices.Repeat([]float64{math.Inf(1)}, rows.Rows)
	running, best, trial := make([]float64, rows.Rows), make([]float64, rows.Rows), newSearch(rows.Rows)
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
					inertia += trial.Distances[i]
				}
				if inertia < least {
					chosen, least, best, trial.Distances = candidate, inertia, trial.Distances, best
				}
			}
			prototypes, nearest, best = append(prototypes, chosen...), best, nearest
			total := 0.0
			for i, squared := range nearest {
				total += squared
				running[i] = total
			}
		}
		return nil
	})
	return prototypes, err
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
