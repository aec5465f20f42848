package smnn

import (
	"cmp"
	"context"
	"slices"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// Prediction is the network's answer for a row.
type Prediction struct {
	// Skipped marks a row that lacks a value, or has none at all; the other fields are then zero.
	Skipped bool
	// Label is the likeliest class, unless a [Decision] has a threshold. Class is its index in [Model.Classes].
	Label string
	Class int
	// Probabilities holds one for each class.
	Probabilities []float64
	// Value takes the place of those three if the model Regresses. Low to High is its
	// interval, which grows with Spread: how far its vertices' targets lie from it.
	Value, Low, High, Spread float64 `json:",omitempty"`
	// Residual is the distance, in scaled space, from the row to the point that
	// its vertices blend to.
	Residual float64
	// Percentile, from 0 to 100, ranks Distance among those of new rows from the
	// training rows' source. A model of format 1 ranks Residual instead.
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
	return m.prediction(m.logits(face), face, r), nil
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
	return &rowReader{m.geometry(m.kernels).finders.Get().(*finder), m.description.Pipeline.NewMapper(), vector.NewRows(1, m.vertices.points.Width)}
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
	logits := make([]float64, m.outputs())
	m.network().Logits(logits, face.Vertices, face.Values)
	return logits
}

// prediction turns the logits into its probabilities, in place.
func (m *Model) prediction(logits []float64, face cloud.Face, r remoteness) Prediction {
	p := Prediction{Residual: r.Residual, Distance: r.Distance, Percentile: m.quantiles.Percentile(m.description.ranked(r))}
	if m.Regresses() {
		p.Value = logits[0]
		p.Spread = spreadOf(face, m.vertices.targets, p.Value)
		m.addInterval(&p)
		return p
	}
	p.Class = slices.Index(logits, slices.Max(logits))
	if m.description.Settings.Method != Fixed {
		m.kernels.Softmax(logits)
	}
	p.Class = m.decide(p.Class, logits)
	p.Label = m.description.Classes[p.Class]
	p.Probabilities = logits
	return p
}

// Predict answers for every row, on a device or, if that is nil, on the CPU.
func (m *Model) Predict(ctx context.Context, data *dataset.Dataset, device backend.Backend) ([]Prediction, error) {
	rows, err := m.locate(ctx, data, device)
	if err != nil {
		return nil, err
	}
	logits, err := m.logitsOn(ctx, device, rows.located)
	if err != nil {
		return nil, err
	}
	predictions, err := m.predictions(ctx, parallel.Threads(device), rows.located, logits)
	if err != nil {
		return nil, err
	}
	for i, skipped := range rows.skipped {
		if skipped {
			predictions[i] = Prediction{Skipped: true}
		}
	}
	return predictions, nil
}

// logitsOn returns what gives each row's logits. Many weights stay on the host, since a
// session would copy them all at each call, and a row uses only a few.
func (m *Model) logitsOn(ctx context.Context, device backend.Backend, rows *located) (func(i int) []float64, error) {
	const mostSentWeights = 1 << 20
	if len(m.weights) > mostSentWeights {
		return func(i int) []float64 { return m.logits(rows.face(i)) }, nil
	}
	logits := vector.NewRows(rows.Rows(), m.outputs())
	return logits.At, m.inSession(ctx, orCPU(device), backend.SimplicialSpec{Coordinates: rows.Coordinates}, func(session backend.SimplicialSession) error {
		return session.Predict(ctx, logits.Values)
	})
}

// locatedData is the coordinates of a dataset's rows.
type locatedData struct {
	*located
	// data is matched to the model's columns.
	data    *dataset.Dataset
	skipped []bool
}

func (m *Model) locate(ctx context.Context, data *dataset.Dataset, device backend.Backend) (rows locatedData, err error) {
	if rows.data, err = data.Match(m.Schema()); err != nil {
		return rows, err
	}
	s := search{device: device, threads: parallel.Threads(device)}
	if s.rows, rows.skipped, err = prepareRows(ctx, m.Pipeline(), rows.data, s.threads); err != nil {
		return rows, err
	}
	rows.located, err = m.geometry(simd.For(device)).locate(ctx, s)
	return rows, err
}

// inSession opens a session on the rows of a spec, with the model's weights, for the length of a call.
func (m *Model) inSession(ctx context.Context, device backend.Backend, spec backend.SimplicialSpec, use func(backend.SimplicialSession) error) (err error) {
	spec.Vertices = m.Vertices()
	spec.Classes = m.outputs()
	session, err := device.OpenSimplicial(ctx, spec)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, session.Close()) }()
	if err := session.SetWeights(m.weights); err != nil {
		return err
	}
	return use(session)
}

// predictions answers for some rows, whose logits become their probabilities.
func (m *Model) predictions(ctx context.Context, threads int, rows *located, logits func(i int) []float64) ([]Prediction, error) {
	predictions := make([]Prediction, rows.Rows())
	return predictions, parallel.Blocks(ctx, threads, len(predictions), rowsPerTask, func(_, first, end int) {
		for i := first; i < end; i++ {
			predictions[i] = m.prediction(logits(i), rows.face(i), rows.Remoteness[i])
		}
	})
}

func orCPU(device backend.Backend) backend.Backend {
	if device == nil {
		return cpu.Default()
	}
	return device
}

// Transform returns each row's features: its coordinates in the space where the model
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
