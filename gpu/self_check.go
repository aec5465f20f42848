//go:build gpu && cgo

package gpu

import (
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
)

// networkTolerance is how far a network's numbers may lie from the CPU's, as a
// share of their size or of 1. A map's must be equal.
const networkTolerance = 1e-9

// trial is a small job that a card must finish as the CPU does. Between them
// the trials launch every kernel that the card will use, in each of its modes.
type trial struct {
	name string
	// run reports every result to check, and stops if that returns an error.
	run       func(device backend.Backend, check checker) error
	tolerance float64
	// These say how the card is to go about it. If shared, it acts as two cards.
	screened, streamed, shared bool
	// needsHalves says that the card leaves such work to the CPU unless it screens in float16.
	needsHalves bool
}

// checker receives one of a trial's results.
type checker func(what string, values []float64) error

func trials() []trial {
	// The higher grid has more than a tile of units, which the plain search splits.
	const fewHigh, manyHigh = 5, plainTile/trialWidth + 2
	return []trial{
		{name: "a map of floats", run: newTrialMap(halvesForm, 19, manyHigh).run},
		{name: "a shared, streamed map of bytes", run: newTrialMap(bytesForm, 19, fewHigh).run, streamed: true, shared: true},
		{name: "a screened, streamed map of floats", run: newTrialMap(halvesForm, 19, fewHigh).run, screened: true, streamed: true},
		{name: "a screened map of bytes", run: newTrialMap(bytesForm, 19, fewHigh).run, screened: true},
		// Rows of whole pieces reach the tensor cores without a packed copy.
		{name: "a screened map of aligned bytes", run: newTrialMap(bytesForm, pieceBytes, manyHigh).run, screened: true},
		{name: "a network", run: newTrialNetwork().run, tolerance: networkTolerance},
		{name: "a streamed network", run: newTrialNetwork().run, tolerance: networkTolerance, streamed: true},
		{name: "a network with weighted rows", run: newTrialNetwork().weighted().run, tolerance: networkTolerance},
		{name: "a streamed network with weighted targets", run: newTrialNetwork().weighted().regressing().run, tolerance: networkTolerance, streamed: true},
		{name: "a search for neighbours", run: runTrialSearch, screened: true, needsHalves: true},
		{name: "dense products", run: runTrialProducts},
	}
}

// checkKernels returns an error unless the card passes every trial.
func (c *card) checkKernels() error {
	for _, t := range trials() {
		if t.screened && len(c.tiles) == 0 || t.needsHalves && !c.screensHalves() {
			continue
		}
		if err := t.compare(c.setUpFor(t)); err != nil {
			return fmt.Errorf("cuda:%d failed its self-check on %s: %w", c.number, t.name, err)
		}
	}
	return nil
}

// setUpFor returns a backend on the same device that works as a trial asks.
func (c *card) setUpFor(t trial) *Backend {
	tried := &card{number: c.number, device: c.device, launchRows: launchRows, notice: func(string) {}}
	if t.screened {
		tried.tiles = c.tiles
	}
	if t.streamed {
		tried.alwaysStreams = true
		tried.launchRows = trialRows/2 + 1
	}
	if t.shared {
		return &Backend{cards: []*card{tried, tried}}
	}
	return &Backend{cards: []*card{tried}}
}

// compare stops the card at its first wrong result, which could send the next
// kernel out of bounds.
func (t trial) compare(card *Backend) error {
	var wanted [][]float64
	err := t.run(cpu.Default(), func(_ string, values []float64) error {
		wanted = append(wanted, slices.Clone(values))
		return nil
	})
	if err != nil {
		return err
	}
	return t.run(card, func(what string, got []float64) error {
		want := wanted[0]
		wanted = wanted[1:]
		if !slices.EqualFunc(got, want, t.agree) {
			return fmt.Errorf("its %s differ from the CPU's", what)
		}
		return nil
	})
}

func (t trial) agree(got, want float64) bool {
	return math.Abs(got-want) <= t.tolerance*max(1, math.Abs(want))
}

// widen converts a trial's results, which are all small enough to stay exact.
func widen[T int | int32 | int64 | float32](values []T) []float64 {
	wide := make([]float64, len(values))
	for i, value := range values {
		wide[i] = float64(value)
	}
	return wide
}
