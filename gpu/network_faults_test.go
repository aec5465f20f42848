//go:build gpu && cgo

package gpu_test

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// networkFaults holds, for each case of the conformance suite, faults that it and the self-check must both see.
var networkFaults = map[string][]string{
	"neighbours/ragged": {
		"-3 pack_points", "-2 pack_queries", "barrier choose_neighbours", "-5 choose_neighbours",
		"skip screen_neighbours", "fragment screen_neighbours", "barrier screen_neighbours", "wait screen_neighbours",
	},
	"products/symmetric_and_weighted": {"02 add_outer_products", "-3 add_outer_products", "barrier add_outer_products"},
	"simplicial/weighted_rows":        {"07 row_gradients"},
	"simplicial/weighted_targets":     {"06 target_gradients", "-3 target_gradients"},
}

func TestTheSelfCheckSeesFaultsInANetworksKernels(t *testing.T) {
	needEmulator(t)
	for _, faults := range networkFaults {
		for _, fault := range faults {
			t.Run(fault, func(t *testing.T) { wantNoticed(t, fault) })
		}
	}
}

// These faults begin after the self-check. Each runs in its own process, since the suite is to fail.
func TestTheConformanceSuiteSeesFaultsInANetworksKernels(t *testing.T) {
	needEmulator(t)
	t.Setenv("TOPOLEARN_EMULATOR_SOUND_LAUNCHES", strconv.Itoa(countInOpening(t, "launch")))
	for name, faults := range networkFaults {
		for _, fault := range faults {
			t.Run(fault, func(t *testing.T) {
				suite := exec.Command(os.Args[0], "-test.run=^TestConformance$/^default$/"+name)
				suite.Env = append(os.Environ(), "TOPOLEARN_EMULATOR_FAULT="+fault)
				if out, _ := suite.CombinedOutput(); !strings.Contains(string(out), "--- FAIL: TestConformance/default/"+name) {
					t.Errorf("want a failure of %s:\n%s", name, out)
				}
			})
		}
	}
}
