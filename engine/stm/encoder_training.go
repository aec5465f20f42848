package stm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/checkpoint"
	"github.com/topolearn/topolearn/engine/internal/neural"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/modelfile"
	"github.com/topolearn/topolearn/internal/option"
)

// These were chosen on rows held out of MNIST's training set, and of some small tables.
const (
	// decoderWeight multiplies the mean squared error of a row's features, beside a map's loss of weight 1.
	decoderWeight = 1.5
	repulsion     = 0.9
	weightDecay   = 0.1
	// Config.Rate is the rate of a layer that has usualInputs. A layer with fewer has larger weights, so its
	// rate is multiplied by up to mostRateFactor. The prototypes, which have far to move, get that whole factor.
	usualInputs    = 512.0
	mostRateFactor = 5.0
	// The rate rises over the first warmingShare of the steps.
	warmingShare = 0.05
	// A map without anchors waits for this share of the steps, until the codes are worth mapping.
	waitingShare = 0.5
)

// Each use of chance has its own stream of random numbers.
const (
	forkWeights = iota
	forkInputs
	forkBatches
	forkJitter
	forkStart
	forkSample
)

var errNetworkDiverged = errors.New("the encoder's training diverged: lower the rate")

// jointTraining trains a network and the map on its codes, by Adam on batches of rows.
type jointTraining struct {
	*fitting
	task    *neural.Task
	inputs  *networkInputs
	lessons *lessons
	encoder neural.Pass
	// solvers has one for each layer, and then one for the prototypes.
	solvers neural.Solvers
	random  exact.Random
	// steps counts those of the whole run, and the map joins in at firstMapStep.
	steps, perEpoch, firstMapStep int
	history                       History
}

func (f *fitting) newJointTraining(ctx context.Context) (*jointTraining, error) {
	width := f.rows.Width()
	network, err := neural.NewNetwork(width, f.Encoder)
	if err != nil {
		return nil, fmt.Errorf(option.Encoder+": %w", err)
	}
	if most := mostBatchValues / max(width, f.Units, slices.Max(f.Encoder)); f.BatchSize > most {
		return nil, fmt.Errorf("a batch of %d rows is past the limit of %d for this network and map: lower "+option.BatchSize, f.BatchSize, most)
	}
	j := &jointTraining{fitting: f, random: exact.NewRandom(f.Seed, "encoder"), perEpoch: wholeParts(f.rows.Len(), f.BatchSize)}
	j.steps = max(0, f.Epochs) * j.perEpoch
	if f.Kind != STM {
		j.firstMapStep = int(waitingShare * float64(j.steps))
	}
	network.Randomise(j.random.Fork(forkWeights))
	if j.inputs, err = newNetworkInputs(ctx, f.rows, *f.Jitter, j.random.Fork(forkInputs)); err != nil {
		return nil, err
	}
	j.lessons = f.newLessons()
	j.task = &neural.Task{
		Machine: neural.NewMachine(f.rows.Kernels, f.rows.Threads), Network: network,
		Prototypes: make([]float32, f.Units*network.CodeWidth()),
		Inputs:     make([]float32, f.BatchSize*width), Targets: make([]float32, f.BatchSize*width),
		Lowest: make([]float32, width), Highest: make([]float32, width),
		Weigh: j.lessons.weigh, DecoderWeight: float32(decoderWeight / float64(width)), Repulsion: repulsion,
	}
	j.inputs.scale(j.task.Lowest, j.inputs.frame.Lowest)
	j.inputs.scale(j.task.Highest, j.inputs.frame.Highest)
	j.encoder = neural.Pass{Machine: j.task.Machine, Layers: network.Encoder()}
	for _, layer := range network {
		j.solvers = append(j.solvers, neural.NewAdam(layer.Weights))
	}
	j.solvers = append(j.solvers, neural.NewAdam(j.task.Prototypes))
	return j, nil
}

// run makes the epochs that a checkpoint, if there is one, has left.
func (j *jointTraining) run(ctx context.Context) (err error) {
	keeper, saved, err := j.openKeeper(ctx, &j.history)
	if err == nil && saved != nil {
		err = cmp.Or(j.solvers.Restore(saved), readTensor(saved, "wins", &j.lessons.wins, j.Units))
	}
	if err != nil {
		return err
	}
	if j.steps == 0 {
		return j.placeMap(ctx)
	}
	session, err := j.Trainer.Open(j.task)
	if err != nil {
		return err
	}
	for epoch := len(j.history.Errors); epoch < j.Epochs && err == nil; epoch++ {
		err = j.epoch(ctx, session, epoch)
		if err == nil {
			err = j.finishEpoch(ctx, keeper)
		}
	}
	return cmp.Or(keeper.Close(err), session.Close())
}

