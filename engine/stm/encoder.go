package stm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/neural"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/setting"
	"github.com/topolearn/topolearn/internal/option"
)

// Trainer finds the gradients that train a [Config.Encoder]. Give layer.Trainer{}.
type Trainer = neural.Trainer

var errNoTrainer = errors.New("an encoder needs a trainer: set Config.Trainer to layer.Trainer{}")

const (
	encoderBatchSize = 128
	// By default a network makes usualEncoderEpochs, but more if that is under leastEncoderSteps,
	// and fewer if it is over mostEncoderSteps.
	usualEncoderEpochs = 30
	leastEncoderSteps  = 1000
	mostEncoderSteps   = 30000
	// mostJitter already moves an image by a quarter of its side.
	mostJitter = 4.0
	// mostBatchValues limits a batch's rows x the widest of the features, the layers and the units.
	mostBatchValues = 1 << 25
)

var encoderRate = Schedule{0.003, 0}

func (c Config) validateEncoder() error {
	switch {
	case c.Encoder == nil && c.Jitter != nil:
		return errors.New("only a network's rows are jittered: give " + option.Encoder + " too")
	case c.Encoder == nil:
		return nil
	case len(c.Encoder) == 0 || slices.Min(c.Encoder) < 1:
		return errors.New(option.Encoder + " needs the width of each layer, 1 or more, such as 512,128,16")
	case c.Kind == LVQ || c.Operator != nil:
		return errors.New("only a plain k-means, SOM or STM trains with " + option.Encoder + ": train an STM")
	case c.Metric != "" && c.Metric != Euclidean:
		return fmt.Errorf("an encoder learns its own distance, so %s has no place: leave the metric out", c.Metric)
	case c.Mode == Batch || c.Restarts > 1:
		return errors.New("an encoder is trained in one run of online steps: leave out the batch mode and the restarts")
	case c.Pipeline != nil && c.Pipeline.Encodes():
		return errors.New("the pipeline already has an encoder: leave out " + option.Encoder)
	case c.Jitter != nil:
		return setting.Within("jitter", *c.Jitter, mostJitter)
	}
	return nil
}

// resolveEncoder fills in the steps of a network's training.
func (c *Config) resolveEncoder(rows int) {
	if c.Encoder == nil {
		return
	}
	c.BatchSize = min(rows, cmp.Or(c.BatchSize, encoderBatchSize))
	c.Rate = cmp.Or(c.Rate, new(encoderRate))
	c.Jitter = cmp.Or(c.Jitter, new(1.0))
	perEpoch := wholeParts(rows, c.BatchSize)
	steps := min(max(usualEncoderEpochs*perEpoch, leastEncoderSteps), mostEncoderSteps)
	c.Epochs = cmp.Or(c.Epochs, wholeParts(steps, perEpoch))
}

// wholeParts returns how many parts of a size it takes to hold n.
func wholeParts(n, size int) int { return (n + size - 1) / size }

// learnEncoder trains a network and the map together. It then replaces the fitting's
// rows with their codes, and marks every run as done, so that the usual loop trains no further.
func (f *fitting) learnEncoder(ctx context.Context) error {
	if f.Trainer == nil {
		return errNoTrainer
	}
	j, err := f.newJointTraining(ctx)
	if err != nil {
		return err
	}
	if err := j.run(ctx); err != nil {
		return err
	}
	pipeline, err := f.rows.Pipeline.WithEncoder(j.task.Network, j.inputs.frame)
	if err != nil {
		return err
	}
	encoded, err := rows.Load(ctx, f.rows.All, rows.Options{
		Pipeline: pipeline, Space: rows.NewSpace(pipeline, rows.Euclidean), Metric: rows.Euclidean,
		NeedsMemory: f.NeedsMemory(), Seed: f.Seed, Backend: f.Backend,
	})
	if err != nil {
		return err
	}
	f.rows.Close()
	f.rows = encoded
	f.Best = result{prototypes: j.task.Prototypes, History: j.history}
	f.Run = f.Restarts
	return nil
}
