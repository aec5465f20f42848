package stm

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/internal/parallel"
)

// Prediction is a row's place on a map.
type Prediction struct {
	// Skipped marks a row that lacks a value, or has none at all; the other fields are then zero.
	Skipped bool
	Unit    int
	// Distance, to the unit's prototype, is in scaled space and not squared.
	Distance float64
	// Percentile, from 0 to 100, places Distance among those of new rows from the
	// training rows' source.
	Percentile float64
	// Label and Segment are empty if the model has none.
	Label, Segment string
}

// PredictRow places one row, given in the order and units of the model's
// Schema. It runs on the calling goroutine.
func (m *Model) PredictRow(row []float64) (Prediction, error) {
	if prepare.IsEmpty(row) && m.Schema().CheckRow(row) == nil {
		return Prediction{Skipped: true}, nil
	}
	reader := m.rowReader()
	defer m.rowReaders.Put(reader)
	if err := reader.store(reader.stored, row); err != nil {
		return Prediction{}, err
	}
	unit, squared := nearestUnit(reader.stored, m.prototypes, nil)
	labelling := unit
	if m.refined != nil {
		labelling, _ = nearestUnit(reader.stored, m.refined, nil)
	}
	return m.prediction(unit, labelling, squared), nil
}

type rowReader struct {
	*framer
	stored []float32
}

func (m *Model) rowReader() *rowReader {
	if reader, ok := m.rowReaders.Get().(*rowReader); ok {
		return reader
	}
	return &rowReader{m.frame.newFramer(), make([]float32, m.frame.width())}
}

func (m *Model) prediction(unit, labelling int, squared float64) Prediction {
	distance := m.frame.distance(squared)
	p := Prediction{Unit: unit, Distance: distance, Percentile: m.quantiles.Percentile(distance), Segment: m.segment(unit)}
	if m.labels != nil {
		p.Label = m.description.Classes[m.answers()[labelling]]
	}
	return p
}

// Predict places every row, on a device or, if that is nil, on the CPU.
func (m *Model) Predict(ctx context.Context, data *dataset.Dataset, device backend.Backend) ([]Prediction, error) {
	p, err := m.place(ctx, data, device, false)
	if err != nil {
		return nil, err
	}
	predictions := make([]Prediction, data.Len())
	for i := range predictions {
		predictions[i] = m.placed(p, i)
	}
	return predictions, nil
}

func (m *Model) placed(p *placement, i int) Prediction {
	if p.skipped[i] {
		return Prediction{Skipped: true}
	}
	return m.prediction(int(p.Winners[i]), int(p.labelling[i]), p.Distances[i])
}

// placement is the winners of a dataset's rows.
type placement struct {
	backend.Search
	// data is matched to the model's columns.
	data    *dataset.Dataset
	rows    *table
	skipped []bool
	// labelling holds the unit that gives each row its label.
	labelling []int32
}

func (m *Model) place(ctx context.Context, data *dataset.Dataset, device backend.Backend, runnersUp bool) (*placement, error) {
	data, err := data.Match(m.Schema())
	if err != nil {
		return nil, err
	}
	device = orCPU(device)
	rows, err := m.frame.newTable(ctx, data, parallel.Threads(device))
	if err != nil {
		return nil, err
	}
	if rows.tooFar >= 0 {
		return nil, data.Errorf(rows.tooFar, problemTooFar)
	}
	if err := m.checkSkipped(data, rows.skipped); err != nil {
		return nil, err
	}
	p := &placement{Search: newSearch(rows.Rows), data: data, rows: rows, skipped: rows.skipped}
	if runnersUp {
		p.RunnersUp = make([]int32, rows.Rows)
	}
	if err := assign(ctx, device, rows, m.prototypes, p.Search); err != nil {
		return nil, err
	}
	if m.refined == nil {
		p.labelling = p.Winners
		return p, nil
	}
	p.labelling = make([]int32, rows.Rows)
	return p, assign(ctx, device, rows, m.refined, backend.Search{Winners: p.labelling})
}

// checkSkipped refuses a row of zeros under the cosine metric, unless the model
// or the data allows missing values. No other skipped row gets this far without.
func (m *Model) checkSkipped(data *dataset.Dataset, skipped []bool) error {
	if i := slices.Index(skipped, true); i >= 0 && refusesMissing(data.Schema()) && refusesMissing(m.Schema()) {
		return data.Errorf(i, problemZeroRow)
	}
	return nil
}

func refusesMissing(schema dataset.Schema) bool {
	return schema.Missing == "" || schema.Missing == dataset.MissingRefuse
}

func assign(ctx context.Context, device backend.Backend, rows *table, prototypes []float32, search backend.Search) error {
	return withSession(ctx, device, rows.searchSpec(len(prototypes)/rows.columns), func(session backend.MapSession) error {
		if err := session.SetPrototypes(prototypes); err != nil {
			return err
		}
		return session.Assign(ctx, search)
	})
}

// Transform returns each row's features: its place in the space where the model
// measures distance. A row that Predict would skip gets nil.
func (m *Model) Transform(ctx context.Context, data *dataset.Dataset) ([][]float64, error) {
	data, err := data.Match(m.Schema())
	if err != nil {
		return nil, err
	}
	rows := make([][]float64, data.Len())
	framer := m.frame.newFramer()
	for i := range rows {
		values, ok := framer.row(data, i)
		if !ok {
			continue
		}
		for _, value := range values {
			rows[i] = append(rows[i], value/m.frame.divisor)
		}
	}
	return rows, ctx.Err()
}
