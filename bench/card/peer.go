//go:build gpu && cgo

package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
)

// peer is PyTorch.
type peer struct {
	python, script string
	// onCPU is for the emulator, which PyTorch cannot use.
	onCPU bool
}

// compare prints our own time for a workload even if PyTorch fails on it.
func (p peer) compare(ctx context.Context, out io.Writer, generators []generator) error {
	t := newTable(out, "Milliseconds an epoch, over a whole run.", "Workload", "Card", "PyTorch tf32", "PyTorch bf16", "PyTorch / card", "Card / floor")
	for _, generate := range generators {
		w, err := generate(ctx)
		if err != nil {
			return errors.Join(t.err, err)
		}
		cells, err := p.timeBoth(ctx, w)
		t.add(w.name(), cells, err)
	}
	return t.err
}

func (p peer) timeBoth(ctx context.Context, w workload) ([]string, error) {
	_, ours, err := runOnCard(ctx, w, "")
	if err != nil {
		return nil, err
	}
	cells := []string{milliseconds(ours.seconds)}
	theirs, err := p.run(ctx, w, ours.parameters)
	if err != nil {
		return cells, fmt.Errorf("PyTorch: %w", err)
	}
	if len(theirs.Seconds) == 0 {
		return cells, errors.New("PyTorch's model is unlike ours in every precision")
	}
	return append(cells, theirs.cells(ours.seconds)...), nil
}

// peerResult is what with_pytorch.py prints. A precision whose model was not as
// good as ours has no time.
type peerResult struct {
	Seconds map[string]float64
	// Floor is an epoch's seconds at the card's measured bandwidth or float16 rate.
	Floor float64
}

// run hands a workload over in files, with our parameters to compare with.
func (p peer) run(ctx context.Context, w workload, ours []float64) (result peerResult, err error) {
	folder, err := os.MkdirTemp("", "topolearn-card")
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	settings, arrays := w.describe()
	arrays["ours"] = ours
	settings["folder"] = folder
	settings["epochs"] = w.epochs()
	settings["device"] = "cuda"
	if p.onCPU {
		settings["device"] = "cpu"
	}
	for name, values := range arrays {
		content, err := binary.Append(nil, binary.NativeEndian, values)
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), content, 0o600)
		}
		if err != nil {
			return result, err
		}
	}
	argument, err := json.Marshal(settings)
	if err != nil {
		return result, err
	}
	python := exec.CommandContext(ctx, p.python, p.script, string(argument))
	python.Stderr = os.Stderr
	out, err := python.Output()
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal(out, &result)
}

// cells returns the peer's columns of the table, given our seconds.
func (r peerResult) cells(ours float64) (cells []string) {
	best := math.Inf(1)
	for _, precision := range []string{"tf32", "bf16"} {
		seconds, right := r.Seconds[precision]
		if !right {
			cells = append(cells, "other model")
			continue
		}
		best = min(best, seconds)
		cells = append(cells, milliseconds(seconds))
	}
	return append(cells, ratio(best, ours), ratio(ours, r.Floor))
}
