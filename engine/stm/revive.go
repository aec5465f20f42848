package stm

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/simd"
)

// revive moves each unit that has no rows onto the row farthest from any
// prototype, and reports whether there was such a row.
func (t *training) revive(ctx context.Context, weights []float64) (revived bool, err error) {
	prototypes, err := t.prototypes()
	if err != nil {
		return false, err
	}
	hits, farthest, err := t.farthestRows(ctx)
	if err != nil {
		return false, err
	}
	rows, err := t.rows.fetchValues(ctx, farthest.numbers())
	if err != nil {
		return false, err
	}
	distances := make([]float64, len(farthest.kept))
	for at, c := range farthest.kept {
		distances[at] = math.Float64frombits(^c.Key)
	}
	for unit, weight := range weights {
		// The update may have brought a unit rows since its weight was summed.
		if weight > 0 || hits[unit] > 0 {
			continue
		}
		greatest := slices.Max(distances)
		if greatest == 0 || ctx.Err() != nil {
			break
		}
		prototype := t.of(prototypes, unit)
		copy(prototype, t.of(rows, slices.Index(distances, greatest)))
		for at, squared := range distances {
			distances[at] = min(squared, simd.Best().Distance(t.of(rows, at), prototype))
		}
		revived = true
	}
	if err := ctx.Err(); err != nil {
		return false, err
	}
	return revived, t.session.SetPrototypes(prototypes)
}

// farthestRows counts each unit's rows, and finds enough of the rows farthest
// from their winners to revive every unit.
func (t *training) farthestRows(ctx context.Context) (hits []int, farthest *shortlist, err error) {
	hits, farthest = make([]int, t.units), &shortlist{size: sampleRows + t.units}
	err = t.rows.eachAssigned(ctx, t.session, func(first int, found backend.Search, _ []int32) {
		for at, squared := range found.Distances {
			// Distances are in the order of their bits.
			hits[found.Winners[at]]++
			if farthest.wants(^math.Float64bits(squared)) {
				farthest.add(^math.Float64bits(squared), t.rows.all.Number(first+at))
			}
		}
	})
	if err == nil {
		err = collective.Add(ctx, t.rows.ranks, hits)
	}
	if err == nil {
		err = farthest.settle(ctx, t.rows.ranks)
	}
	return hits, farthest, err
}
