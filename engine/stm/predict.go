package stm

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/rows"
)

// Prediction is a row's winner, and what the map says of it.
type Prediction struct {
	// Skipped marks a row that lacks a value, or has none at all; the other fields are then zero.
	Skipped bool
	Unit    int
	// Distance, to the unit's prototype, is in scaled space and not squared.
	Distance float64
	// Percentile, from 0 to 100, ranks Distance among those of new rows from the
	// training rows' source.
	Percentile float64
	// Label and Segment are empty if the model has none.
	Label, Segment string
	// Value is the number that a map with a target predicts.
	Value float64 `json:",omitempty"`
}

// PredictRow predicts one row, given in the order and units of the model's
// Schema. It runs on the calling goroutine.
func (m *Model) PredictRow(row []float64) (Prediction, error) {
	mapper := m.mappers.Get().(*rows.Mapper)
	defer m.mappers.Put(mapper)
	prediction, _, err := m.predictRow(mapper, row)
	return prediction, err
}

// predictRow also returns the prepared row, which belongs to the mapper.
func (m *Model) predictRow(mapper *rows.Mapper, row []float64) (Prediction, []float32, error) {
	if prepare.IsEmpty(row) && m.Schema().CheckRow(row) == nil {
		return Prediction{Skipped: true}, nil, nil
	}
	prepared, err := mapper.Apply(row)
	if err != nil {
		return Prediction{}, nil, err
	}
	if m.IsSparse() {
		unit, squared := m.nearestSparse(prepared, -1)
		return m.prediction(unit, unit, squared), prepared, nil
	}
	ruler := mapper.From(prepared)
	unit, squared := ruler.Nearest(m.prototypes, nil)
	labelling := unit
	if m.refined != nil {
		labelling, _ = ruler.Nearest(m.refined, nil)
	}
	return m.prediction(unit, labelling, squared), prepared, nil
}

func (m *Model) prediction(unit, labelling int, squared float64) Prediction {
	distance := m.space.Distance(squared)
	p := Prediction{Unit: unit, Distance: distance, Percentile: m.quantiles.Percentile(distance), Segment: m.segment(unit), Value: m.value(unit)}
	if m.labels != nil {
		p.Label = m.description.Classes[m.answers()[labelling]]
	}
	return p
}

// Predict predicts every row, on a device or, if that is nil, on the CPU.
func (m *Model) Predict(ctx context.Context, data *dataset.Dataset, device backend.Backend) ([]Prediction, error) {
	a, err := m.assign(ctx, data, device, false)
	if err != nil {
		return nil, err
	}
	predictions := make([]Prediction, data.Len())
	for i := range predictions {
		predictions[i] = m.predictionAt(a, i)
	}
	return predictions, nil
}

func (m *Model) predictionAt(a *assignment, i int) Prediction {
	if a.skipped[i] {
		return Prediction{Skipped: true}
	}
	return m.prediction(int(a.Winners[i]), int(a.labelling[i]), a.Distances[i])
}

// assignment is the winners of a dataset's rows.
type assignment struct {
	backend.Search
	// data is matched to the model's columns.
	data    *dataset.Dataset
	table   *rows.Table
	skipped []bool
	// labelling holds the unit that gives each row its label.
	labelling []int32
}

func (m *Model) assign(ctx context.Context, data *dataset.Dataset, device backend.Backend, runnersUp bool) (*assignment, error) {
	data, err := data.Match(m.Schema())
	if err != nil {
		return nil, err
	}
	table, skipped, err := m.space.Prepare(ctx, data, rows.On(device))
	if err != nil {
		return nil, err
	}
	if err := m.space.CheckSkipped(data, skipped); err != nil {
		return nil, err
	}
	a := &assignment{Search: rows.NewSearch(data.Len()), data: data, table: table, skipped: skipped}
	if runnersUp {
		a.RunnersUp = make([]int32, data.Len())
	}
	if err := table.Assign(ctx, m.prototypes, a.Search); err != nil {
		return nil, err
	}
	if m.refined == nil {
		a.labelling = a.Winners
		return a, nil
	}
	a.labelling = make([]int32, data.Len())
	return a, table.Assign(ctx, m.refined, backend.Search{Winners: a.labelling})
}

// Transform returns each row's features, between which the model measures
// distance. A row that Predict would skip gets nil.
func (m *Model) Transform(ctx context.Context, data *dataset.Dataset) ([][]float64, error) {
	data, err := data.Match(m.Schema())
	if err != nil {
		return nil, err
	}
	features := make([][]float64, data.Len())
	mapper := m.space.NewMapper()
	for i := range features {
		features[i] = mapper.Features(data, i)
	}
	return features, ctx.Err()
}
