//go:build gpu && cgo

package gpu_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/backend/backendtest"
	"github.com/topolearn/topolearn/gpu"
)

func TestConformance(t *testing.T) { backendtest.Run(t, openCard(t)) }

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

// openCard skips the test if there is no card, unless one is required.
func openCard(t *testing.T) *gpu.Backend {
	t.Helper()
	card, err := gpu.Open(0)
	if err != nil && os.Getenv("TOPOLEARN_REQUIRE_GPU") != "1" {
		t.Skip(err)
	}
	must(t, err)
	t.Cleanup(func() { must(t, card.Close()) })
	return card
}

func isEmulated() bool {
	cards, _ := gpu.Cards()
	return len(cards) > 0 && strings.HasPrefix(cards[0], "Emulated card")
}

// openEmulator is for tests that need the emulator's settings or its log.
func openEmulator(t *testing.T) *gpu.Backend {
	t.Helper()
	card := openCard(t)
	if !isEmulated() {
		t.Skip("needs the emulator: run make test-gpu")
	}
	return card
}

// emulatorLog starts a log, and returns a function that counts the lines in it
// with a prefix, such as "free" or "launch sum_rows".
func emulatorLog(t *testing.T) func(prefix string) int {
	path := filepath.Join(t.TempDir(), "emulator.log")
	must(t, os.WriteFile(path, []byte("\n"), 0o600))
	t.Setenv("TOPOLEARN_EMULATOR_LOG", path)
	return func(prefix string) int {
		log, err := os.ReadFile(path)
		must(t, err)
		return strings.Count(string(log), "\n"+prefix)
	}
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
