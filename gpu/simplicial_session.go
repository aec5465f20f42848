//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu/internal/driver"
	"github.com/topolearn/topolearn/internal/sparse"
)

var errNoWeights = errors.New("gpu: the weights have not been set")

// lossParts is how many partial sums of an epoch's loss reach the host.
const lossParts = 2048

type simplicialSession struct {
	card                    *card
	queue                   *driver.Queue
	rows, vertices, classes int
	loss                    backend.Loss
	// Where each batch starts among the rows, and among the groups of byVertex.
	batchRows, batchGroups   []int
	largestBatch, launchRows int

	byRow, byVertex       sparseArrays
	labels, groupVertices array[int32]
	targets, rowWeights   array[float64]
	groupMasses           array[float64]
	streamed              bool

	weights    driver.Buffer[float64]
	hasWeights bool

	// In a step, logits holds a batch's gradients s - y.
	logits, losses, lossSums driver.Buffer[float64]
}

// Capabilities implements backend.Capable.
func (*Backend) Capabilities() backend.Capabilities {
	return backend.Capabilities{Losses: []backend.Loss{backend.CrossEntropy, backend.SquaredError}, WeighsRows: true}
}

// OpenSimplicial implements backend.Backend. The first card keeps a copy of the
// coordinates if they fit, and otherwise takes a batch of the spec's at a time.
func (b *Backend) OpenSimplicial(ctx context.Context, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	if err := cmp.Or(ctx.Err(), backend.CapabilitiesOf(b).CheckLoss(spec.Loss), checkSimplicialSpec(spec)); err != nil {
		return nil, err
	}
	c := b.cards[0]
	xi := spec.Coordinates
	t := sparse.Transpose(spec)
	s := &simplicialSession{
		card: c, queue: c.device.NewQueue(), rows: xi.Rows(), vertices: spec.Vertices, classes: spec.Classes,
		batchRows: spec.BatchStarts, batchGroups: t.BatchStarts, largestBatch: t.LargestBatch, launchRows: c.launchRows,
		loss: spec.Loss, streamed: c.alwaysStreams,
	}
	s.byRow.starts.host = xi.Starts
	s.byRow.indices.host = xi.Vertices
	s.byRow.values.host = xi.Values
	s.byVertex.starts.host = t.Starts
	s.byVertex.indices.host = t.Rows
	s.byVertex.values.host = t.Values
	s.labels.host = spec.Labels
	s.targets.host = spec.Targets
	s.rowWeights.host = spec.RowWeights
	s.groupVertices.host = t.Vertices
	s.groupMasses.host = t.Masses
	err := withRoom(s.shrink, func() error {
		s.weights.Resize(s.queue, s.vertices*s.classes)
		if !s.streamed {
			for _, a := range s.arrays() {
				a.load(s.queue)
			}
		}
		return s.queue.Wait()
	})
	if err != nil {
		return nil, abandon(s, err)
	}
	return s, nil
}

func (s *simplicialSession) arrays() []loadable {
	return []loadable{
		&s.byRow.starts, &s.byRow.indices, &s.byRow.values, &s.labels, &s.targets, &s.rowWeights,
		&s.byVertex.starts, &s.byVertex.indices, &s.byVertex.values, &s.groupVertices, &s.groupMasses,
	}
}

// shrink makes room: it takes the coordinates off the card, and halves the rows
// that Predict takes at a time. A batch has to fit whole.
func (s *simplicialSession) shrink() bool {
	if s.streamed && s.launchRows == 1 {
		return false
	}
	for _, a := range s.arrays() {
		a.unload(s.queue)
	}
	s.logits.Free(s.queue)
	if !s.streamed {
		s.card.notice(fmt.Sprintf("the coordinates do not fit on cuda:%d, so it takes a batch at a time", s.card.number))
	}
	s.streamed = true
	s.launchRows = max(1, min(s.rows, s.launchRows)/2)
	return true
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
	batchedRows := min(xi.Rows(), spec.BatchStarts[len(spec.BatchStarts)-1])
	return cmp.Or(err,
		checkStarts("BatchStarts", spec.BatchStarts, batchedRows),
		checkOptional("RowWeights", spec.RowWeights, xi.Rows()),
		checkAnswers(spec),
	)
}

