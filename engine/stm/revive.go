package stm

import (
	"context"
	"math"
	"slices"
)

// revive moves each unit that has no rows onto the row farthest from any
// prototype, and reports whether there was such a row.
func (t *training) revive(ctx context.Context, weights []float64) (revived bool, err error) {
	prototypes, err := t.session.Current()
	if err != nil {
		return false, err
	}
	survey, err := t.session.Survey(ctx, math.Inf(-1))
	if err != nil {
		return false, err
	}
	farthest, err := t.rows.FetchValues(ctx, survey.Numbers())
	if err != nil {
		return false, err
	}
	distances := make([]float64, len(survey.Farthest))
	for at, row := range survey.Farthest {
		distances[at] = row.Squared
	}
	ruler := t.rows.NewRuler()
	for unit, weight := range weights {
		// The update may have brought a unit rows since its weight was summed.
		if weight > 0 || survey.Hits[unit] > 0 {
			continue
		}
		greatest := slices.Max(distances)
		if greatest == 0 || ctx.Err() != nil {
			break
		}
		prototype := t.of(prototypes, unit)
		copy(prototype, t.of(farthest, slices.Index(distances, greatest)))
		for at, squared := range distances {
			ruler.From(t.of(farthest, at))
			distances[at] = min(squared, ruler.To(prototype))
		}
		revived = true
	}
	if err := ctx.Err(); err != nil {
		return false, err
	}
	return revived, t.session.SetPrototypes(prototypes)
}
