//go:build gpu && cgo

package gpu_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/gpu"
)

// wantNoticed opens a card that has a fault, and expects an error or a warning from the self-check.
func wantNoticed(t *testing.T, fault string) {
	t.Setenv("TOPOLEARN_EMULATOR_FAULT", fault)
	var said string
	card, err := gpu.Open(gpu.Options{Notice: func(text string) { said += text }})
	if err == nil {
		must(t, card.Close())
	} else {
		said += err.Error()
	}
	if !strings.Contains(said, "failed its self-check") {
		t.Errorf("got %q, want a failed self-check", said)
	}
}

func TestTheSelfCheckMissesNoKernel(t *testing.T) {
	needEmulator(t)
	log := emulatorLog(t)
	must(t, openCard(t).Close())
	// Screens of other tiles are launched only if Options.Search asks, and then checked.
	kernels := slices.DeleteFunc(log.after("load"), func(kernel string) bool {
		return strings.HasPrefix(kernel, "screen") && !strings.HasSuffix(kernel, gpu.Searches()[1])
	})
	if len(kernels) < 18 {
		t.Fatalf("only %q were loaded", kernels)
	}
	for _, kernel := range kernels {
		fault := "skip " + kernel
		if kernel == "bias_prototypes" {
			// With no biases at all every unit stays a candidate, which is slow but right.
			fault = "-2 " + kernel
		}
		t.Run(kernel, func(t *testing.T) { wantNoticed(t, fault) })
	}
}

func TestTheSelfCheckMissesNoModeOfAKernel(t *testing.T) {
	needEmulator(t)
	for name, fault := range map[string]string{
		"a screen without its batch":         "04 screen_bytes",
		"a screen without scopes":            "013 screen_halves",
		"a screen without runners-up":        "014 screen_halves",
		"a plain search without scopes":      "010 find_candidates",
		"a plain search with no barrier":     "barrier find_candidates",
		"no runners-up":                      "013 choose_winners",
		"no distances":                       "014 choose_winners",
		"sums of one row too few":            "-3 move_rows",
		"sums of one row too many":           "+3 move_rows",
		"sums read without their low limb":   "07 read_sums",
		"no weights for the groups":          "04 add_groups",
		"one group not added":                "-1 add_groups",
		"findings joined without runners-up": "07 join_candidates",
		"one changed cell not added":         "-1 add_changes",
		"one unit not moved":                 "-1 move_prototypes",
		"one vertex not stepped":             "-3 step_weights",
		"one loss not added":                 "-1 fold_losses",
	} {
		t.Run(name, func(t *testing.T) { wantNoticed(t, fault) })
	}
}

func TestTheSelfCheckHasRowsThatAScreenLeavesCrowded(t *testing.T) {
	needEmulator(t)
	log := emulatorLog(t)
	must(t, openCard(t).Close())
	// The trials with screens come after those without, and need the plain search only for such rows.
	launches := log.after("launch")
	firstTrial := slices.Index(launches, "find_candidates")
	firstScreened := firstTrial + slices.Index(launches[firstTrial:], "pack_prototypes")
	t.Setenv("TOPOLEARN_EMULATOR_SOUND_LAUNCHES", strconv.Itoa(firstScreened))
	wantNoticed(t, "skip find_candidates")
}

func TestKernelsAreLoadedOnOpeningAndNeverLater(t *testing.T) {
	card := openEmulator(t)
	log := emulatorLog(t)
	mapTraining(cloud(24, 17, 16, true)).on(t, card)
	networkTraining(40).on(t, card)
	if late := log.after("load"); late != nil {
		t.Errorf("%q were loaded in training", late)
	}
	// The self-check does not launch this one.
	t.Setenv("TOPOLEARN_EMULATOR_FAULT", "unloadable screen_bytes_64x128")
	_, err := gpu.Open(gpu.Options{})
	wantError(t, err, "out of memory")
	log.wantNoLeak()
}
