//go:build linux

package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// mapTask is rows and a start, on disk for every side.
type mapTask struct {
	*bench
	rows
	judge *judge
	units int
	// start is nil if each side chooses its own.
	start *dataset.Dataset
}

func (b *bench) newMapTask(r rows, units int) *mapTask {
	return &mapTask{bench: b, rows: r, judge: newJudge(r.scored, r.divisor), units: units}
}

// shareOurStart gives every side the start that our program would choose for the config.
func (m *mapTask) shareOurStart(config stm.Config) error {
	config.Epochs = stm.NoEpochs
	config.Preparation.Scale = m.scale
	model, err := stm.Fit(context.Background(), m.train, config)
	if err != nil {
		return err
	}
	start, err := dataset.New(slices.Concat(model.Prototypes()...), columnsOf(m.train), dataset.Description{})
	if err != nil {
		return err
	}
	return m.shareStart(start)
}

func (m *mapTask) shareStart(start *dataset.Dataset) error {
	m.start = start
	return errors.Join(
		writeMatrix(m.file("start.npy"), divided(start, 1), columnsOf(start)),
		writeMatrix(m.file("peer-start.npy"), divided(start, m.divisor), columnsOf(start)))
}

// report is what a side prints as JSON, and what is measured of it.
type report struct {
	Seconds    float64 `json:"fit_seconds"`
	JobSeconds float64 `json:"job_seconds"`
	Epochs     int     `json:"epochs"`
	Converged  bool    `json:"converged"`
	Version    string  `json:"version"`
	megabytes  float64
}

func (r report) timing(quality string, args ...any) timing {
	t := timing{Version: r.Version, Seconds: []float64{r.Seconds}, JobSeconds: r.JobSeconds, Megabytes: r.megabytes, Quality: fmt.Sprintf(quality, args...)}
	if r.Epochs != epochs {
		t.Quality += fmt.Sprintf(" after %d epochs", r.Epochs)
	}
	return t
}

func (r report) checkOurEpochs(asked int) error {
	if r.Epochs != asked && !r.Converged {
		return fmt.Errorf("it ran %d epochs, not %d, and had not settled", r.Epochs, asked)
	}
	return nil
}

// runProgram runs `topolearn train`, and loads what it saved. Its whole job is the life of its process.
func (m *mapTask) runProgram(kind stm.Kind, threads, epochs int, flags ...any) (r report, model *stm.Model, err error) {
	if m.start != nil {
		flags = append(flags, "--init", m.file("start.npy"))
	}
	process, err := m.execute(append([]any{
		m.program, "train", kind, m.path, "--scale", m.scale, "--epochs", epochs, "--tol", 0,
		"--device", "cpu", "--threads", threads, "--json", "-o", m.file("model.topo"),
	}, flags...)...)
	if err != nil {
		return r, nil, err
	}
	if err := json.Unmarshal([]byte(process.Output), &r); err != nil {
		return r, nil, err
	}
	if err := r.checkOurEpochs(epochs); err != nil {
		return r, nil, err
	}
	r.JobSeconds = process.Seconds
	r.megabytes = process.Megabytes
	model, err = stm.Load(m.file("model.topo"))
	return r, model, err
}

func (m *mapTask) scoreModel(model *stm.Model) (verdict, error) {
	return m.judge.score(appendDivided(nil, slices.Concat(model.Prototypes()...), m.divisor))
}

// peerJob returns the arguments that kmeans.py and som.py take after the peer's name.
func (m *mapTask) peerJob() []any {
	var start any = m.units
	if m.start != nil {
		start = m.file("peer-start.npy")
	}
	return []any{m.peerPath, start, epochs, m.file("prototypes")}
}

// runScript runs a peer in a process of its own.
func (m *mapTask) runScript(script, peer string, flags ...any) (r report, err error) {
	process, err := m.execute(slices.Concat([]any{m.python, m.script(script), peer}, m.peerJob(), flags)...)
	if err != nil {
		return r, err
	}
	r.megabytes = process.Megabytes
	err = json.Unmarshal([]byte(process.Output), &r)
	return r, err
}

// scorePeer removes the prototypes that a peer wrote, so that they cannot pass for the next one's.
func (m *mapTask) scorePeer() (verdict, error) {
	written, err := os.ReadFile(m.file("prototypes"))
	if err != nil {
		return verdict{}, err
	}
	if err := os.Remove(m.file("prototypes")); err != nil {
		return verdict{}, err
	}
	prototypes := make([]float32, m.units*columnsOf(m.train))
	if _, err := binary.Decode(written, binary.LittleEndian, prototypes); err != nil {
		return verdict{}, err
	}
	return m.judge.score(prototypes)
}

// checkPeer returns a peer's timing, if its quantization error is within a share of ours.
func (m *mapTask) checkPeer(r report, ourError, share float64) (timing, error) {
	v, err := m.scorePeer()
	if err != nil {
		return timing{}, err
	}
	return r.timing("QE %.4g", v.quantizationError), agree(v.quantizationError, ourError, share)
}
