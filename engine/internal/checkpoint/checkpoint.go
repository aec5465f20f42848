// Package checkpoint saves a fit as it goes, so that it can be taken up again
// with the same data and settings and no others.
package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/modelfile"
	"github.com/topolearn/topolearn/internal/option"
)

// restFactor is how many times longer than a write took the next one waits.
const restFactor = 20

// Options says where checkpoints go and come from.
type Options struct {
	// Path is written, and Resume read; Path is Resume unless given. If both are
	// given and the same, the file need not exist yet.
	Path, Resume string
	// Settings is compared, field by field, in its JSON form.
	Settings any
	Threads  int
	Notice   func(string)
}

// description is the JSON part of the file.
type description struct {
	Data     fingerprint     `json:"data"`
	Settings json.RawMessage `json:"settings"`
	// Stage says how far the fit has come, for people.
	Stage string `json:"stage"`
	State any    `json:"state"`
}

// Keeper writes a fit's checkpoints. Only the first rank's touches a file.
type Keeper struct {
	path   string
	writes bool
	notice func(string)

	description
	// unwritten is the tensors of a state that the file lags behind.
	unwritten map[string]modelfile.Tensor
	due       time.Time
}

// Open returns a Keeper, once the files have passed [Check]. If there is a
// checkpoint to resume, it is returned too, and its state is read into state.
func Open(ctx context.Context, data *dataset.Large, o Options, state any) (k *Keeper, saved *modelfile.File, err error) {
	ranks := data.Options().Ranks
	if err := Check(ctx, ranks, o.Path, o.Resume); err != nil {
		return nil, nil, err
	}
	k = &Keeper{path: cmp.Or(o.Path, o.Resume), writes: collective.IsFirst(ranks), notice: o.Notice}
	if k.notice == nil {
		k.notice = func(string) {}
	}
	if k.Settings, err = json.Marshal(o.Settings); err != nil {
		return nil, nil, err
	}
	if k.Data, err = fingerprintOf(ctx, data, o.Threads); err != nil {
		return nil, nil, err
	}
	var file []byte
	err = onFirstRank(ctx, ranks, func() (err error) {
		if o.Resume != "" && !startsAfresh(o.Path, o.Resume) {
			file, err = os.ReadFile(o.Resume)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	// The ranks need share no disk.
	file, err = collective.Concat(ctx, ranks, file)
	if err != nil || len(file) == 0 {
		return k, nil, err
	}
	if saved, err = k.resume(file, state); err != nil {
		return nil, nil, fmt.Errorf("cannot resume %s: %w", o.Resume, err)
	}
	return k, saved, nil
}

func (k *Keeper) resume(file []byte, state any) (*modelfile.File, error) {
	saved, err := modelfile.Decode(bytes.NewReader(file))
	if err != nil || saved.Kind != modelfile.CheckpointKind {
		return nil, errUnreadable
	}
	var rest json.RawMessage
	d := description{State: &rest}
	if err := saved.Describe(&d); err != nil {
		return nil, err
	}
	if err := cmp.Or(d.Data.compare(k.Data), compareSettings(d.Settings, k.Settings)); err != nil {
		return nil, err
	}
	k.notice("resuming after " + d.Stage)
	return saved, json.Unmarshal(rest, state)
}

// Keep takes the latest state, which the caller then leaves unchanged. It writes
// it unless the last write was so recent that writing would slow the fit.
func (k *Keeper) Keep(stage string, state any, tensors map[string]modelfile.Tensor) error {
	if !k.writes {
		return nil
	}
	k.Stage = stage
	k.State = state
	k.unwritten = tensors
	if time.Now().Before(k.due) {
		return nil
	}
	return k.write()
}

func (k *Keeper) write() error {
	began := time.Now()
	tensors := k.unwritten
	k.unwritten = nil
	err := modelfile.Save(k.path, modelfile.Contents{Kind: modelfile.CheckpointKind, Description: k.description, Tensors: tensors})
	k.due = time.Now().Add(restFactor * time.Since(began))
	if err != nil {
		k.Stage = ""
	}
	return err
}

// Close writes the latest state. Given the error that ended a fit, it says how
// to go on, and returns that error. A nil Keeper does nothing.
func (k *Keeper) Close(cause error) error {
	if k == nil {
		return cause
	}
	if k.unwritten != nil {
		if err := k.write(); err != nil {
			return errors.Join(cause, err)
		}
	}
	if cause != nil && k.Stage != "" {
		k.notice(fmt.Sprintf("saved %s in %s: to go on, repeat the command with "+option.Resume+" %[2]s", k.Stage, k.path))
	}
	return cause
}
