package smnn

import (
	"context"
	"fmt"
	"hash/crc32"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/checkpoint"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/modelfile"
)

// openCheckpoint reads the epochs and the weights in Config.Resume, if there is
// one. The support and the coordinates are found again.
func (f *fitting) openCheckpoint(ctx context.Context, m *Model, data *dataset.Large) (err error) {
	if f.Checkpoint == "" && f.Resume == "" {
		return nil
	}
	settings := struct {
		Config
		Streams  bool   `json:"streaming"`
		Vertices uint32 `json:"checksum_of_the_vertices"`
	}{f.saved(), f.streams, crc32.ChecksumIEEE(buffer.Bytes(m.vertices.points.Values))}
	var saved *modelfile.File
	f.keeper, saved, err = checkpoint.Open(ctx, data, checkpoint.Options{
		Path: f.Checkpoint, Resume: f.Resume, Settings: settings, Threads: f.threads, Notice: f.Notice,
	}, &m.description.History)
	if saved != nil {
		f.resumed, err = modelfile.Values[float64](saved, "weights", len(m.weights))
	}
	return err
}

// restore puts a checkpoint's weights, if any, in place of the starting ones.
func (f *fitting) restore(m *Model) { copy(m.weights, f.resumed) }

// runEpochs runs those that are left. epoch returns its mean loss, and fetch
// brings the model's weights up to date.
func (f *fitting) runEpochs(m *Model, epoch func(rate float64) (float64, error), fetch func() error) error {
	history := &m.description.History
	for done := len(history.Errors); ; done++ {
		if f.keeper != nil {
			if err := fetch(); err != nil {
				return err
			}
			weights := map[string]modelfile.Tensor{"weights": modelfile.Vector(m.weights)}
			if err := f.keeper.Keep(fmt.Sprintf("epoch %d of %d", done, max(0, f.Epochs)), *history, weights); err != nil {
				return err
			}
		}
		if done >= f.Epochs {
			return fetch()
		}
		loss, err := epoch(f.Rate.At(done, f.Epochs))
		if err != nil {
			return err
		}
		history.Errors = append(history.Errors, loss)
		if f.Progress != nil {
			f.Progress(Progress{Located: f.rows.size(), Rows: f.rows.size(), Epoch: done + 1, Epochs: f.Epochs, Error: loss})
		}
	}
}