func (j *jointTraining) epoch(ctx context.Context, session neural.Session, epoch int) error {
	for at, batch := range j.lessons.batches(j.perEpoch, j.random.Fork(forkBatches).Fork(epoch)) {
		step := epoch*j.perEpoch + at
		if step == j.firstMapStep {
			if err := j.placeMap(ctx); err != nil {
				return err
			}
		}
		if err := j.inputs.fetch(ctx, j.task.Targets, j.task.Inputs, batch, j.random.Fork(forkJitter).Fork(step)); err != nil {
			return err
		}
		j.plan(batch, step)
		loss, gradients, err := session.Gradients()
		if err != nil {
			return err
		}
		if !(math.Abs(loss) <= math.MaxFloat32) {
			return errNetworkDiverged
		}
		j.descend(gradients, step)
	}
	return nil
}

// plan chooses the target unit and the weight of each row of a step's batch.
func (j *jointTraining) plan(batch []int, step int) {
	if step < j.firstMapStep {
		return
	}
	sigma := j.lastSigma()
	if j.Kind == STM {
		// A SOM has already run through its schedule, in fitMapToCodes.
		sigma = j.Sigma.At(step, j.steps)
	}
	var squared []float32
	if plain := j.task.Targets[j.lessons.anchoredInBatch*j.rows.Width():]; len(plain) > 0 {
		squared = j.squaredDistances(j.encoder.Run(plain))
	}
	j.lessons.plan(batch, squared, sigma, float64(step-j.firstMapStep)/float64(j.steps-j.firstMapStep))
}

func (j *jointTraining) squaredDistances(codes []float32) []float32 {
	width := j.task.Network.CodeWidth()
	squared := make([]float32, len(codes)/width*j.Units)
	j.task.Machine.SquaredDistances(squared, codes, j.task.Prototypes, width)
	return squared
}

func (j *jointTraining) descend(gradients [][]float32, step int) {
	rate := j.Rate.At(step, j.steps) * min(1, float64(step+1)/(warmingShare*float64(j.steps)))
	last := len(j.solvers) - 1
	for k, layer := range j.task.Network {
		factor := min(mostRateFactor, math.Sqrt(usualInputs/float64(layer.Inputs)))
		j.solvers[k].Step(j.task.Machine, gradients[k], step, factor*rate, weightDecay)
	}
	if step >= j.firstMapStep {
		j.solvers[last].Step(j.task.Machine, gradients[last], step-j.firstMapStep, mostRateFactor*rate, 0)
	}
}

// sampleCodes encodes up to so many rows, which are the same at every call.
func (j *jointTraining) sampleCodes(ctx context.Context, most int) (codes []float32, err error) {
	width := j.rows.Width()
	plain := make([]float32, j.BatchSize*width)
	for indices := range slices.Chunk(j.random.Fork(forkSample).Choose(j.rows.Len(), most), j.BatchSize) {
		if err := j.inputs.fetch(ctx, plain, nil, indices, 0); err != nil {
			return nil, err
		}
		codes = append(codes, j.encoder.Run(plain[:len(indices)*width])...)
	}
	if !finite(codes) || !finite(j.task.Prototypes) {
		return nil, errNetworkDiverged
	}
	return codes, nil
}

// finishEpoch records the quantization error of a few rows. While the map waits, that is their distance from the origin.
func (j *jointTraining) finishEpoch(ctx context.Context, keeper *checkpoint.Keeper) error {
	const watchedRows = 128
	codes, err := j.sampleCodes(ctx, watchedRows)
	if err != nil {
		return err
	}
	var distances exact.Sum
	for squared := range slices.Chunk(j.squaredDistances(codes), j.Units) {
		distances.Add(math.Sqrt(max(0, float64(slices.Min(squared)))))
	}
	j.history.Errors = append(j.history.Errors, distances.Mean())
	epoch := len(j.history.Errors)
	if keeper != nil {
		tensors := j.solvers.Tensors()
		tensors["wins"] = modelfile.Vector(slices.Clone(j.lessons.wins))
		err = keeper.Keep(fmt.Sprintf("epoch %d of %d", epoch, j.Epochs), j.history, tensors)
	}
	if j.Progress != nil {
		j.Progress(Progress{Epoch: epoch, Epochs: j.Epochs, Error: distances.Mean()})
	}
	return err
}
