package cpu_test

import (
	"fmt"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend/backendtest"
	"github.com/topolearn/topolearn/internal/simd"
)

func TestConformance(t *testing.T) {
	for _, kernels := range simd.Available() {
		for _, threads := range []int{1, 3} {
			t.Run(fmt.Sprintf("%s/%d threads", kernels.Name, threads), func(t *testing.T) {
				device, err := cpu.New(cpu.Options{Threads: threads, Kernels: kernels.Name})
				if err != nil {
					t.Fatal(err)
				}
				backendtest.Run(t, device)
			})
		}
	}
}

func TestImpossibleOptionsAreRefused(t *testing.T) {
	for _, options := range []cpu.Options{{Threads: -1}, {Threads: 1 << 20}, {Kernels: "mmx"}} {
		if _, err := cpu.New(options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}
