//go:build gpu && cgo

package gpu_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

// wantScreened expects the CPU's winners, with at most a twentieth of the rows
// handed on: a screen that gave up on every row would be right, and useless.
func wantScreened(t *testing.T, card *gpu.Backend, spec backend.MapSpec, prototypes []float32) {
	t.Helper()
	want := backend.Search{Winners: make([]int32, spec.Rows)}
	must(t, openMap(t, cpu.Default(), spec, prototypes...).Assign(t.Context(), want))
	session := openMap(t, card, spec, prototypes...)
	must(t, wantWinners(t, session, nil, want.Winners...))
	crowded, err := gpu.CrowdedRows(session)
	must(t, err)
	if crowded > spec.Rows/20 {
		t.Errorf("the screen handed on %d of %d rows", crowded, spec.Rows)
	}
}

func TestEveryScreenDecidesOrdinaryRows(t *testing.T) {
	for _, capability := range []string{"75", "90"} {
		for _, search := range gpu.Searches()[1:] {
			t.Run(search+" on "+capability, func(t *testing.T) {
				t.Setenv("TOPOLEARN_EMULATOR_CAPABILITY", capability)
				card := openWith(t, gpu.Options{Search: search})
				for _, asBytes := range []bool{false, true} {
					// 80 bytes need no packed copy.
					for _, columns := range []int{80, 133} {
						spec, prototypes := cloud(131, columns, 270, asBytes)
						wantScreened(t, card, spec, prototypes)
					}
				}
			})
		}
	}
}

// In each case unit 1 is nearer, but unit 0 is once the values are packed.
func TestEachRoundingIsInTheBound(t *testing.T) {
	card := openWith(t, gpu.Options{Search: "64x128"})
	for name, c := range map[string]struct {
		row        backend.Chunk
		prototypes []float32
	}{
		// Here float16 steps by 0.5 under 1024, and by 1 above.
		"a row to 1500":                    {backend.Chunk{Floats: []float32{1500.4}}, []float32{1000.5, 2000}},
		"prototypes to 1000.5 and 2000":    {backend.Chunk{Floats: []float32{1500}}, []float32{1000.3, 1999.6}},
		"a prototype of bytes down to 384": {backend.Chunk{Bytes: []uint8{255}}, []float32{1000, 55}},
		"prototypes of bytes to 128ths":    {backend.Chunk{Bytes: []uint8{0, 0}}, []float32{100.0035, 100.0035, 100.0045, 100}},
	} {
		c.row.Rows = 1
		spec := backend.MapSpec{Source: backend.Resident{All: c.row}, Rows: 1, Columns: len(c.prototypes) / 2, Units: 2, Groups: 1}
		if c.row.Bytes != nil {
			spec.ByteOffsets = make([]float32, spec.Columns)
		}
		if err := wantWinners(t, openMap(t, card, spec, c.prototypes...), nil, 1); err != nil {
			t.Errorf("rounding %s: %v", name, err)
		}
	}
}

// Prototypes come in pairs that differ by about what packing rounds away, so the
// packed scores put many of them in the wrong order.
func TestPackingDecidesNoWinner(t *testing.T) {
	card := openCard(t)
	for _, c := range []struct {
		asBytes bool
		apart   float32
	}{{false, 0.1}, {false, 0.01}, {true, 0.02}, {true, 0.004}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			const columns = 16
			spec, centres := cloud(640, columns, 8, c.asBytes)
			random := rand.New(rand.NewPCG(3, 4))
			var prototypes []float32
			for centre := range slices.Chunk(centres, columns) {
				for _, value := range slices.Repeat(centre, 2) {
					prototypes = append(prototypes, value+c.apart*random.Float32())
				}
			}
			all := spec.Source.(backend.Resident).All
			for i := range spec.Rows * columns {
				value := centres[i%len(centres)] + 40*(random.Float32()-0.5)
				if c.asBytes {
					all.Bytes[i] = uint8(min(255, max(0, value+100)))
				} else {
					all.Floats[i] = value
				}
			}
			spec.Units = 16
			wantScreened(t, card, spec, prototypes)
		})
	}
}
