//go:build gpu && cgo

package gpu_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
)

// cloud is a map of rows scattered evenly over 0..255, as bytes or as floats,
// and the prototypes to start it from.
func cloud(rows, columns, units int, asBytes bool) (backend.MapSpec, []float32) {
	random := rand.New(rand.NewPCG(uint64(rows), uint64(columns)))
	draw := func(n int) (values []float32) {
		for range n {
			values = append(values, 255*random.Float32()-100)
		}
		return values
	}
	all := backend.Chunk{Rows: rows, Floats: draw(rows * columns)}
	spec := backend.MapSpec{
		Rows: rows, Columns: columns, Units: units, Groups: 2,
		FixedPoint: backend.FixedPoint{Scales: slices.Repeat([]float64{1 << 20}, columns), Limbs: 1, Bits: 30},
	}
	for row := range int32(rows) {
		all.Groups = append(all.Groups, row%2)
	}
	if asBytes {
		for _, value := range all.Floats {
			all.Bytes = append(all.Bytes, uint8(value+100))
		}
		all.Floats, spec.ByteOffsets = nil, slices.Repeat([]float32{100}, columns)
	}
	spec.Source = backend.Resident{All: all}
	return spec, draw(units * columns)
}

// training runs on a device and prints all that it learnt, for comparison.
type training func(context.Context, backend.Backend) (string, error)

func mapTraining(spec backend.MapSpec, start []float32) training {
	return func(ctx context.Context, device backend.Backend) (result string, err error) {
		session, err := device.OpenMap(ctx, spec)
		if err != nil {
			return "", err
		}
		defer func() { err = errors.Join(err, session.Close()) }()
		if err := session.SetPrototypes(start); err != nil {
			return "", err
		}
		line := append([]float64{1, 0.1}, make([]float64, spec.Units-2)...)
		for range 2 {
			moved, err := session.Accumulate(ctx, backend.AllUnits)
			if err != nil {
				return "", err
			}
			step, err := session.Update(ctx, backend.Operator{Axes: [][]float64{line}})
			if err != nil {
				return "", err
			}
			result += fmt.Sprint(moved, step)
		}
		search := backend.Search{
			Rows: []int{spec.Rows - 1, 0}, Winners: make([]int32, 2), RunnersUp: make([]int32, 2), Distances: make([]float64, 2),
		}
		last := backend.Epoch{Search: &search, Prototypes: make([]float32, len(start))}
		step, err := last.Run(ctx, session)
		return result + fmt.Sprint(step, search, last.Prototypes), err
	}
}

func networkTraining(rows int) training {
	spec := alternatingNetwork(rows)
	spec.BatchStarts = []int{0, rows / 8, rows / 4, rows / 2, rows * 3 / 4, rows}
	return func(ctx context.Context, device backend.Backend) (result string, err error) {
		session, err := device.OpenSimplicial(ctx, spec)
		if err != nil {
			return "", err
		}
		defer func() { err = errors.Join(err, session.Close()) }()
		weights, logits := []float64{0, 1, 2, 4}, make([]float64, 2*rows)
		if err := session.SetWeights(weights); err != nil {
			return "", err
		}
		loss, err := session.Step(ctx, []int{0, 1, 2, 3, 4}, 0.1)
		if err != nil {
			return "", err
		}
		err = errors.Join(session.Predict(ctx, logits), session.Weights(weights))
		return fmt.Sprintf("%.9g %v %v", loss, weights, logits), err
	}
}

func (train training) on(t test, device backend.Backend) string {
	t.Helper()
	result, err := train(t.Context(), device)
	must(t, err)
	return result
}
