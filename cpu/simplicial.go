package cpu

import (
	"cmp"
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/sparse"
)

// simplicialCellsPerTask is the rows or vertices in a task, times the classes:
// enough work to be worth waking a goroutine for.
const simplicialCellsPerTask = 4096

type simplicialSession struct {
	spec     backend.SimplicialSpec
	byVertex *sparse.ByVertex
	network  sparse.Network
	threads  int
	taskSize int

	// errors holds s - y for the rows of one batch, and losses their losses.
	errors, losses []float64
	// gradients has room for one vertex on each thread.
	gradients [][]float64
}

// OpenSimplicial implements backend.Backend. The session keeps the spec's slices.
func (b *Backend) OpenSimplicial(ctx context.Context, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	if err := cmp.Or(ctx.Err(), backend.CapabilitiesOf(b).CheckLoss(spec.Loss)); err != nil {
		return nil, err
	}
	s := &simplicialSession{
		spec: spec, byVertex: sparse.Transpose(spec), threads: b.threads, taskSize: 1 + simplicialCellsPerTask/spec.Classes,
		network: sparse.Network{Kernels: b.kernels, Weights: make([]float64, spec.Vertices*spec.Classes)},
	}
	s.errors, s.losses = make([]float64, s.byVertex.LargestBatch*spec.Classes), make([]float64, s.byVertex.LargestBatch)
	for range s.threads {
		// The spare cells keep threads off each other's cache lines.
		s.gradients = append(s.gradients, make([]float64, spec.Classes, spec.Classes+16))
	}
	return s, nil
}

func (s *simplicialSession) SetWeights(weights []float64) error {
	return copyWeights(s.network.Weights, weights)
}

func (s *simplicialSession) Weights(dst []float64) error { return copyWeights(dst, s.network.Weights) }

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
			vertices, values := s.coordinates(row)
			s.network.Logits(logits[row*classes:][:classes], vertices, values)
		}
	})
}

func (s *simplicialSession) coordinates(row int) ([]int32, []float64) {
	xi := &s.spec.Coordinates
	first, end := xi.Starts[row], xi.Starts[row+1]
	return xi.Vertices[first:end], xi.Values[first:end]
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
		if err := s.forEach(ctx, rows, forward); err != nil {
			return 0, err
		}
		if err := s.forEach(ctx, s.byVertex.BatchStarts[batch+1]-firstGroup, descend); err != nil {
			return 0, err
		}
		for _, rowLoss := range s.losses[:rows] {
			loss += rowLoss
		}
	}
	return loss, nil
}

// forEach keeps a small batch on the calling goroutine, where it allocates nothing.
func (s *simplicialSession) forEach(ctx context.Context, n int, do func(worker, first, end int)) error {
	if n > s.taskSize {
		return parallel.Blocks(ctx, s.threads, n, s.taskSize, do)
	}
	do(0, 0, n)
	return ctx.Err()
}

// forward finds a row's loss and s - y, and keeps them at its index in the batch.
func (s *simplicialSession) forward(row, index int) {
	vertices, values := s.coordinates(row)
	errors := s.errors[index*s.spec.Classes:][:s.spec.Classes]
	if s.spec.Loss == backend.SquaredError {
		s.losses[index] = s.network.TargetGradient(errors, vertices, values, s.spec.Targets[row])
	} else {
		s.losses[index] = s.network.RowGradient(errors, vertices, values, int(s.spec.Labels[row]))
	}
	if s.spec.RowWeights != nil {
		s.losses[index] *= s.spec.RowWeights[row]
	}
}

// descend sums one vertex's gradient in row order, and takes its step.
func (s *simplicialSession) descend(group int, rate float64, gradient []float64) {
	t := s.byVertex
	first, end := t.Starts[group], t.Starts[group+1]
	s.network.Kernels.Blend(gradient, t.Rows[first:end], t.Values[first:end], s.errors)
	s.network.Step(int(t.Vertices[group]), gradient, t.Masses[group], rate)
}

func (*simplicialSession) Close() error { return nil }
