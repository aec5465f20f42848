//go:build gpu && cgo

package gpu_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

func TestAnyRefusedAllocationIsSurvivedWithTheRightModel(t *testing.T) {
	for name, train := range map[string]training{
		"screened map": mapTraining(cloud(24, 17, 16, true)),
		"plain map":    mapTraining(cloud(40, 3, 15, false)),
		"network":      networkTraining(40),
	} {
		t.Run(name, func(t *testing.T) {
			card, want := openEmulator(t), train.on(t, cpu.Default())
			// Memory then also runs out in mid-pass, with some rows already moved.
			card.SetLaunchRows(12)
			for failing := 1; ; failing++ {
				log := emulatorLog(t)
				t.Setenv("TOPOLEARN_EMULATOR_FAILING_ALLOCATION", strconv.Itoa(failing))
				if got := train.on(t, card); got != want {
					t.Fatalf("with allocation %d refused, got %s, want %s", failing, got, want)
				}
				log.wantNoLeak()
				if log.count("refuse") == 0 {
					if failing < 10 {
						t.Fatalf("there were only %d allocations", failing-1)
					}
					return
				}
			}
		})
	}
}

func TestSmallCardsStreamUntilTheModelItselfDoesNotFit(t *testing.T) {
	for name, train := range map[string]training{"map": mapTraining(cloud(200, 9, 5, false)), "network": networkTraining(400)} {
		t.Run(name, func(t *testing.T) {
			needEmulator(t)
			var notices []string
			card := openWith(t, gpu.Options{Notice: func(text string) { notices = append(notices, text) }})
			want, streamed := train.on(t, cpu.Default()), 0
			for memory := 1 << 16; ; memory = memory * 3 / 4 {
				log := emulatorLog(t)
				t.Setenv("TOPOLEARN_EMULATOR_MEMORY", strconv.Itoa(memory))
				notices = nil
				got, err := train(t.Context(), card)
				log.wantNoLeak()
				if err != nil {
					wantError(t, err, "the card is out of memory")
					break
				}
				if got != want || len(notices) > 1 {
					t.Fatalf("with %d bytes, got %s and notices %q, want %s", memory, got, notices, want)
				}
				streamed += strings.Count(strings.Join(notices, ""), "do not fit on cuda:0")
			}
			if streamed < 3 {
				t.Errorf("only %d sizes of card streamed", streamed)
			}
		})
	}
}

// A table of these 300 rows x 10,000 units would take 12 MB, and sums for every
// (group, unit) 19 MB.
func TestMemoryHoldsNoTableOfRowsOrOfEmptyCells(t *testing.T) {
	card, log := openEmulator(t), emulatorLog(t)
	t.Setenv("TOPOLEARN_EMULATOR_MEMORY", "6000000")
	spec, start := cloud(300, 24, 10000, false)
	spec.Groups = 10
	_, err := openMap(t, card, spec, start...).Accumulate(t.Context(), backend.AllUnits)
	must(t, err)
	if log.count("refuse") > 0 {
		t.Error("the card ran out of memory")
	}
}

func TestAnEpochCopiesOnlyItsScoresToTheHost(t *testing.T) {
	const units = 20
	spec, start := cloud(500, 30, units, false)
	session, log := openMap(t, openEmulator(t), spec, start...), emulatorLog(t)
	_, err := session.Accumulate(t.Context(), backend.AllUnits)
	must(t, err)
	_, err = session.Update(t.Context(), backend.Operator{})
	must(t, err)
	// Each unit's weight and shift, the rows moved and the cells in use.
	if got, want := log.total("read"), 16*units+16; got != want {
		t.Errorf("the epoch copied %d bytes to the host, want %d", got, want)
	}
}

func TestANetworksEpochIsTwoLaunchesABatchAndOneCopy(t *testing.T) {
	spec := alternatingNetwork(90)
	spec.BatchStarts = []int{0, 30, 60, 90}
	session, log := openNetwork(t, openEmulator(t), spec, 0, 0, 0, 0), emulatorLog(t)
	_, err := session.Step(t.Context(), []int{0, 1, 2}, 0.1)
	must(t, err)
	if launches, reads := log.count("launch"), log.count("read"); launches != 2*3+1 || reads != 1 {
		t.Errorf("got %d launches and %d copies, want 7 and 1", launches, reads)
	}
}
