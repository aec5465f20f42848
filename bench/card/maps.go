//go:build gpu && cgo

package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

const (
	clusters   = 200
	byteOffset = 128
	sigma      = 1.5
)

// mapWorkload is a batch SOM on a square grid, started from its first rows.
type mapWorkload struct {
	spec  backend.MapSpec
	all   backend.Chunk
	start []float32
	// axis holds the neighbourhood's weights along either side.
	axis []float64
}

// newMap scatters rows about cluster centres, within ±128.
func newMap(rows, columns, side int, asBytes bool) *mapWorkload {
	random, centres := rand.New(rand.NewPCG(1, 0)), make([]float32, clusters*columns)
	for i := range centres {
		centres[i] = 120*random.Float32() - 60
	}
	w := &mapWorkload{all: backend.Chunk{Rows: rows}, start: make([]float32, side*side*columns)}
	if asBytes {
		w.all.Bytes, w.spec.ByteOffsets = make([]uint8, rows*columns), slices.Repeat([]float32{byteOffset}, columns)
	} else {
		w.all.Floats = make([]float32, rows*columns)
	}
	eachRow(rows, func(row int, random *rand.Rand) {
		for j, centre := range centres[random.IntN(clusters)*columns:][:columns] {
			at, value := row*columns+j, centre+120*random.Float32()-60
			if asBytes {
				w.all.Bytes[at] = uint8(value + byteOffset)
				value = float32(w.all.Bytes[at]) - byteOffset
			} else {
				w.all.Floats[at] = value
			}
			if at < len(w.start) {
				w.start[at] = value
			}
		}
	})
	w.spec.Source, w.spec.Rows, w.spec.Columns, w.spec.Units, w.spec.Groups = backend.Resident{All: w.all}, rows, columns, side*side, 1
	w.spec.FixedPoint = exact.NewFixedPoint(rows, slices.Repeat([]float64{byteOffset}, columns), slices.Repeat([]float64{30}, columns))
	for apart := range side {
		w.axis = append(w.axis, math.Exp(-float64(apart*apart)/(2*sigma*sigma)))
	}
	return w
}

// eachRow fills rows on every core, each from its own seed.
func eachRow(rows int, fill func(row int, random *rand.Rand)) {
	var workers sync.WaitGroup
	count := runtime.GOMAXPROCS(0)
	for worker := range count {
		workers.Go(func() {
			source := &rand.PCG{}
			random := rand.New(source)
			for row := rows * worker / count; row < rows*(worker+1)/count; row++ {
				source.Seed(uint64(row), 2)
				fill(row, random)
			}
		})
	}
	workers.Wait()
}

func (w *mapWorkload) name() string {
	values := "floats"
	if w.all.Bytes != nil {
		values = "bytes"
	}
	return fmt.Sprintf("SOM, %d x %d %s, %d units", w.spec.Rows, w.spec.Columns, values, w.spec.Units)
}

func (*mapWorkload) searches() []string { return sweep() }

func (w *mapWorkload) describe() (settings, arrays map[string]any) {
	settings = map[string]any{"kind": "map", "columns": w.spec.Columns, "offset": 0}
	arrays = map[string]any{"rows": w.all.Floats, "start": w.start, "axis": w.axis}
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
		if _, err = t.Accumulate(ctx, backend.AllUnits); err == nil {
			_, err = t.Update(ctx, backend.Operator{Axes: [][]float64{t.axis, t.axis}})
		}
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

func (mapTrainer) agree(got, want float64) bool { return got == want }
