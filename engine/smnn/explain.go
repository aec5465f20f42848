package smnn

import (
	"context"
	"iter"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// Explanation says why a row got its answer. It is the whole computation, not
// an estimate of it: the vertices' contributions add up to the logits, or to the
// number. [Model.Reasons] explains the same answer by column.
type Explanation struct {
	Prediction
	Logits []float64
	// Vertices is in order of coordinate, the largest first.
	Vertices []Share
	// Unusual warns that the row lies past the 99.9th percentile, and twice as far
	// as the 99th, so that the vertices say little about it.
	Unusual bool
}

// Share is one vertex's part in an answer.
type Share struct {
	Vertex
	Coordinate float64
	// Contribution holds Coordinate times the vertex's weight, for each class or for the number.
	Contribution []float64
	// Like and Unlike name up to three columns each: those in which the vertex
	// is closest to the row, and farthest from it, in scaled units.
	Like, Unlike []string
}

// Explain answers for one row as PredictRow does, and says why.
func (m *Model) Explain(row []float64) (Explanation, error) {
	reader := m.rowReader()
	defer m.rowReaders.Put(reader)
	face, r, err := reader.locate(row)
	if err != nil {
		return Explanation{}, err
	}
	if prepare.IsEmpty(row) {
		return Explanation{Prediction: Prediction{Skipped: true}}, nil
	}
	return m.explanation(row, face, r), nil
}

// ExplainAll yields each row's index and explanation, faster than Explain would.
// The device, which may be nil, only gives the threads and the kernels.
func (m *Model) ExplainAll(ctx context.Context, data *dataset.Dataset, device backend.Backend) (iter.Seq2[int, Explanation], error) {
	rows, err := m.locate(ctx, data, device)
	if err != nil {
		return nil, err
	}
	return func(yield func(int, Explanation) bool) {
		for i, skipped := range rows.skipped {
			explanation := Explanation{Prediction: Prediction{Skipped: true}}
			if !skipped {
				explanation = m.explanation(rows.data.Row(nil, i), rows.face(i), rows.Remoteness[i])
			}
			if !yield(i, explanation) {
				return
			}
		}
	}, nil
}

func (m *Model) explanation(row []float64, face cloud.Face, r remoteness) Explanation {
	usual := max(2*m.quantiles[quantile.Points*99/100], m.quantiles[quantile.Points*999/1000])
	e := Explanation{Logits: m.logits(face), Unusual: m.description.ranked(r) > usual}
	e.Prediction = m.prediction(slices.Clone(e.Logits), face, r)
	compare := m.columns().with(row)
	for k, t := range face.Vertices {
		share := Share{Vertex: m.vertex(int(t)), Coordinate: face.Values[k]}
		share.Contribution = slices.Clone(share.Weights)
		vector.Scale(share.Contribution, share.Coordinate)
		if !m.vertices.isCorner(int(t)) {
			share.Like, share.Unlike = compare(share.Values)
		}
		e.Vertices = append(e.Vertices, share)
	}
	return e
}
