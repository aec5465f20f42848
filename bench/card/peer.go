//go:build gpu && cgo

package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
)

// peerResult is what with_pytorch.py prints. A precision whose model was not as
// good as ours has no time.
type peerResult struct {
	Seconds map[string]float64
	// Floor is an epoch's seconds at the card's measured bandwidth or float16 rate.
	Floor float64
}

// runPeer hands a workload over in files, with our parameters to compare with.
func (b benchmark) runPeer(ctx context.Context, w workload, ours []float64) (result peerResult, err error) {
	folder, err := os.MkdirTemp("", "topolearn-card")
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	settings, arrays := w.describe()
	settings["folder"], settings["epochs"], settings["device"], arrays["ours"] = folder, timedEpochs, "cuda", ours
	if b.emulated {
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
	peer := exec.CommandContext(ctx, b.python, "with_pytorch.py", string(argument))
	peer.Stderr = os.Stderr
	out, err := peer.Output()
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal(out, &result)
}

// cells returns the peer's columns of the table, given our seconds.
func (r peerResult) cells(ours float64) (cells []string) {
	best, ratio := math.Inf(1), "-"
	for _, precision := range []string{"tf32", "bf16"} {
		seconds, right := r.Seconds[precision]
		if !right {
			cells = append(cells, "other model")
			continue
		}
		best = min(best, seconds)
		cells, ratio = append(cells, milliseconds(seconds)), fmt.Sprintf("%.2f", best/ours)
	}
	return append(cells, ratio, fmt.Sprintf("%.2f", ours/r.Floor))
}
