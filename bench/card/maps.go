//go:build gpu && cgo

package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/exact"
)

// startRows is the rows that a map's start is made from.
const startRows = 10_000

// mapWorkload is a batch SOM on a square grid, with the default start and radii.
// Those matter: while the radius is wide, most rows have many units nearly as
// close as their winner, which is the screen's hardest case.
type mapWorkload struct {
	shape
	spec  backend.MapSpec
	all   backend.Chunk
	start []float32
	// axes holds each epoch's neighbourhood weights along either side.
	axes [][]float64
}

func newMap(s shape, side, epochs int) generator {
	return func(ctx context.Context) (workload, error) {
		w := &mapWorkload{shape: s}
		w.all, _ = s.generate()
		largest := slices.Repeat([]float64{byteOffset}, s.columns)
		typical := slices.Repeat([]float64{30}, s.columns)
		w.spec = backend.MapSpec{
			Source: backend.Resident{All: w.all}, Rows: s.rows, Columns: s.columns, Units: side * side, Groups: 1,
			FixedPoint: exact.NewFixedPoint(s.rows, largest, typical),
		}
		if s.asBytes {
			w.spec.ByteOffsets = slices.Repeat([]float32{byteOffset}, s.columns)
		}
		return w, w.takeDefaults(ctx, side, epochs)
	}
}

// takeDefaults copies the start and the radii from a SOM that has yet to train.
func (w *mapWorkload) takeDefaults(ctx context.Context, side, epochs int) error {
	sample := make([]float32, min(w.rows, startRows)*w.columns)
	copy(sample, w.all.Floats)
	if w.asBytes {
		for i := range sample {
			sample[i] = float32(w.all.Bytes[i]) - byteOffset
		}
	}
	data, err := dataset.New(sample, w.columns, dataset.Description{})
	if err != nil {
		return err
	}
	som, err := stm.Fit(ctx, data, stm.Config{
		Kind: stm.SOM, Grid: stm.Rect(side, side), Epochs: stm.NoEpochs, Preparation: dataset.Preparation{Scale: dataset.ScaleNone},
	})
	if err != nil {
		return err
	}
	for _, value := range slices.Concat(som.Prototypes()...) {
		w.start = append(w.start, float32(value))
	}
	for epoch := range epochs {
		sigma := som.Settings().Sigma.At(epoch, epochs)
		axis := make([]float64, side)
		for apart := range axis {
			axis[apart] = math.Exp(-float64(apart*apart) / (2 * sigma * sigma))
		}
		w.axes = append(w.axes, axis)
	}
	return nil
}

func (w *mapWorkload) name() string { return fmt.Sprintf("SOM, %v, %d units", w.shape, w.spec.Units) }

func (w *mapWorkload) epochs() int { return len(w.axes) }

func (*mapWorkload) agree(got, want float64) bool { return got == want }

func (*mapWorkload) searches() []string { return sweep() }

func (w *mapWorkload) describe() (settings, arrays map[string]any) {
	settings = map[string]any{"kind": "map", "columns": w.spec.Columns, "offset": 0}
	arrays = map[string]any{"rows": w.all.Floats, "start": w.start, "axes": slices.Concat(w.axes...)}
	if w.all.Bytes != nil {
		settings["offset"], arrays["rows"] = byteOffset, w.all.Bytes
	}
	return settings, arrays
}

type mapTrainer struct {
	backend.MapSession
	*mapWorkload
}

func (w *mapWorkload) open(ctx context.Context, device backend.Backend) (trainer, error) {
	session, err := device.OpenMap(ctx, w.spec)
	return mapTrainer{session, w}, err
}

func (t mapTrainer) train(ctx context.Context, epochs int) error {
	err := t.SetPrototypes(t.start)
	for epoch := 0; epoch < epochs && err == nil; epoch++ {
		operator := backend.Operator{Axes: [][]float64{t.axes[epoch], t.axes[epoch]}}
		_, err = backend.Epoch{Operator: operator}.Run(ctx, t.MapSession)
	}
	return err
}

func (t mapTrainer) parameters() (wide []float64, err error) {
	prototypes := make([]float32, len(t.start))
	err = t.Prototypes(prototypes)
	for _, value := range prototypes {
		wide = append(wide, float64(value))
	}
	return wide, err
}
