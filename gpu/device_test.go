//go:build gpu && cgo

package gpu_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

func TestClosedDevicesAndSessionsGiveErrors(t *testing.T) {
	card := openCard(t)
	session := openMap(t, card, lineSpec(1, 9), 0, 10)
	must(t, session.Close())
	wantError(t, session.SetPrototypes([]float32{0, 10}), "closed")
	must(t, card.Close())
	_, err := card.OpenMap(t.Context(), lineSpec(1, 9))
	wantError(t, err, "closed")
}

func TestClosingOneBackendLeavesAnotherOnTheCardWorking(t *testing.T) {
	first, second := openCard(t), openCard(t)
	session := openMap(t, second, lineSpec(1, 9), 0, 10)
	must(t, first.Close())
	must(t, wantWinners(t, session, nil, 0, 1))
}

// needCard skips the test if there is no card, unless one is required.
func needCard(t *testing.T) []string {
	t.Helper()
	cards, err := gpu.Cards()
	if err != nil && os.Getenv("TOPOLEARN_REQUIRE_GPU") != "1" {
		t.Skip(err)
	}
	must(t, err)
	return cards
}

func isEmulated(t *testing.T) bool { return strings.HasPrefix(needCard(t)[0], "Emulated card") }

// needEmulator is for tests that need the emulator's settings or its log.
func needEmulator(t *testing.T) {
	t.Helper()
	if !isEmulated(t) {
		t.Skip("needs the emulator: run make test-gpu")
	}
}

// openWith fails the test if a self-check does, unless the options take notices.
func openWith(t *testing.T, options gpu.Options) *gpu.Backend {
	t.Helper()
	needCard(t)
	if options.Notice == nil {
		options.Notice = func(text string) {
			if strings.Contains(text, "self-check") {
				t.Error(text)
			}
		}
	}
	card, err := gpu.Open(options)
	must(t, err)
	t.Cleanup(func() { must(t, card.Close()) })
	return card
}

func openCard(t *testing.T) *gpu.Backend {
	t.Helper()
	return openWith(t, gpu.Options{})
}

func openEmulator(t *testing.T) *gpu.Backend {
	t.Helper()
	needEmulator(t)
	return openCard(t)
}

// test is a *testing.T, or a *rapid.T, which cleans up after each draw.
type test interface {
	Helper()
	Context() context.Context
	Cleanup(func())
	Fatal(...any)
}

// lineSpec describes a map of two units for rows of one column.
func lineSpec(rows ...float32) backend.MapSpec {
	return backend.MapSpec{
		Source: backend.Resident{All: backend.Chunk{Rows: len(rows), Floats: rows}},
		Rows:   len(rows), Columns: 1, Units: 2, Groups: 1,
		FixedPoint: backend.FixedPoint{Scales: []float64{1}, Limbs: 1, Bits: 30},
	}
}

func openMap(t test, device backend.Backend, spec backend.MapSpec, prototypes ...float32) backend.MapSession {
	t.Helper()
	session, err := device.OpenMap(t.Context(), spec)
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	must(t, session.SetPrototypes(prototypes))
	return session
}

func must(t test, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

// alternatingNetwork has one batch, whose row i lies on vertex i mod 2 and has
// that class.
func alternatingNetwork(rows int) backend.SimplicialSpec {
	spec := backend.SimplicialSpec{Vertices: 2, Classes: 2, BatchStarts: []int{0, rows}}
	xi := backend.Coordinates{Starts: []int{0}}
	for i := range rows {
		xi.Starts, xi.Vertices, xi.Values = append(xi.Starts, i+1), append(xi.Vertices, int32(i%2)), append(xi.Values, 1)
	}
	spec.Coordinates, spec.Labels = xi, slices.Clone(xi.Vertices)
	return spec
}

func openNetwork(t test, device backend.Backend, spec backend.SimplicialSpec, weights ...float64) backend.SimplicialSession {
	t.Helper()
	session, err := device.OpenSimplicial(t.Context(), spec)
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	must(t, session.SetWeights(weights))
	return session
}
