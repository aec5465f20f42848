package engine_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/parallel"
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

func TestAutoTakesACardOnlyForLargeWork(t *testing.T) {
	large := "cpu"
	if card := engine.Devices()[1]; card.Usable {
		large = card.Name
	}
	const rows = 10_000
	openMap := func(units int) func(backend.Backend) (io.Closer, error) {
		return func(device backend.Backend) (io.Closer, error) {
			source := backend.Resident{All: backend.Chunk{Rows: rows, Floats: make([]float32, rows)}}
			return device.OpenMap(t.Context(), backend.MapSpec{Source: source, Rows: rows, Columns: 1, Units: units, Groups: 1})
		}
	}
	openNetwork := func(classes int, batchStarts []int) func(backend.Backend) (io.Closer, error) {
		return func(device backend.Backend) (io.Closer, error) {
			return device.OpenSimplicial(t.Context(), backend.SimplicialSpec{
				Coordinates: backend.Coordinates{Starts: countTo(rows), Vertices: make([]int32, rows), Values: make([]float64, rows)},
				Vertices:    1, Classes: classes, Labels: make([]int32, rows), BatchStarts: batchStarts,
			})
		}
	}
	hundreds := countTo(100)
	for i := range hundreds {
		hundreds[i] *= rows / 100
	}
	for name, c := range map[string]struct {
		open func(backend.Backend) (io.Closer, error)
		want string
	}{
		"small map":          {openMap(100), "cpu"},
		"large map":          {openMap(100_000), large},
		"small network":      {openNetwork(10, hundreds), "cpu"},
		"large network":      {openNetwork(10_000, hundreds), large},
		"network row by row": {openNetwork(10_000, countTo(rows)), "cpu"},
	} {
		t.Run(name, func(t *testing.T) {
			device, err := engine.Open("auto", engine.Options{CPU: cpu.Options{Threads: 7}})
			if err != nil {
				t.Fatal(err)
			}
			session, err := c.open(device)
			if err != nil {
				t.Fatal(err)
			}
			if device.Name() != c.want || parallel.Threads(device) != 7 {
				t.Errorf("got %s with %d threads, want %s with 7", device.Name(), parallel.Threads(device), c.want)
			}
			if err := errors.Join(session.Close(), device.Close()); err != nil {
				t.Error(err)
			}
		})
	}
}

// countTo returns 0 to last.
func countTo(last int) []int {
	numbers := make([]int, last+1)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func TestBadCPUOptionsAreRefusedOnAnyDevice(t *testing.T) {
	for _, name := range []string{"auto", "cpu", "cuda"} {
		_, err := engine.Open(name, engine.Options{CPU: cpu.Options{Threads: -1}})
		if err == nil || !strings.Contains(err.Error(), "threads") {
			t.Errorf("%s: got %v, want an error about threads", name, err)
		}
	}
}