func checkAnswers(spec backend.SimplicialSpec) error {
	rows := spec.Coordinates.Rows()
	if spec.Loss == backend.CrossEntropy {
		return cmp.Or(checkLength("Labels", len(spec.Labels), rows), checkIndices("label", spec.Labels, spec.Classes))
	}
	if spec.Classes != 1 {
		return fmt.Errorf("gpu: a squared error needs one output, not %d", spec.Classes)
	}
	return checkLength("Targets", len(spec.Targets), rows)
}

func (s *simplicialSession) SetWeights(weights []float64) error {
	if err := checkLength("weights", len(weights), s.vertices*s.classes); err != nil {
		return err
	}
	s.weights.Write(s.queue, 0, weights)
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
	q := s.queue
	return withRoom(s.shrink, func() error {
		for first := 0; first < s.rows && !q.Failed() && ctx.Err() == nil; first += s.launchRows {
			end := min(s.rows, first+s.launchRows)
			dst := logits[first*s.classes : end*s.classes]
			s.logits.Resize(q, len(dst))
			q.Launch("sparse_product", driver.Blocks(len(dst)), append(s.byRow.lines(q, first, end), &s.weights, s.classes, &s.logits)...)
			s.logits.Read(q, dst)
		}
		return cmp.Or(q.Wait(), ctx.Err())
	})
}

// Step queues two kernels a batch, and waits only for the loss.
func (s *simplicialSession) Step(ctx context.Context, batches []int, rate float64) (loss float64, err error) {
	if err := cmp.Or(s.checkReady(), checkIndices("batch", batches, len(s.batchGroups)-1)); err != nil {
		return 0, err
	}
	q, sums := s.queue, make([]float64, min(lossParts, s.largestBatch))
	err = withRoom(s.shrink, func() error {
		s.losses.Fill(q, s.largestBatch, 0)
		s.lossSums.Resize(q, len(sums))
		return q.Wait()
	})
	if err != nil {
		return 0, err
	}
	err = withRoom(s.shrink, func() error {
		for len(batches) > 0 && !q.Failed() && ctx.Err() == nil {
			s.stepBatch(batches[0], rate)
			if !q.Failed() {
				batches = batches[1:]
			}
		}
		q.Launch("fold_losses", driver.Blocks(len(sums)), &s.losses, s.largestBatch, len(sums), &s.lossSums)
		s.lossSums.Read(q, sums)
		return cmp.Or(q.Wait(), ctx.Err())
	})
	for _, sum := range sums {
		loss += sum
	}
	return loss, err
}

// stepBatch allocates before it launches, so a refused batch may be repeated.
func (s *simplicialSession) stepBatch(batch int, rate float64) {
	q := s.queue
	first := s.batchRows[batch]
	end := s.batchRows[batch+1]
	firstGroup, endGroup := s.batchGroups[batch], s.batchGroups[batch+1]
	s.logits.Resize(q, s.largestBatch*s.classes)
	forward := append(s.byRow.lines(q, first, end), &s.weights)
	rowWeights := s.rowWeights.hold(q, first, end)
	descend := append(s.byVertex.lines(q, firstGroup, endGroup),
		s.groupVertices.hold(q, firstGroup, endGroup), s.groupMasses.hold(q, firstGroup, endGroup), &s.logits, s.classes, rate, &s.weights)
	if s.loss == backend.SquaredError {
		q.Launch("target_gradients", driver.Blocks(end-first), append(forward, s.targets.hold(q, first, end), rowWeights, &s.logits, &s.losses)...)
	} else {
		q.Launch("row_gradients", teamBlocks(end-first), append(forward, s.classes, s.labels.hold(q, first, end), rowWeights, &s.logits, &s.losses)...)
	}
	q.Launch("step_weights", driver.Blocks((endGroup-firstGroup)*s.classes), descend...)
}

func (s *simplicialSession) Close() error { return s.queue.Close() }
