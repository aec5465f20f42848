package backendtest

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
)

// Run checks a backend. Its sizes are small and ragged, so that an emulated
// device finishes in seconds and every tile has an edge.
func Run(t *testing.T, device backend.Backend) {
	cases := mapCases()
	if backend.CapabilitiesOf(device).MeasuresMaps {
		cases = append(cases, measuredCases()...)
	}
	for _, c := range cases {
		t.Run("map/"+c.name, func(t *testing.T) {
			t.Run("assign", func(t *testing.T) { checkAssign(t, device, c) })
			t.Run("epochs", func(t *testing.T) { checkEpochs(t, device, c) })
			if _, ok := openMap(t, device, c).(backend.EpochRunner); ok {
				t.Run("whole epochs", func(t *testing.T) { checkWholeEpochs(t, device, c) })
			}
			t.Run("little memory", func(t *testing.T) { checkLittleMemory(t, device, c) })
		})
	}
	t.Run("map/failing source", func(t *testing.T) { checkFailingSource(t, device) })
	t.Run("map/cancelled", func(t *testing.T) { checkCancelled(t, device) })
	t.Run("simplicial/unknown loss", func(t *testing.T) { checkUnknownLoss(t, device) })
	for _, c := range simplicialCases() {
		t.Run("simplicial/"+c.name, func(t *testing.T) { checkSimplicial(t, device, c) })
	}
	t.Run("neighbours", func(t *testing.T) { checkNeighbourFinder(t, device) })
	t.Run("products", func(t *testing.T) { checkMultiplier(t, device) })
}

var errUnreadable = errors.New("unreadable rows")

type failingSource struct{}

func (failingSource) Chunk(int) (backend.Chunk, error) { return backend.Chunk{}, errUnreadable }

func checkFailingSource(t *testing.T, device backend.Backend) {
	c := mapCases()[0]
	spec := c.spec()
	spec.Source = failingSource{}
	// A device may read the rows when it opens, or on each pass.
	session, err := device.OpenMap(t.Context(), spec)
	if err == nil {
		must(t, session.SetPrototypes(c.prototypes))
		_, err = session.Accumulate(t.Context(), backend.AllUnits)
		must(t, session.Close())
	}
	if !errors.Is(err, errUnreadable) {
		t.Errorf("got %v, want the source's error", err)
	}
}

func checkCancelled(t *testing.T, device backend.Backend) {
	session := openMap(t, device, mapCases()[0])
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := session.Accumulate(ctx, backend.AllUnits); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	agree(t, what, got, want, func(a, b T) bool { return a == b })
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	agree(t, what, got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) })
}

func agree[T any](t *testing.T, what string, got, want []T, equal func(a, b T) bool) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !equal(got[i], want[i]) {
			t.Fatalf("%s[%d] = %v, want %v", what, i, got[i], want[i])
		}
	}
}
