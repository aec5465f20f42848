package engine_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine"
)

func TestMalformedNamesAreMarked(t *testing.T) {
	for _, name := range []string{
		"gpu", "CPU", "cpu:0", "cuda0", "cuda:", "cuda:x", "cuda:-1", "cuda:+1", "cuda:0,", "cuda:0\n", "cuda:99999999999999999999",
	} {
		if _, err := engine.Open(name, engine.Options{}); !errors.Is(err, engine.ErrDeviceName) {
			t.Errorf("%q: got %v, want ErrDeviceName", name, err)
		}
	}
}

func TestWellFormedNamesAreRefusedWithTheirReason(t *testing.T) {
	for name, want := range map[string]string{"cuda:998,999": "cannot use cuda:998,999: ", "cuda:999": "cannot use cuda:999: "} {
		_, err := engine.Open(name, engine.Options{})
		if err == nil || errors.Is(err, engine.ErrDeviceName) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, want)
		}
	}
}

func TestDevicesAreUsableOrHaveAReason(t *testing.T) {
	devices := engine.Devices()
	if len(devices) < 2 || devices[0].Name != "cpu" || !devices[0].Usable {
		t.Fatalf("got %v, want the CPU and then cuda", devices)
	}
	for _, card := range devices[1:] {
		if card.Usable == (card.Reason != "") {
			t.Errorf("%+v must be usable or have a reason", card)
		}
	}
}

func TestBadCPUOptionsAreRefusedOnAnyDevice(t *testing.T) {
	for _, name := range []string{"auto", "cpu", "cuda"} {
		_, err := engine.Open(name, engine.Options{CPU: cpu.Options{Threads: -1}})
		if err == nil || !strings.Contains(err.Error(), "threads") {
			t.Errorf("%s: got %v, want an error about threads", name, err)
		}
	}
}
