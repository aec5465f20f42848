//go:build gpu && cgo

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

// workload is a problem that any backend, and the peer, can train on.
type workload interface {
	name() string
	// epochs is the length of a whole run.
	epochs() int
	// searches lists the values of gpu.Options.Search worth trying, the default first.
	searches() []string
	open(ctx context.Context, device backend.Backend) (trainer, error)
	// agree compares two devices' parameters.
	agree(got, want float64) bool
	// describe returns the peer's settings, and its arrays by name.
	describe() (settings, arrays map[string]any)
}

type trainer interface {
	// train runs the first epochs of a run.
	train(ctx context.Context, epochs int) error
	parameters() ([]float64, error)
	Close() error
}

// generator makes a workload only when its turn comes, as each takes much memory.
type generator func(ctx context.Context) (workload, error)

func workloads(tiny bool) []generator {
	if tiny {
		return []generator{
			newMap(shape{rows: 130, columns: 48, asBytes: true}, 5, 3),
			newMap(shape{rows: 200, columns: 20}, 4, 3),
			newNetwork(640, 50, 3),
		}
	}
	const defaultEpochs = 20
	return []generator{
		newMap(shape{rows: 500_000, columns: 784, asBytes: true}, 10, defaultEpochs),
		newMap(shape{rows: 500_000, columns: 784, asBytes: true}, 30, defaultEpochs),
		newMap(shape{rows: 2_000_000, columns: 50}, 32, defaultEpochs),
		newMap(shape{rows: 50_000, columns: 784, asBytes: true}, 100, defaultEpochs),
		newNetwork(2_000_000, 100_000, defaultEpochs),
	}
}

// sweep lists the default search, and then every other.
func sweep() []string { return append([]string{""}, gpu.Searches()...) }

func timeEpochs(ctx context.Context, out io.Writer, generators []generator) error {
	caption := fmt.Sprintf("Milliseconds an epoch: the CPU's first, on %d threads, and the card's mean over a whole run.", cpu.Default().Threads())
	t := newTable(out, caption, append([]string{"Workload", "CPU", "Card"}, gpu.Searches()...)...)
	for _, generate := range generators {
		w, err := generate(ctx)
		if err != nil {
			return errors.Join(t.err, err)
		}
		cells, err := timeSearches(ctx, w)
		t.add(w.name(), cells, err)
	}
	return t.err
}

// timeSearches holds each search to the CPU's first epoch, and to the default
// search's last. It returns the times that came before any failure.
func timeSearches(ctx context.Context, w workload) (cells []string, err error) {
	onCPU, err := runEpochs(ctx, w, cpu.Default(), 1)
	if err != nil {
		return nil, err
	}
	cells = []string{milliseconds(onCPU.seconds)}
	var byDefault []float64
	for _, search := range w.searches() {
		first, whole, err := runOnCard(ctx, w, search)
		if search == "" {
			byDefault = whole.parameters
		}
		switch {
		case err != nil:
			return cells, fmt.Errorf("search %q: %w", search, err)
		case !slices.EqualFunc(first.parameters, onCPU.parameters, w.agree):
			return cells, fmt.Errorf("search %q: the card's first epoch differs from the CPU's", search)
		case !slices.EqualFunc(whole.parameters, byDefault, w.agree):
			return cells, fmt.Errorf("search %q: the model differs from the default search's", search)
		}
		cells = append(cells, milliseconds(whole.seconds))
	}
	return cells, nil
}

// runOnCard trains for one epoch, which also warms the card up, and then afresh for a whole run.
func runOnCard(ctx context.Context, w workload, search string) (first, whole run, err error) {
	var faultyScreen error
	card, err := gpu.Open(gpu.Options{Search: search, Notice: func(text string) {
		if strings.Contains(text, "self-check") {
			faultyScreen = errors.New(text)
		} else {
			log.Print(text)
		}
	}})
	if err != nil {
		return first, whole, err
	}
	if first, err = runEpochs(ctx, w, card, 1); err == nil {
		whole, err = runEpochs(ctx, w, card, w.epochs())
	}
	return first, whole, errors.Join(err, faultyScreen, card.Close())
}

type run struct {
	// seconds is the mean of an epoch.
	seconds    float64
	parameters []float64
}

// runEpochs times some epochs in a new session, whose opening is left out.
func runEpochs(ctx context.Context, w workload, device backend.Backend, epochs int) (r run, err error) {
	t, err := w.open(ctx, device)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, t.Close()) }()
	began := time.Now()
	if err := t.train(ctx, epochs); err != nil {
		return r, err
	}
	r.seconds = time.Since(began).Seconds() / float64(epochs)
	r.parameters, err = t.parameters()
	return r, err
}
