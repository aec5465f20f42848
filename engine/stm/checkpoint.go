package stm

import (
	"context"
	"fmt"
	"hash/crc32"

	"github.com/topolearn/topolearn/engine/internal/checkpoint"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/modelfile"
)

// position is how far a fit has come. Random choices are hashes, so with the
// prototypes that is all there is to save.
type position struct {
	// Run counts the restarts that are over; refining comes after the last.
	Run int `json:"run"`
	// Current is that run so far, and Best the best before it. Either may have no prototypes.
	Current result `json:"current"`
	Best    result `json:"best"`
}

// openCheckpoint takes up the position in Config.Resume, if there is one.
func (f *fitting) openCheckpoint(ctx context.Context) (err error) {
	var saved *modelfile.File
	f.keeper, saved, err = f.openKeeper(ctx, &f.position)
	if err != nil || saved == nil {
		return err
	}
	if f.Run < 0 || f.Run > f.Restarts {
		return errInconsistent
	}
	if f.Run > 0 {
		if err := readTensor(saved, "best", &f.Best.prototypes, f.Units*f.rows.Width()); err != nil {
			return err
		}
	}
	return readTensor(saved, "current", &f.Current.prototypes, f.Units*f.rows.Width())
}

// openKeeper returns nils without checkpoints. If there is one to resume, it is returned too, and read into state.
func (f *fitting) openKeeper(ctx context.Context, state any) (*checkpoint.Keeper, *modelfile.File, error) {
	if f.Checkpoint == "" && f.Resume == "" {
		return nil, nil, nil
	}
	settings := struct {
		Config
		OwnOperator bool    `json:"operator"`
		Given       uint32  `json:"starting_prototypes"`
		Reused      uint32  `json:"pipeline,omitempty"`
		Updated     string  `json:"model,omitempty"`
		Forget      float64 `json:"forget,omitempty"`
	}{Config: f.saved(), OwnOperator: f.Operator != nil}
	if f.Start == StartGiven {
		given, err := f.givenStart(ctx)
		if err != nil {
			return nil, nil, err
		}
		settings.Given = crc32.ChecksumIEEE(buffer.Bytes(given))
	}
	if f.earlier != nil {
		settings.Updated = f.earlier.Checksum()
		settings.Forget = f.earlier.forget
	}
	if f.Pipeline != nil {
		reused, err := f.Pipeline.MarshalJSON()
		if err != nil {
			return nil, nil, err
		}
		settings.Reused = crc32.ChecksumIEEE(reused)
	}
	return checkpoint.Open(ctx, f.rows.All, checkpoint.Options{
		Path: f.Checkpoint, Resume: f.Resume, Settings: settings, Threads: f.rows.Threads, Notice: f.Notice,
	}, state)
}

// finishRun trains the current run from where it stands, and keeps each epoch.
func (f *fitting) finishRun(ctx context.Context, t *training) (finished result, err error) {
	if err := t.session.SetPrototypes(f.Current.prototypes); err != nil {
		return finished, err
	}
	t.history = f.Current.History
	if f.keeper != nil {
		t.keep = func() error { return f.keep(t) }
		if err := t.keep(); err != nil {
			return finished, err
		}
	}
	if finished.History, err = t.run(ctx); err != nil {
		return finished, err
	}
	finished.prototypes, err = t.session.Current()
	f.Current = result{}
	return finished, err
}

func (f *fitting) keep(t *training) error {
	prototypes, err := t.session.Current()
	if err != nil {
		return err
	}
	tensors := map[string]modelfile.Tensor{"current": modelfile.Matrix(prototypes, f.rows.Width())}
	if f.Run > 0 {
		tensors["best"] = modelfile.Matrix(f.Best.prototypes, f.rows.Width())
	}
	stage := fmt.Sprintf("epoch %d of %d", len(t.history.Errors), t.epochs)
	if f.Run == f.Restarts {
		stage = "refining " + stage
	} else if f.Restarts > 1 {
		stage += fmt.Sprintf(" in run %d of %d", f.Run+1, f.Restarts)
	}
	return f.keeper.Keep(stage, position{f.Run, result{History: t.history}, f.Best}, tensors)
}
