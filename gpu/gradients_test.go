//go:build gpu && cgo

package gpu_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
)

// Equal bits show that the kernels' exp, log and order of sums are the CPU's.
// A card is held only to the suite's bound, since it has its own ldexp.
func TestEmulatedStepsHaveTheCPUsBits(t *testing.T) {
	devices := []backend.Backend{cpu.Default(), openEmulator(t)}
	rapid.Check(t, func(r *rapid.T) {
		rows := rapid.IntRange(2, 40).Draw(r, "rows")
		spec := alternatingNetwork(rows)
		spec.Classes, spec.BatchStarts = 11, []int{0, rows / 3, rows}
		spec.Coordinates.Values = rapid.SliceOfN(rapid.Float64Range(0, 1), rows, rows).Draw(r, "coordinates")
		start := rapid.SliceOfN(rapid.Float64Range(-500, 500), 22, 22).Draw(r, "weights")
		rate := rapid.Float64Range(0.01, 2).Draw(r, "rate")
		var results [][]float64
		var losses []float64
		for _, device := range devices {
			session, weights := openNetwork(r, device, spec, start...), make([]float64, len(start))
			loss, err := session.Step(r.Context(), []int{1, 0, 1}, rate)
			must(r, err)
			must(r, session.Weights(weights))
			results, losses = append(results, weights), append(losses, loss)
		}
		// Only the rows' losses are added up in another order.
		if !slices.Equal(results[0], results[1]) || !(math.Abs(losses[0]-losses[1]) <= 1e-14*losses[0]) {
			r.Fatalf("the CPU gives %v and loss %v, the card %v and %v", results[0], losses[0], results[1], losses[1])
		}
	})
}
