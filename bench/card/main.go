//go:build gpu && cgo

// Command card times an epoch on card 0 with each search, beside the CPU backend
// and PyTorch, and prints a Markdown table. Answers are checked before they are
// timed. `make gpu-check` packs it with the script run, which calls it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/gpu"
)

// timedEpochs run from the start, so the first has to move most rows' sums.
const timedEpochs = 5

// workload is a problem that any backend, and the peer, can train on.
type workload interface {
	name() string
	// searches lists the values of gpu.Options.Search worth trying, the default first.
	searches() []string
	open(ctx context.Context, device backend.Backend) (trainer, error)
	// describe returns the peer's settings, and its arrays by name.
	describe() (settings, arrays map[string]any)
}

type trainer interface {
	// train runs some epochs from the start.
	train(ctx context.Context, epochs int) error
	parameters() ([]float64, error)
	// agree compares two devices' parameters.
	agree(got, want float64) bool
	Close() error
}

func main() {
	log.SetFlags(0)
	tiny := flag.Bool("tiny", false, "take a few rows")
	describe := flag.Bool("describe", false, "print the card's name, and stop")
	python := flag.String("python", "", "a Python with PyTorch, to run with_pytorch.py")
	flag.Parse()
	cards, err := gpu.Cards()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cards[0])
	if *describe {
		return
	}
	b := benchmark{python: *python, emulated: strings.HasPrefix(cards[0], "Emulated")}
	if b.emulated {
		fmt.Println("These times are the emulator's, and say nothing about a card.")
	}
	fmt.Printf("Milliseconds an epoch: the mean of the first %d; the CPU's first, on %d threads.\n\n", timedEpochs, cpu.Default().Threads())
	columns := slices.Concat([]string{"Workload", "Card", "CPU", "PyTorch tf32", "PyTorch bf16", "PyTorch / card", "Card / floor"}, sweep()[1:])
	printRow(columns)
	printRow(slices.Repeat([]string{"---"}, len(columns)))
	for _, generate := range workloads(*tiny) {
		w := generate()
		row, err := b.measure(context.Background(), w)
		if err != nil {
			log.Fatalf("%s: %v", w.name(), err)
		}
		printRow(append(row, slices.Repeat([]string{"-"}, len(columns)-len(row))...))
	}
}

// sweep lists the default search, and then every other.
func sweep() []string { return append([]string{""}, gpu.Searches()...) }

func printRow(cells []string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

func workloads(tiny bool) []func() workload {
	if tiny {
		return []func() workload{
			func() workload { return newMap(130, 48, 5, true) },
			func() workload { return newMap(200, 20, 4, false) },
			func() workload { return newNetwork(640, 50) },
		}
	}
	return []func() workload{
		func() workload { return newMap(1_000_000, 784, 10, true) },
		func() workload { return newMap(1_000_000, 784, 30, true) },
		func() workload { return newMap(10_000_000, 64, 32, false) },
		func() workload { return newNetwork(10_000_000, 100_000) },
		// Last, because the CPU's epoch is by far the longest.
		func() workload { return newMap(1_000_000, 784, 100, true) },
	}
}

type benchmark struct {
	python   string
	emulated bool
}

// measure returns a workload's row of the table.
func (b benchmark) measure(ctx context.Context, w workload) ([]string, error) {
	onCPU, err := runEpochs(ctx, w, cpu.Default(), nil, 1)
	if err != nil {
		return nil, err
	}
	var onCard []run
	for _, search := range w.searches() {
		card, err := gpu.Open(gpu.Options{Search: search, Notice: func(text string) { log.Print(text) }})
		if err != nil {
			return nil, err
		}
		r, err := runEpochs(ctx, w, card, onCPU.parameters, timedEpochs)
		if err := errors.Join(err, card.Close()); err != nil {
			return nil, fmt.Errorf("search %q: %w", search, err)
		}
		onCard = append(onCard, r)
	}
	ours := onCard[0]
	row := []string{w.name(), milliseconds(ours.seconds), milliseconds(onCPU.seconds), "-", "-", "-", "-"}
	if b.python != "" {
		peer, err := b.runPeer(ctx, w, ours.parameters)
		if err != nil {
			return nil, fmt.Errorf("PyTorch: %w", err)
		}
		copy(row[3:], peer.cells(ours.seconds))
	}
	for _, r := range onCard[1:] {
		row = append(row, milliseconds(r.seconds))
	}
	return row, nil
}

func milliseconds(seconds float64) string { return fmt.Sprintf("%.2f", 1000*seconds) }

type run struct {
	seconds    float64
	parameters []float64
}

// runEpochs times some epochs. Given the CPU's parameters after one epoch, it
// first checks the device against them, which also warms it up.
func runEpochs(ctx context.Context, w workload, device backend.Backend, afterOne []float64, epochs int) (r run, err error) {
	t, err := w.open(ctx, device)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, t.Close()) }()
	if afterOne != nil {
		if err := checkFirstEpoch(ctx, t, afterOne); err != nil {
			return r, err
		}
	}
	began := time.Now()
	if err := t.train(ctx, epochs); err != nil {
		return r, err
	}
	r.seconds = time.Since(began).Seconds() / float64(epochs)
	r.parameters, err = t.parameters()
	return r, err
}

// checkFirstEpoch trains twice, so that the timed run cannot find the rows already
// with their first winners.
func checkFirstEpoch(ctx context.Context, t trainer, want []float64) error {
	if err := t.train(ctx, 1); err != nil {
		return err
	}
	got, err := t.parameters()
	if err != nil {
		return err
	}
	if !slices.EqualFunc(got, want, t.agree) {
		return errors.New("the card's first epoch differs from the CPU's")
	}
	return t.train(ctx, timedEpochs)
}
