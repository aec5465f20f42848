package stm

import (
	"context"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/exact"
)

// Placement says where the training rows lie on their map.
type Placement struct {
	// Units holds each row's winner, and -1 for a row that Predict would skip.
	Units []int32
	// Inertia is as in [Scores].
	Inertia float64
}

// FitAndPlace is Fit, and also returns the winners that its last pass found, which saves a search.
func FitAndPlace(ctx context.Context, data *dataset.Dataset, config Config) (*Model, Placement, error) {
	var placed Placement
	f := &fitting{Config: config, keepsWinners: true}
	m, err := f.fit(ctx, data.Large(), func(f *fitting, _ *Model) error {
		placed = Placement{f.census.Winners, f.census.Squares.Total()}
		return nil
	})
	if err != nil || len(placed.Units) == data.Len() && !config.weighsRows(data) {
		return m, placed, err
	}
	// Training left some rows out or copied them, so its winners do not line up with the data.
	a, err := m.assign(ctx, data, config.Backend, false)
	if err != nil {
		return nil, Placement{}, err
	}
	placed.Units = a.Winners
	var inertia exact.Sum
	for i, skipped := range a.skipped {
		if skipped {
			placed.Units[i] = -1
			continue
		}
		distance := m.space.Distance(a.Distances[i])
		inertia.Add(distance * distance * weights.Of(data, i))
	}
	placed.Inertia = inertia.Total()
	return m, placed, nil
}
