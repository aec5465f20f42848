package backend_test

import (
	"reflect"
	"runtime"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/simd"
)

func TestABackendThatStatesNoCapabilitiesGetsTheDefaults(t *testing.T) {
	want := backend.Capabilities{Threads: runtime.GOMAXPROCS(0), Kernels: "auto", Losses: []backend.Loss{backend.CrossEntropy}}
	for _, device := range []backend.Backend{nil, struct{ backend.Backend }{cpu.Default()}} {
		if got := backend.CapabilitiesOf(device); !reflect.DeepEqual(got, want) || simd.For(device) != simd.Best() {
			t.Errorf("got %+v and %s kernels, want %+v and the fastest", got, simd.For(device).Name, want)
		}
	}
}

func TestTheHostTakesABackendsThreadsAndKernels(t *testing.T) {
	device, err := cpu.New(cpu.Options{Threads: 37, Kernels: "portable"})
	if err != nil {
		t.Fatal(err)
	}
	if got := backend.CapabilitiesOf(device); got.Threads != 37 || simd.For(device).Name != "portable" {
		t.Errorf("got %+v and %s kernels", got, simd.For(device).Name)
	}
}
