package engine_test

import (
	"context"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/parallel"
)

// mapOf describes a map of bytes whose rows are never read.
func mapOf(rows, columns, units, passes int) backend.MapSpec {
	return backend.MapSpec{Rows: rows, Columns: columns, ByteOffsets: make([]float32, columns), Units: units, Groups: 1, Passes: passes}
}

func TestAutoTakesACardOnlyForALongMap(t *testing.T) {
	online := mapOf(10_000_000, 784, 900, 21)
	online.HostSteps = true
	for name, c := range map[string]struct {
		spec    backend.MapSpec
		threads int
		want    string
	}{
		"k-means 100 of MNIST":          {mapOf(60_000, 784, 100, 31), 1, "cpu"},
		"predicting with it":            {mapOf(60_000, 784, 100, 0), 1, "cpu"},
		"ten restarts of it":            {mapOf(60_000, 784, 100, 301), 1, "cuda:0"},
		"a million images":              {mapOf(1_000_000, 784, 900, 21), 7, "cuda:0"},
		"predicting them":               {mapOf(1_000_000, 784, 900, 0), 7, "cpu"},
		"training them on many threads": {mapOf(1_000_000, 784, 900, 21), 64, "cpu"},
		"predicting a hundred million":  {mapOf(100_000_000, 784, 900, 0), 7, "cuda:0"},
		"online steps":                  {online, 1, "cpu"},
		"a search faster than the copy": {mapOf(1_000_000_000, 784, 2, 0), 1, "cpu"},
		"very many tiny epochs":         {mapOf(1000, 50, 100, 1_000_000), 1, "cpu"},
	} {
		t.Run(name, func(t *testing.T) {
			device := new(failingCard).auto(t, c.threads, false)
			_, err := device.OpenMap(t.Context(), c.spec)
			must(t, err)
			if device.Name() != c.want || parallel.Threads(device) != c.threads {
				t.Errorf("got %s with %d threads, want %s with %d", device.Name(), parallel.Threads(device), c.want, c.threads)
			}
		})
	}
}

func TestAutoTakesACardOnlyForALongNetwork(t *testing.T) {
	const rows = 10_000
	every := func(step int) (numbers []int) {
		for number := 0; number <= rows; number += step {
			numbers = append(numbers, number)
		}
		return numbers
	}
	for name, c := range map[string]struct {
		batchStarts []int
		passes      int
		want        string
	}{
		"a few epochs":  {every(1000), 20, "cpu"},
		"many epochs":   {every(1000), 5000, "cuda:0"},
		"small batches": {every(10), 5000, "cpu"},
		"predicting":    {nil, 0, "cpu"},
	} {
		device := new(failingCard).auto(t, 1, false)
		_, err := device.OpenSimplicial(t.Context(), backend.SimplicialSpec{
			Coordinates: backend.Coordinates{Starts: every(1), Vertices: make([]int32, rows), Values: make([]float64, rows)},
			Vertices:    1, Classes: 100, Labels: make([]int32, rows), BatchStarts: c.batchStarts, Passes: c.passes,
		})
		must(t, err)
		if device.Name() != c.want {
			t.Errorf("%s: got %s, want %s", name, device.Name(), c.want)
		}
	}
}

func TestAnOpenCardAlsoTakesWorkThatWouldNotRepayItsStart(t *testing.T) {
	card := &failingCard{}
	device := card.auto(t, 7, false)
	for _, c := range []struct {
		spec     backend.MapSpec
		wantOpen int
	}{
		{mapOf(1_000_000, 784, 900, 21), 1},
		{mapOf(1_000_000, 784, 900, 0), 2},
		{mapOf(1000, 784, 900, 0), 2},
	} {
		_, err := device.OpenMap(t.Context(), c.spec)
		must(t, err)
		if card.open != c.wantOpen || card.starts != 1 {
			t.Errorf("%d rows in %d passes: the card has %d sessions after %d starts, want %d after 1",
				c.spec.Rows, c.spec.Passes, card.open, card.starts, c.wantOpen)
		}
	}
}

// listening is a CPU that keeps what its longest session was said to be.
type listening struct {
	*cpu.Backend
	passes    int
	hostSteps bool
}

func (l *listening) OpenMap(ctx context.Context, spec backend.MapSpec) (backend.MapSession, error) {
	if spec.Passes > l.passes {
		l.passes = spec.Passes
		l.hostSteps = spec.HostSteps
	}
	return l.Backend.OpenMap(ctx, spec)
}

func (l *listening) OpenSimplicial(ctx context.Context, spec backend.SimplicialSpec) (backend.SimplicialSession, error) {
	l.passes = max(l.passes, spec.Passes)
	return l.Backend.OpenSimplicial(ctx, spec)
}

func TestModelsSayHowLongTheirSessionsWillBe(t *testing.T) {
	data := overlappingClasses(t, 60, 3)
	for name, c := range map[string]struct {
		config    stm.Config
		passes    int
		hostSteps bool
	}{
		// A map's last pass labels its units.
		"SOM":                   {stm.Config{Kind: stm.SOM}, 20 + 1, false},
		"k-means, under a cap":  {stm.Config{Kind: stm.KMeans}, 30 + 1, false},
		"k-means with restarts": {stm.Config{Kind: stm.KMeans, Epochs: 4, Restarts: 3}, 3*4 + 1, false},
		"online SOM":            {stm.Config{Kind: stm.SOM, Mode: stm.Online}, 20 + 1, true},
		"LVQ":                   {stm.Config{Kind: stm.LVQ}, 20 + 1, true},
		"refining":              {stm.Config{Kind: stm.STM, Epochs: 2, Refine: 9}, 9, true},
	} {
		device := &listening{Backend: cpu.Default()}
		mapJob(data, c.config)(t, device)
		if device.passes != c.passes || device.hostSteps != c.hostSteps {
			t.Errorf("%s: got %d passes and host steps %t, want %d and %t", name, device.passes, device.hostSteps, c.passes, c.hostSteps)
		}
	}
	device := &listening{Backend: cpu.Default()}
	_, err := smnn.Fit(t.Context(), data, smnn.Config{Epochs: 7, Backend: device})
	must(t, err)
	if device.passes != 7 {
		t.Errorf("SMNN: got %d passes, want 7", device.passes)
	}
}
