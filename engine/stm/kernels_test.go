package stm_test

import (
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/simd"
)

// All kernels give the same bytes, so the test empties the fastest set: a call to it then panics.
func TestTrainingUsesOnlyTheBackendsKernels(t *testing.T) {
	fastest := simd.Best()
	if fastest.Name == "portable" {
		t.Skip("this processor has only the portable kernels")
	}
	all := varieties()
	// A pipeline projects with the default kernels.
	delete(all, "components")
	whole := *fastest
	*fastest = simd.Kernels{Name: whole.Name}
	defer func() { *fastest = whole }()

	for _, v := range all {
		v.config.Epochs = 1
		v.config.Backend = must(cpu.New(cpu.Options{Kernels: "portable"}))
		if _, _, err := stm.FitAndScore(t.Context(), v.data.Large(), v.config, nil); err != nil {
			t.Fatal(err)
		}
	}

	defer func() {
		if recover() == nil {
			t.Error("online training on the fastest kernels did not notice that they are gone")
		}
	}()
	fit(t, all["online"].data, stm.Config{Mode: stm.Online, Backend: must(cpu.New(cpu.Options{Threads: 1}))})
}
