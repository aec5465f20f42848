//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
	"github.com/topolearn/topolearn/internal/sparse"
)

var errNoWeights = errors.New("gpu: the weights have not been set")

// sparseBuffers are a sparse matrix, whose line i has the entries starts[i] up
// to starts[i+1].
type sparseBuffers struct {
	starts  driver.Buffer[int]
	indices driver.Buffer[int32]
	values  driver.Buffer[float64]
}

func (b *sparseBuffers) set(q *driver.Queue, starts []int, indices []int32, values []float64) {
	b.starts.Set(q, starts)
	b.indices.Set(q, indices)
	b.values.Set(q, values)
}

type simplicialSession struct {
	queue                   *driver.Queue
	rows, vertices, classes int
	// Where each batch starts among the rows, and among the groups of byVertex.
	batchRows, batchGroups []int

	byRow, byVertex       sparseBuffers
	labels, groupVertices driver.Buffer[int32]
	groupMasses           driver.Buffer[float64]

	weights    driver.Buffer[float64]
	hasWeights bool

	// In a step, logits holds a batch's logits and then their gradients.
	logits, losses driver.Buffer[float64]
}

// OpenSimplicial implements backend.Backend. It copies the coordinates to the card.
func (b *Backend) OpenSimplicial(ctx context.Context, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	if err := cmp.Or(ctx.Err(), checkSimplicialSpec(spec)); err != nil {
		return nil, err
	}
	q, xi, transposed := b.device.NewQueue(), spec.Coordinates, sparse.Transpose(spec)
	s := &simplicialSession{
		queue: q, rows: xi.Rows(), vertices: spec.Vertices, classes: spec.Classes,
		batchRows: slices.Clone(spec.BatchStarts), batchGroups: transposed.BatchStarts,
	}
	s.byRow.set(q, xi.Starts, xi.Vertices, xi.Values)
	s.byVertex.set(q, transposed.Starts, transposed.Rows, transposed.Values)
	s.labels.Set(q, spec.Labels)
	s.groupVertices.Set(q, transposed.Vertices)
	s.groupMasses.Set(q, transposed.Masses)
	if err := q.Wait(); err != nil {
		return nil, abandon(q, err)
	}
	return s, nil
}

func checkSimplicialSpec(spec backend.SimplicialSpec) error {
	xi := spec.Coordinates
	if min(xi.Rows(), spec.Vertices, spec.Classes) < 1 {
		return errors.New("gpu: a network needs a row, a vertex and a class")
	}
	err := cmp.Or(
		checkStarts("Starts", xi.Starts, len(xi.Values)),
		checkLength("Vertices", len(xi.Vertices), len(xi.Values)),
		checkIndices("vertex", xi.Vertices, spec.Vertices),
	)
	if len(spec.BatchStarts) == 0 {
		return err
	}
	return cmp.Or(err,
		checkStarts("BatchStarts", spec.BatchStarts, xi.Rows()),
		checkLength("Labels", len(spec.Labels), xi.Rows()),
		checkIndices("label", spec.Labels, spec.Classes),
	)
}

func (s *simplicialSession) SetWeights(weights []float64) error {
	if err := checkLength("weights", len(weights), s.vertices*s.classes); err != nil {
		return err
	}
	s.weights.Set(s.queue, weights)
	err := s.queue.Wait()
	s.hasWeights = err == nil
	return err
}

func (s *simplicialSession) Weights(dst []float64) error {
	if err := cmp.Or(s.checkReady(), checkLength("weights", len(dst), s.vertices*s.classes)); err != nil {
		return err
	}
	s.weights.Read(s.queue, dst)
	return s.queue.Wait()
}

func (s *simplicialSession) checkReady() error {
	if !s.hasWeights {
		return errNoWeights
	}
	return nil
}

func (s *simplicialSession) Predict(ctx context.Context, logits []float64) error {
	if err := cmp.Or(s.checkReady(), checkLength("logits", len(logits), s.rows*s.classes)); err != nil {
		return err
	}
	return inLaunches(ctx, s.queue, s.rows, func(first, end int) {
		s.multiply(first, end)
		s.logits.Read(s.queue, logits[first*s.classes:end*s.classes])
	})
}

// multiply leaves the logits of rows first to end in s.logits.
func (s *simplicialSession) multiply(first, end int) {
	cells := (end - first) * s.classes
	s.logits.Resize(s.queue, cells)
	s.queue.Launch("sparse_product", driver.Blocks(cells),
		s.byRow.starts.At(first), end-first, &s.byRow.indices, &s.byRow.values, &s.weights, s.classes, &s.logits)
}

func (s *simplicialSession) Step(ctx context.Context, batches []int, rate float64) (float64, error) {
	if err := cmp.Or(s.checkReady(), checkIndices("batch", batches, len(s.batchGroups)-1)); err != nil {
		return 0, err
	}
	q, total := s.queue, 0.0
	var losses []float64
	for _, batch := range batches {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		first, end := s.batchRows[batch], s.batchRows[batch+1]
		s.multiply(first, end)
		s.losses.Resize(q, end-first)
		q.Launch("softmax_gradient", driver.Blocks(end-first),
			&s.logits, end-first, s.classes, s.labels.At(first), &s.losses)

		firstGroup := s.batchGroups[batch]
		groups := s.batchGroups[batch+1] - firstGroup
		q.Launch("step_weights", driver.Blocks(groups*s.classes),
			s.groupVertices.At(firstGroup), s.groupMasses.At(firstGroup), s.byVertex.starts.At(firstGroup), groups,
			&s.byVertex.indices, &s.byVertex.values, &s.logits, s.classes, rate, &s.weights)

		losses = slices.Grow(losses[:0], end-first)[:end-first]
		s.losses.Read(q, losses)
		if err := q.Wait(); err != nil {
			return 0, err
		}
		for _, loss := range losses {
			total += loss
		}
	}
	return total, nil
}

func (s *simplicialSession) Close() error { return s.queue.Close() }
