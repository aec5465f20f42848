//go:build gpu && cgo

package gpu_test

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/gpu"
)

func TestFaultyScreensAreReplacedWithAWarning(t *testing.T) {
	needEmulator(t)
	for _, c := range []struct{ fault, capability string }{
		{"fragment screen_bytes", "80"}, {"fragment screen_halves", "80"}, {"fragment screen_bytes", "75"},
		{"barrier screen_bytes", "80"}, {"barrier screen_halves", "75"},
		{"wait screen_bytes", "80"}, {"wait screen_halves", "80"},
		{"rounding screen_halves", "80"},
	} {
		t.Run(c.fault+" on "+c.capability, func(t *testing.T) {
			t.Setenv("TOPOLEARN_EMULATOR_FAULT", c.fault)
			t.Setenv("TOPOLEARN_EMULATOR_CAPABILITY", c.capability)
			var notices []string
			card := openWith(t, gpu.Options{Notice: func(text string) { notices = append(notices, text) }})
			_, kernel, _ := strings.Cut(c.fault, " ")
			if len(notices) != 1 || !strings.Contains(notices[0], kernel) {
				t.Errorf("got notices %q, want one about %s", notices, kernel)
			}
			log := emulatorLog(t)
			for _, asBytes := range []bool{false, true} {
				if train := mapTraining(cloud(70, 37, 21, asBytes)); train.on(t, card) != train.on(t, cpu.Default()) {
					t.Error("the model is not the CPU's")
				}
			}
			if log.count("launch "+kernel) > 0 || log.count("launch screen") == 0 {
				t.Error("the faulty screen, and it alone, should be out of use")
			}
		})
	}
}

// These faults begin after the self-check, so the suite must see them. Each runs
// in its own process, since the suite is to fail.
func TestPlantedFaultsFailTheConformanceSuite(t *testing.T) {
	needEmulator(t)
	log := emulatorLog(t)
	must(t, openWith(t, gpu.Options{Search: "plain"}).Close())
	t.Setenv("TOPOLEARN_EMULATOR_SOUND_LAUNCHES", strconv.Itoa(log.count("launch")))
	for fault, sign := range map[string]string{
		"barrier find_candidates": "epoch 0: cells",
		"skip join_candidates":    "winner -1",
		"-1 add_groups":           "epoch 0: prototypes",
		// One row too many, and one cell too many.
		"+3 move_rows":   "IllegalAddress",
		"+1 spread_axis": "IllegalAddress",
	} {
		t.Run(fault, func(t *testing.T) { wantSuiteToFail(t, "plain", fault, sign) })
	}
	t.Run("skip add_changes", func(t *testing.T) {
		t.Setenv("TOPOLEARN_EMULATOR_SOUND_LAUNCHES", strconv.Itoa(2*countInOpening(t, "launch")))
		wantSuiteToFail(t, "two_cards", "skip add_changes", "epoch 0: cells")
	})
}

func wantSuiteToFail(t *testing.T, device, fault, sign string) {
	suite := exec.Command(os.Args[0], "-test.run=^TestConformance$/^"+device+"$/^map$/^ragged$")
	suite.Env = append(os.Environ(), "TOPOLEARN_EMULATOR_FAULT="+fault)
	if out, err := suite.CombinedOutput(); err == nil || !strings.Contains(string(out), sign) {
		t.Errorf("got %v, want a failure with %q:\n%s", err, sign, out)
	}
}

func TestAMissingCardFailsTheSuiteWhenOneIsRequired(t *testing.T) {
	needEmulator(t)
	for required, sign := range map[string]string{"1": "--- FAIL", "": "--- SKIP"} {
		suite := exec.Command(os.Args[0], "-test.v", "-test.run=^TestConformance$")
		suite.Env = append(os.Environ(), "TOPOLEARN_EMULATOR_INIT_ERROR=100", "TOPOLEARN_REQUIRE_GPU="+required)
		if out, err := suite.CombinedOutput(); (err != nil) != (required == "1") || !strings.Contains(string(out), sign) {
			t.Errorf("TOPOLEARN_REQUIRE_GPU=%s: got %v, want %q:\n%s", required, err, sign, out)
		}
	}
}
