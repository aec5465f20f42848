//go:build linux

package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// mapTask is rows and a start, on disk for every side.
type mapTask struct {
	*bench
	rows
	start *dataset.Dataset
	// peerRows are all the rows, or a part of them for slow peers.
	peerRows *dataset.Dataset
}

// newMapTask takes the start that our program would choose for the config.
func (b *bench) newMapTask(r rows, config stm.Config, peerRows *dataset.Dataset) (*mapTask, error) {
	config.Epochs, config.Preparation.Scale = stm.NoEpochs, r.scale
	model, err := stm.Fit(context.Background(), r.train, config)
	if err != nil {
		return nil, err
	}
	m, values := &mapTask{bench: b, rows: r, peerRows: peerRows}, slices.Concat(model.Prototypes()...)
	if m.start, err = dataset.New(values, r.columns(), dataset.Description{}); err != nil {
		return nil, err
	}
	return m, errors.Join(
		writeMatrix(b.file("start.npy"), values, r.columns()),
		writeMatrix(b.file("peer-start.npy"), r.divided(m.start), r.columns()),
		writeMatrix(b.file("peer-rows.npy"), r.divided(peerRows), r.columns()))
}

// timeProgram runs `topolearn train`, and loads what it saved.
func (m *mapTask) timeProgram(kind stm.Kind, threads int, flags ...any) (report, *stm.Model, error) {
	r, err := m.timeSide(nil, slices.Concat([]any{
		m.program, "train", kind, m.path, "--scale", m.scale, "--init", m.file("start.npy"), "--epochs", m.epochs, "--tol", 0,
		"--device", "cpu", "--threads", threads, "--json", "-o", m.file("model.topo"),
	}, m.flags, flags))
	if err != nil {
		return r, nil, err
	}
	model, err := stm.Load(m.file("model.topo"))
	return r, model, err
}

func (m *mapTask) modelError(model *stm.Model) (float64, error) {
	return m.quantizationError(appendDivided(nil, slices.Concat(model.Prototypes()...), m.divisor))
}

// peerFiles are the arguments that every peer's script takes after its mode.
func (m *mapTask) peerFiles() []any {
	return []any{m.file("peer-rows.npy"), m.file("peer-start.npy"), m.file("prototypes"), m.epochs}
}

func (m *mapTask) pythonCall(peer, mode string, flags ...any) []any {
	return slices.Concat([]any{m.python, filepath.Join(m.peers, "maps.py"), peer, mode}, m.peerFiles(), flags)
}

// timePeer runs a peer, whose quantization error must be within a share of ours.
func (m *mapTask) timePeer(environment []string, command []any, ourError, share float64) (timing, error) {
	r, err := m.timeSide(environment, command)
	if err != nil {
		return timing{}, err
	}
	written, err := os.ReadFile(m.file("prototypes"))
	if err != nil {
		return timing{}, err
	}
	prototypes := make([]float32, m.start.Len()*m.columns())
	if _, err := binary.Decode(written, binary.LittleEndian, prototypes); err != nil {
		return timing{}, err
	}
	theirs, err := m.quantizationError(prototypes)
	if err == nil && !(math.Abs(theirs-ourError) <= share*ourError) {
		err = fmt.Errorf("its quantization error is %g and ours %g: they must agree within %g%%", theirs, ourError, 100*share)
	}
	t := r.timing("QE %.4g", theirs)
	if fewer := m.peerRows.Len(); fewer < m.train.Len() {
		t.ScaledFrom, t.Seconds[0] = fewer, r.Seconds*float64(m.train.Len())/float64(fewer)
	}
	return t, errors.Join(err, os.Remove(m.file("prototypes")))
}

// report is what a side prints as JSON, and its peak memory.
type report struct {
	Seconds   float64 `json:"fit_seconds"`
	Epochs    int     `json:"epochs"`
	Version   string  `json:"version"`
	megabytes float64
}

// timeSide runs a side, which may not stop early.
func (m *mapTask) timeSide(environment []string, command []any) (report, error) {
	output, megabytes, err := m.execute(environment, command...)
	r := report{megabytes: megabytes}
	if err == nil {
		err = json.Unmarshal([]byte(output), &r)
	}
	if err == nil && r.Epochs != m.epochs {
		err = fmt.Errorf("it ran %d epochs, not %d", r.Epochs, m.epochs)
	}
	return r, err
}

func (r report) timing(quality string, args ...any) timing {
	return timing{Version: r.Version, Seconds: []float64{r.Seconds}, Megabytes: r.megabytes, Quality: fmt.Sprintf(quality, args...)}
}
