package smnn

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/checkpoint"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/modelfile"
)

// epochLoop runs a model's epochs, keeps its checkpoints and reports its progress.
type epochLoop struct {
	config Config
	model  *Model
	points int
	// keeper is nil without checkpoints, and resumed holds the weights of one.
	keeper  *checkpoint.Keeper
	resumed []float64
}

// newEpochLoop reads the epochs and the weights in Config.Resume, if there is
// one. The support and the coordinates are found again.
func newEpochLoop(ctx context.Context, t *training, data *dataset.Large, streams bool) (l *epochLoop, err error) {
	m := t.model
	l = &epochLoop{config: t.Config, model: m, points: t.rows.size()}
	if t.Checkpoint == "" && t.Resume == "" {
		return l, nil
	}
	settings := struct {
		Config
		Streams  bool   `json:"streaming"`
		Vertices uint32 `json:"checksum_of_the_vertices"`
	}{t.saved(), streams, crc32.ChecksumIEEE(buffer.Bytes(m.vertices.points.Values))}
	var saved *modelfile.File
	l.keeper, saved, err = checkpoint.Open(ctx, data, checkpoint.Options{
		Path: t.Checkpoint, Resume: t.Resume, Settings: settings, Threads: t.threads(), Notice: t.Notice,
	}, &m.description.History)
	if saved != nil {
		l.resumed, err = modelfile.Values[float64](saved, "weights", len(m.weights))
	}
	return l, err
}

// restore puts a checkpoint's weights, if any, in place of the starting ones.
func (l *epochLoop) restore() { copy(l.model.weights, l.resumed) }

// run runs the epochs that are left. epoch returns its mean loss, and fetch
// brings the model's weights up to date.
func (l *epochLoop) run(epoch func(rate float64) (float64, error), fetch func() error) error {
	history := &l.model.description.History
	epochs := l.config.Epochs
	for done := len(history.Errors); ; done++ {
		if l.keeper != nil {
			if err := fetch(); err != nil {
				return err
			}
			weights := map[string]modelfile.Tensor{"weights": modelfile.Vector(slices.Clone(l.model.weights))}
			if err := l.keeper.Keep(fmt.Sprintf("epoch %d of %d", done, max(0, epochs)), *history, weights); err != nil {
				return err
			}
		}
		if done >= epochs {
			return fetch()
		}
		loss, err := epoch(l.config.Rate.At(done, epochs))
		if err != nil {
			return err
		}
		history.Errors = append(history.Errors, loss)
		l.config.report(Progress{Located: l.points, Rows: l.points, Epoch: done + 1, Epochs: epochs, Error: loss})
	}
}
