package cpu

import (
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
	"github.com/topolearn/topolearn/internal/sparse"
)

// simplicialCellsPerTask is the rows or vertices in a task, times the classes:
// enough work to be worth waking a goroutine for.
const simplicialCellsPerTask = 4096

type simplicialSession struct {
	spec     backend.SimplicialSpec
	byVertex *sparse.ByVertex
	kernels  *simd.Kernels
	threads  int
	taskSize int

	weights []float64
	// errors holds s - y for the rows of one batch, and losses their cross-entropy.
	errors, losses []float64
	// gradients has room for one vertex on each thread.
	gradients [][]float64
}

// OpenSimplicial implements backend.Backend. The session keeps the spec's slices.
func (b *Backend) OpenSimplicial(ctx context.Context, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s := &simplicialSession{
		spec: spec, byVertex: sparse.Transpose(spec), kernels: b.kernels,
		threads: b.threads, taskSize: 1 + simplicialCellsPerTask/spec.Classes,
		weights: make([]float64, spec.Vertices*spec.Classes),
	}
	s.errors, s.losses = make([]float64, s.byVertex.LargestBatch*spec.Classes), make([]float64, s.byVertex.LargestBatch)
	for range s.threads {
		// The spare cells keep threads off each other's cache lines.
		s.gradients = append(s.gradients, make([]float64, spec.Classes, spec.Classes+16))
	}
	return s, nil
}

func (s *simplicialSession) SetWeights(weights []float64) error {
	return copyWeights(s.weights, weights)
}

func (s *simplicialSession) Weights(dst []float64) error { return copyWeights(dst, s.weights) }

func copyWeights(dst, src []float64) error {
	if len(dst) != len(src) {
		return fmt.Errorf("cannot copy %d weights into room for %d", len(src), len(dst))
	}
	copy(dst, src)
	return nil
}

func (s *simplicialSession) Predict(ctx context.Context, logits []float64) error {
	rows, classes := s.spec.Coordinates.Rows(), s.spec.Classes
	if len(logits) != rows*classes {
		return fmt.Errorf("cannot write %d logits into room for %d", rows*classes, len(logits))
	}
	return parallel.Blocks(ctx, s.threads, rows, s.taskSize, func(_, first, end int) {
		for row := first; row < end; row++ {
			s.logits(logits[row*classes:][:classes], row)
		}
	})
}

func (s *simplicialSession) logits(dst []float64, row int) {
	xi := &s.spec.Coordinates
	first, end := xi.Starts[row], xi.Starts[row+1]
	s.kernels.Blend(dst, xi.Vertices[first:end], xi.Values[first:end], s.weights)
}

func (s *simplicialSession) Step(ctx context.Context, batches []int, rate float64) (loss float64, err error) {
	// The closures are made once: row-by-row training has a batch for every row.
	var firstRow, firstGroup int
	forward := func(_, first, end int) {
		for i := first; i < end; i++ {
			s.forward(firstRow+i, i)
		}
	}
	descend := func(worker, first, end int) {
		for i := first; i < end; i++ {
			s.descend(firstGroup+i, rate, s.gradients[worker])
		}
	}
	for _, batch := range batches {
		if batch < 0 || batch >= len(s.spec.BatchStarts)-1 {
			return 0, fmt.Errorf("there is no batch %d", batch)
		}
		firstRow, firstGroup = s.spec.BatchStarts[batch], s.byVertex.BatchStarts[batch]
		rows := s.spec.BatchStarts[batch+1] - firstRow
		if err := s.share(ctx, rows, forward); err != nil {
			return 0, err
		}
		if err := s.share(ctx, s.byVertex.BatchStarts[batch+1]-firstGroup, descend); err != nil {
			return 0, err
		}
		for _, rowLoss := range s.losses[:rows] {
			loss += rowLoss
		}
	}
	return loss, nil
}

// share keeps a small batch on the calling goroutine, where it allocates nothing.
func (s *simplicialSession) share(ctx context.Context, n int, do func(worker, first, end int)) error {
	if n > s.taskSize {
		return parallel.Blocks(ctx, s.threads, n, s.taskSize, do)
	}
	do(0, 0, n)
	return ctx.Err()
}

// forward finds a row's loss and s - y, and keeps them at its place in the batch.
func (s *simplicialSession) forward(row, place int) {
	classes, label := s.spec.Classes, s.spec.Labels[row]
	cells := s.errors[place*classes:][:classes]
	s.logits(cells, row)
	own := cells[label]
	s.losses[place] = s.kernels.Softmax(cells) - own
	cells[label]--
}

// descend steps one vertex down the gradient of Theorem 1, Σ ξ_t·(s - y).
func (s *simplicialSession) descend(group int, rate float64, gradient []float64) {
	t := s.byVertex
	first, end := t.Starts[group], t.Starts[group+1]
	s.kernels.Blend(gradient, t.Rows[first:end], t.Values[first:end], s.errors)
	step := rate / max(1, rate*t.Masses[group]/2)
	s.kernels.AddScaled(s.weights[int(t.Vertices[group])*len(gradient):][:len(gradient)], -step, gradient)
}

func (*simplicialSession) Close() error { return nil }
