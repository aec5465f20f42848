package stm

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/exact"
)

// Placement says where some rows lie on a map.
type Placement struct {
	// Units holds each row's winner, and -1 for a row that Predict would skip.
	Units []int32
	// Inertia is as in [Scores].
	Inertia float64
}

// Place finds the rows' winners, on a device or, if that is nil, on the CPU. It needs less memory than Predict.
func (m *Model) Place(ctx context.Context, data *dataset.Dataset, device backend.Backend) (Placement, error) {
	if placed, ok := m.placeFew(data); ok {
		return placed, nil
	}
	a, err := m.assign(ctx, data, device, false)
	if err != nil {
		return Placement{}, err
	}
	var inertia exact.Sum
	for i, skipped := range a.skipped {
		if skipped {
			a.Winners[i] = -1
			continue
		}
		distance := m.space.Distance(a.Distances[i])
		inertia.Add(distance * distance * weights.Of(data, i))
	}
	return Placement{a.Winners, inertia.Total()}, nil
}

// fewRows are placed one by one in less time than it takes to lay the prototypes out for a search.
const fewRows = 4

// placeFew declines more rows, and any that PredictRow refuses: the full search may skip those, or words their error.
func (m *Model) placeFew(data *dataset.Dataset) (placed Placement, ok bool) {
	if data.Len() > fewRows || data.IsSparse() {
		return Placement{}, false
	}
	data, err := data.Match(m.Schema())
	if err != nil {
		return Placement{}, false
	}
	var inertia exact.Sum
	for i := range data.Len() {
		p, err := m.PredictRow(data.Row(nil, i))
		if err != nil || p.Skipped || data.Lacking(i) != nil {
			return Placement{}, false
		}
		placed.Units = append(placed.Units, int32(p.Unit))
		inertia.Add(p.Distance * p.Distance * weights.Of(data, i))
	}
	placed.Inertia = inertia.Total()
	return placed, true
}

// FitAndPlace is Fit followed by [Model.Place] on the same rows, which it usually need not search again.
func FitAndPlace(ctx context.Context, data *dataset.Dataset, config Config) (*Model, Placement, error) {
	var placed Placement
	f := &fitting{Config: config, keepsWinners: true}
	m, err := f.fit(ctx, data.Large(), func(f *fitting, _ *Model) error {
		placed = Placement{f.census.Winners, f.census.Squares.Total()}
		return nil
	})
	// If training left some rows out or copied them, its winners do not line up with the data.
	if err == nil && (len(placed.Units) != data.Len() || config.weighsRows(data)) {
		placed, err = m.Place(ctx, data, config.Backend)
	}
	return m, placed, err
}
