package smnn

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/sparse"
)

// Prediction is the network's answer for a row.
type Prediction struct {
	// Skipped marks a row that lacks a value, or has none at all; the other fields are then zero.
	Skipped bool
	// Label is the likeliest class, and Class its index in [Model.Classes].
	Label string
	Class int
	// Probabilities holds one for each class.
	Probabilities []float64
	// Residual is the distance, in scaled space, from the row to the point that
	// its vertices blend to.
	Residual float64
	// Percentile, from 0 to 100, places Distance among those of new rows from the
	// training rows' source. A model of format 1 places Residual instead.
	Percentile float64
	// Distance is the row's mean distance from its vertices, each counting by its
	// coordinate. A large one marks a row unlike the training data.
	Distance float64
}

// PredictRow answers for one row, given in the order and units of the model's
// Schema. It runs on the calling goroutine, and allocates only the probabilities.
func (m *Model) PredictRow(row []float64) (Prediction, error) {
	reader := m.rowReader()
	defer m.rowReaders.Put(reader)
	face, r, err := reader.locate(row)
	if err != nil {
		return Prediction{}, err
	}
	if prepare.IsEmpty(row) {
		return Prediction{Skipped: true}, nil
	}
	return m.prediction(m.logits(face), r), nil
}

type rowReader struct {
	*finder
	mapper   *prepare.Mapper
	features vector.Rows
}

func (m *Model) rowReader() *rowReader {
	if reader, ok := m.rowReaders.Get().(*rowReader); ok {
		return reader
	}
	return &rowReader{m.geometry().finders.Get().(*finder), m.description.Pipeline.NewMapper(), vector.NewRows(1, m.vertices.points.Width)}
}

func (r *rowReader) locate(row []float64) (cloud.Face, remoteness, error) {
	features, err := r.mapper.Apply(row)
	if err != nil {
		return cloud.Face{}, remoteness{}, err
	}
	copyFeatures(r.features.Values, features)
	face := r.find(r.features, nil)[0]
	return face, r.remoteness(face, r.features.Values), nil
}

func (m *Model) logits(face cloud.Face) []float64 {
	logits := make([]float64, len(m.description.Classes))
	sparse.Combine(logits, face.Vertices, face.Values, m.weights)
	return logits
}

// prediction turns the logits into its probabilities, in place.
func (m *Model) prediction(logits []float64, r remoteness) Prediction {
	class := slices.Index(logits, slices.Max(logits))
	if m.description.Settings.Method != Fixed {
		exact.Softmax(logits)
	}
	return Prediction{
		Label: m.description.Classes[class], Class: class, Probabilities: logits,
		Residual: r.Residual, Distance: r.Distance, Percentile: m.quantiles.Percentile(m.description.ranked(r)),
	}
}

// Predict answers for every row, on a device or, if that is nil, on the CPU.
func (m *Model) Predict(ctx context.Context, data *dataset.Dataset, device backend.Backend) ([]Prediction, error) {
	device = orCPU(device)
	p, err := m.place(ctx, data, parallel.Threads(device))
	if err != nil {
		return nil, err
	}
	predictions, err := m.predictLocated(ctx, device, p.located)
	if err != nil {
		return nil, err
	}
	for i, skipped := range p.skipped {
		if skipped {
			predictions[i] = Prediction{Skipped: true}
		}
	}
	return predictions, nil
}

// placement is the coordinates of a dataset's rows.
type placement struct {
	*located
	// data is matched to the model's columns.
	data    *dataset.Dataset
	skipped []bool
}

func (m *Model) place(ctx context.Context, data *dataset.Dataset, threads int) (p placement, err error) {
	if p.data, err = data.Match(m.Schema()); err != nil {
		return p, err
	}
	var features vector.Rows
	if features, p.skipped, err = prepareRows(ctx, m.description.Pipeline, p.data, threads); err != nil {
		return p, err
	}
	p.located, err = m.geometry().locate(ctx, search{rows: features, threads: threads})
	return p, err
}

func (m *Model) predictLocated(ctx context.Context, device backend.Backend, rows *located) ([]Prediction, error) {
	classes := len(m.description.Classes)
	logits := make([]float64, rows.Rows()*classes)
	spec := backend.SimplicialSpec{Coordinates: rows.Coordinates, Vertices: m.Vertices(), Classes: classes}
	err := withSession(ctx, device, spec, m.weights, func(session backend.SimplicialSession) error {
		return session.Predict(ctx, logits)
	})
	if err != nil {
		return nil, err
	}
	predictions := make([]Prediction, rows.Rows())
	return predictions, parallel.Blocks(ctx, parallel.Threads(device), len(predictions), rowsPerTask, func(_, first, end int) {
		for i := first; i < end; i++ {
			predictions[i] = m.prediction(logits[i*classes:][:classes:classes], rows.remoteness[i])
		}
	})
}

func orCPU(device backend.Backend) backend.Backend {
	if device == nil {
		return cpu.Default()
	}
	return device
}

// withSession opens a session, with its weights set, for the length of a call.
func withSession(ctx context.Context, device backend.Backend, spec backend.SimplicialSpec, weights []float64, use func(backend.SimplicialSession) error) error {
	session, err := device.OpenSimplicial(ctx, spec)
	if err != nil {
		return err
	}
	if err = session.SetWeights(weights); err == nil {
		err = use(session)
	}
	if closing := session.Close(); err == nil {
		err = closing
	}
	return err
}

// Transform returns each row's features: its place in the space where the model
// measures distance. A row that Predict would skip gets nil.
func (m *Model) Transform(ctx context.Context, data *dataset.Dataset) ([][]float64, error) {
	data, err := data.Match(m.Schema())
	if err != nil {
		return nil, err
	}
	features, skipped, err := prepareRows(ctx, m.Pipeline(), data, parallel.Threads(nil))
	rows := slices.Collect(slices.Chunk(features.Values, features.Width))
	for i := range rows {
		if skipped[i] {
			rows[i] = nil
		}
	}
	return rows, err
}
