package stm

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/internal/simd"
)

// revive moves each unit that has no rows onto the row farthest from any
// prototype, and reports whether there was such a row.
func (t *training) revive(ctx context.Context, weights []float64) (revived bool, err error) {
	prototypes, err := t.prototypes()
	if err != nil {
		return false, err
	}
	search := newSearch(t.rows.Rows)
	if err := t.session.Assign(ctx, search); err != nil {
		return false, err
	}
	// The update may have brought a unit rows since its weight was summed.
	wins := make([]bool, t.units)
	for _, winner := range search.Winners {
		wins[winner] = true
	}
	scratch := make([]float32, t.rows.columns)
	for unit, weight := range weights {
		if weight > 0 || wins[unit] {
			continue
		}
		farthest := slices.Max(search.Distances)
		if farthest == 0 || ctx.Err() != nil {
			break
		}
		prototype := t.of(prototypes, unit)
		copy(prototype, t.rows.row(scratch, slices.Index(search.Distances, farthest)))
		for i, squared := range search.Distances {
			search.Distances[i] = min(squared, simd.Best().Distance(t.rows.row(scratch, i), prototype))
		}
		revived = true
	}
	return revived, t.session.SetPrototypes(prototypes)
}
