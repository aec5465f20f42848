package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine"
	"github.com/topolearn/topolearn/internal/parallel"
)

func ExampleOpen() {
	device, err := engine.Open("cpu", engine.Options{CPU: cpu.Options{Threads: 2}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(device.Name(), device.Close())
	// Output: cpu <nil>
}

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
	for name, want := range map[string]string{"cuda:0,1": "several cards", "cuda:999": "cannot use cuda:999: "} {
		_, err := engine.Open(name, engine.Options{})
		if err == nil || errors.Is(err, engine.ErrDeviceName) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, want)
		}
	}
}

func TestAutoTakesTheFirstUsableCardOrElseTheCPU(t *testing.T) {
	devices := engine.Devices()
	if len(devices) < 2 || devices[0].Name != "cpu" || !devices[0].Usable {
		t.Fatalf("got %v, want the CPU and then cuda", devices)
	}
	want := "cpu"
	for _, card := range devices[1:] {
		if card.Usable == (card.Reason != "") {
			t.Errorf("%+v must be usable or have a reason", card)
		}
		if card.Usable && want == "cpu" {
			want = card.Name
		}
	}
	for _, name := range []string{"auto", ""} {
		device, err := engine.Open(name, engine.Options{CPU: cpu.Options{Threads: 7}})
		if err != nil {
			t.Fatal(err)
		}
		if device.Name() != want || parallel.Threads(device) != 7 {
			t.Errorf("%q opened %s with %d threads, want %s with 7", name, device.Name(), parallel.Threads(device), want)
		}
		if err := device.Close(); err != nil {
			t.Error(err)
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
