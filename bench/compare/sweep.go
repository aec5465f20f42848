//go:build linux

package main

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/topolearn/topolearn/engine/stm"
)

var (
	sweepKinds   = []rowKind{{"clumps", clumps}, {"noise", noise}}
	sweepRows    = []int{1000, 10_000, 100_000, 2_000_000}
	sweepColumns = []int{2, 16, 128, 1000}
	sweepUnits   = []int{2, 16, 256, 4096}
)

const sweepScoredRows = 2000

// rowKind is a way to generate rows.
type rowKind struct {
	name     string
	generate func(count, columns int) []float32
}

// cell is one shape of the sweep.
type cell struct {
	kind                 rowKind
	rows, columns, units int
}

// sweptRows is generated rows, and the name that tells them from others.
type sweptRows struct {
	name string
	rows
}

// sweepCells returns the cells, with those that share their rows together.
func sweepCells() (cells []cell) {
	for _, kind := range sweepKinds {
		for _, rows := range sweepRows {
			for _, columns := range sweepColumns {
				for _, units := range sweepUnits {
					cells = append(cells, cell{kind, rows, columns, units})
				}
			}
		}
	}
	return slices.DeleteFunc(cells, func(c cell) bool { return c.units >= c.rows || c.tooLong() })
}

// tooLong keeps the sweep to a few minutes. The fewer rows still get every shape.
func (c cell) tooLong() bool {
	// A peer spends about as long on choosing a winner as on this many columns.
	const choosing = 20
	rows := float64(c.rows)
	values := rows * float64(c.columns)
	work := rows * float64(c.units) * float64(c.columns+choosing)
	return c.rows > 10_000 && (values > 1e8 || work > 1.2e10)
}

func (c cell) rowsName() string {
	return fmt.Sprintf("sweep-%s-r%d-c%d", c.kind.name, c.rows, c.columns)
}

func (c cell) workload() workload {
	name := fmt.Sprintf("%s-k%d", c.rowsName(), c.units)
	return single(name, name, kMeansSetting, c.sides, targets{fit: 1})
}

// peers leaves out those that would take the longest and lose.
func (c cell) peers() []string {
	if c.rows > 10_000 && c.columns <= 16 && c.units >= 256 {
		return []string{"scikit-learn", "faiss"}
	}
	if c.kind.name == "clumps" && c.columns >= 128 {
		return slices.Concat(kMeansPeers, []string{"scikit-learn with Elkan"})
	}
	return kMeansPeers
}

// sides start from evenly spaced rows. A peer may stop before we do: small cells
// settle in a few epochs, and rounding decides in which.
func (c cell) sides(b *bench) ([]side, error) {
	if b.swept.name != c.rowsName() {
		r, err := b.floatRows(c.kind.generate(c.rows, c.columns), c.columns)
		if err != nil {
			return nil, err
		}
		if r.scored, err = evenlySpaced(r.train, sweepScoredRows); err != nil {
			return nil, err
		}
		b.swept = sweptRows{c.rowsName(), r}
	}
	start, err := evenlySpaced(b.swept.train, c.units)
	if err != nil {
		return nil, err
	}
	k := kMeansRace{mapTask: b.newMapTask(b.swept.rows, c.units), agreement: sameStartAgreement}
	sides := k.sides(c.peers(), k.fitHere, func(peer string) (report, error) { return b.askResident(peer, k.peerJob()) })
	return sides, k.shareStart(start)
}

// fitHere calls our Go API in this process, which is as warm as the resident peers are.
func (m *mapTask) fitHere() (report, *stm.Model, error) {
	config := stm.Config{Kind: stm.KMeans, Prototypes: m.start, Epochs: epochs, Tolerance: stm.NoTolerance}
	config.Preparation.Scale = m.scale
	// Garbage from before would be collected in our time, and ours in a peer's.
	runtime.GC()
	defer runtime.GC()
	began := time.Now()
	model, err := stm.Fit(context.Background(), m.train, config)
	seconds := time.Since(began).Seconds()
	if err != nil {
		return report{}, nil, err
	}
	history := model.History()
	r := report{Seconds: seconds, Epochs: len(history.Errors), Converged: history.Converged}
	return r, model, r.checkOurEpochs(epochs)
}

// sweptCell is a cell that has a result.
type sweptCell struct {
	cell
	outcome
}

func (kept results) sweep() (all []sweptCell) {
	for _, c := range sweepCells() {
		w := c.workload()
		o, found := kept[w.name].outcome(w.comparisons[0])
		if found {
			all = append(all, sweptCell{c, o})
		}
	}
	return all
}
