//go:build gpu && cgo

package gpu_test

import (
	"strconv"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
)

// The card grows by 4 bytes until the work fits, so every allocation fails once.
func TestRunningOutOfMemoryIsAClearErrorAndLeaksNothing(t *testing.T) {
	for name, train := range map[string]func(*testing.T, backend.Backend) error{"map": trainMap, "network": trainNetwork} {
		t.Run(name, func(t *testing.T) {
			card, count := openEmulator(t), emulatorLog(t)
			for memory := 0; memory < 4096; memory += 4 {
				t.Setenv("TOPOLEARN_EMULATOR_MEMORY", strconv.Itoa(memory))
				err := train(t, card)
				if count("allocate") != count("free") {
					t.Fatalf("with %d bytes: %d allocations, but %d freed", memory, count("allocate"), count("free"))
				}
				if err == nil && memory > 0 {
					return
				}
				wantError(t, err, "the card is out of memory")
			}
			t.Error("the work never fitted")
		})
	}
}

func trainMap(t *testing.T, device backend.Backend) error {
	session, err := device.OpenMap(t.Context(), lineSpec(1, 9, 8))
	if err != nil {
		return err
	}
	defer func() { must(t, session.Close()) }()
	if err := session.SetPrototypes([]float32{0, 10}); err != nil {
		return err
	}
	if _, err := session.Accumulate(t.Context(), backend.AllUnits); err != nil {
		return err
	}
	if _, err := session.Update(t.Context(), backend.Operator{Axes: [][]float64{{1, 0.5}}, GroupWeights: []float64{1, 1}}); err != nil {
		return err
	}
	return session.Assign(t.Context(), backend.Search{
		Rows: []int{2}, Winners: make([]int32, 1), RunnersUp: make([]int32, 1), Distances: make([]float64, 1),
	})
}

func trainNetwork(t *testing.T, device backend.Backend) error {
	session, err := device.OpenSimplicial(t.Context(), alternatingNetwork(3))
	if err != nil {
		return err
	}
	defer func() { must(t, session.Close()) }()
	if err := session.SetWeights(make([]float64, 4)); err != nil {
		return err
	}
	_, err = session.Step(t.Context(), []int{0}, 0.1)
	return err
}

// A table of these 300 rows x 10,000 units would take 12 MB, and sums for every
// (group, unit) 19 MB.
func TestMemoryHoldsNoTableOfRowsOrOfEmptyCells(t *testing.T) {
	const rows, columns, units, groups = 300, 24, 10000, 10
	card := openEmulator(t)
	t.Setenv("TOPOLEARN_EMULATOR_MEMORY", "4000000")
	spec := rampSpec(rows, columns, units)
	spec.Groups = groups
	_, err := openMap(t, card, spec, ramp(units, columns)...).Accumulate(t.Context(), backend.AllUnits)
	must(t, err)
}
