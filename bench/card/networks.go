//go:build gpu && cgo

package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/topolearn/topolearn/engine/backend"
)

const (
	coordinates = 9
	batches     = 16
	rate        = 0.1
)

// networkWorkload is an SMNN trained from zero weights.
type networkWorkload struct{ spec backend.SimplicialSpec }

func newNetwork(rows, vertices, epochs int) generator {
	return func(context.Context) (workload, error) {
		spec := generateNetwork(rows, vertices)
		spec.Passes = epochs
		return networkWorkload{spec}, nil
	}
}

// generateNetwork gives each row neighbouring vertices, and mostly their class.
func generateNetwork(rows, vertices int) backend.SimplicialSpec {
	xi := backend.Coordinates{
		Starts: make([]int, rows+1), Vertices: make([]int32, rows*coordinates), Values: make([]float64, rows*coordinates),
	}
	spec := backend.SimplicialSpec{Coordinates: xi, Vertices: vertices, Classes: classes, Labels: make([]int32, rows)}
	eachRow(rows, func(row int, random *rand.Rand) {
		first := random.IntN(vertices)
		for k := range coordinates {
			xi.Vertices[row*coordinates+k] = int32((first + k) % vertices)
			xi.Values[row*coordinates+k] = 2 * random.Float64() / coordinates
		}
		xi.Starts[row+1] = (row + 1) * coordinates
		spec.Labels[row] = int32((first*classes/vertices + random.IntN(5)/4) % classes)
	})
	for batch := range batches + 1 {
		spec.BatchStarts = append(spec.BatchStarts, rows*batch/batches)
	}
	return spec
}

func (w networkWorkload) name() string {
	return fmt.Sprintf("SMNN, %d rows of %d coordinates on %d vertices, %d classes", len(w.spec.Labels), coordinates, w.spec.Vertices, classes)
}

func (w networkWorkload) epochs() int { return w.spec.Passes }

func (networkWorkload) agree(got, want float64) bool { return weightsAgree(got, want) }

func (networkWorkload) searches() []string { return []string{""} }

func (w networkWorkload) describe() (settings, arrays map[string]any) {
	xi := w.spec.Coordinates
	return map[string]any{"kind": "network", "classes": classes, "batches": batches, "rate": rate},
		map[string]any{"vertices": xi.Vertices, "values": xi.Values, "labels": w.spec.Labels}
}

type networkTrainer struct {
	backend.SimplicialSession
	zeros []float64
}

func (w networkWorkload) open(ctx context.Context, device backend.Backend) (trainer, error) {
	session, err := device.OpenSimplicial(ctx, w.spec)
	return networkTrainer{session, make([]float64, w.spec.Vertices*classes)}, err
}

func (t networkTrainer) train(ctx context.Context, epochs int) error {
	order := make([]int, batches)
	for batch := range order {
		order[batch] = batch
	}
	err := t.SetWeights(t.zeros)
	for epoch := 0; epoch < epochs && err == nil; epoch++ {
		_, err = t.Step(ctx, order, rate)
	}
	return err
}

func (t networkTrainer) parameters() ([]float64, error) {
	weights := make([]float64, len(t.zeros))
	return weights, t.Weights(weights)
}

func weightsAgree(got, want float64) bool {
	return math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))
}
