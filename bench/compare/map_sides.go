//go:build linux

package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/topolearn/topolearn/engine/stm"
)

const (
	oneThread = "STM on one thread"
	// From one start, k-means differ only in rounding and in what they do with an
	// empty unit. SOMs also differ in their schedules and their order of rows.
	kMeansAgreement, somAgreement = 0.01, 0.05
	somPeerRows                   = 600
)

func kMeansSides(load func(*bench) (rows, error), units int) func(*bench) ([]side, error) {
	return func(b *bench) ([]side, error) {
		r, err := load(b)
		if err != nil {
			return nil, err
		}
		m, err := b.newMapTask(r, stm.Config{Kind: stm.KMeans, Units: units}, r.train)
		if err != nil {
			return nil, err
		}
		return m.kMeans(), nil
	}
}

// kMeans returns our side first, since the peers' answers are checked against it.
func (m *mapTask) kMeans() []side {
	var ourError float64
	sides := []side{{name: ours, setting: "k-means", run: func() (timing, error) {
		r, model, err := m.timeProgram(stm.KMeans, m.threads)
		if err == nil {
			ourError, err = m.modelError(model)
		}
		return r.timing("QE %.4g", ourError), err
	}}}
	add := func(peer, mode string, library blas) {
		sides = append(sides, side{name: peer, setting: mode + ", " + library.name, run: func() (timing, error) {
			return m.timePeer(library.environment, m.pythonCall(peer, mode), ourError, kMeansAgreement)
		}})
	}
	for _, library := range m.blasChoices() {
		add("faiss", "lloyd", library)
		add("scikit-learn", "lloyd", library)
	}
	// Elkan's method spends its time outside BLAS.
	add("scikit-learn", "elkan", m.blasChoices()[0])
	return sides
}

// stmScores is what an STM must reach on the test rows.
type stmScores struct{ anchorAccuracy, quantizationError, topographicError float64 }

// digitSides returns an STM on MNIST, and every k-means from that STM's start.
func digitSides(grid stm.Grid, limits stmScores, withOneThread bool) func(*bench) ([]side, error) {
	return func(b *bench) ([]side, error) {
		r, err := b.mnist()
		if err != nil {
			return nil, err
		}
		m, err := b.newMapTask(r, stm.Config{Kind: stm.STM, Grid: grid}, r.train)
		if err != nil {
			return nil, err
		}
		sides := append(m.kMeans(), side{name: ours, setting: "STM", run: func() (timing, error) { return m.timeSTM(grid, b.threads, limits) }})
		if withOneThread {
			sides = append(sides, side{name: ours, setting: oneThread, run: func() (timing, error) { return m.timeSTM(grid, 1, limits) }})
		}
		return sides, nil
	}
}

func (m *mapTask) timeSTM(grid stm.Grid, threads int, limits stmScores) (timing, error) {
	r, model, err := m.timeProgram(stm.STM, threads, "--grid", fmt.Sprintf("%dx%d", grid.Rows, grid.Columns), "--labels", m.mnistLabels("train"))
	if err != nil {
		return timing{}, err
	}
	scores, err := model.Evaluate(context.Background(), m.scored, nil)
	if err != nil {
		return timing{}, err
	}
	got := stmScores{*scores.AnchorAccuracy, scores.QuantizationError, *scores.TopographicError}
	good := got.anchorAccuracy >= limits.anchorAccuracy && got.quantizationError <= limits.quantizationError && got.topographicError <= limits.topographicError
	if !good && m.epochs == standardEpochs {
		err = fmt.Errorf("it scores %+v, against limits of %+v", got, limits)
	}
	return r.timing("QE %.4g, TE %.2f, anchor accuracy %.3f", got.quantizationError, got.topographicError, got.anchorAccuracy), err
}

func (b *bench) somSides() (sides []side, err error) {
	r, err := b.mnist()
	if err != nil {
		return nil, err
	}
	few, err := evenlySpaced(r.train, somPeerRows)
	if err != nil {
		return nil, err
	}
	config := stm.Config{Kind: stm.SOM, Grid: stm.Rect(10, 10)}
	m, err := b.newMapTask(r, config, few)
	if err != nil {
		return nil, err
	}
	for _, config.Mode = range []stm.Mode{stm.Batch, stm.Online} {
		more, err := m.som(config)
		if err != nil {
			return nil, err
		}
		sides = append(sides, more...)
	}
	return sides, nil
}

// som checks the peers against our map of their few rows, and lends them its
// schedules. Our map of all the rows is held to the same limit.
func (m *mapTask) som(config stm.Config) ([]side, error) {
	config.Prototypes, config.Epochs = m.start, m.epochs
	small, err := stm.Fit(context.Background(), m.peerRows, config)
	if err != nil {
		return nil, err
	}
	smallError, err := m.modelError(small)
	mode := string(config.Mode)
	sigma := small.Settings().Sigma
	rate := small.Settings().Rate
	if rate == nil {
		rate = &stm.Schedule{}
	}
	peer := func(name, setting string, command []any) side {
		return side{name, setting, mode, func() (timing, error) { return m.timePeer(nil, command, smallError, somAgreement) }}
	}
	kohonen := func(setting, mode string) side {
		return peer("kohonen", setting, slices.Concat([]any{"Rscript", filepath.Join(m.peers, "kohonen.R"), mode},
			m.peerFiles(), []any{m.threads, sigma.Start, sigma.End, rate.Start, rate.End}))
	}
	sides := []side{
		{ours, mode, mode, func() (timing, error) {
			r, model, err := m.timeProgram(stm.SOM, m.threads, "--grid", "10x10", "--mode", mode)
			if err != nil {
				return timing{}, err
			}
			ourError, err := m.modelError(model)
			if err == nil && !(ourError <= (1+somAgreement)*smallError) {
				err = fmt.Errorf("its quantization error is %g, worse than the %g of a map of %d rows", ourError, smallError, somPeerRows)
			}
			return r.timing("QE %.4g (%.4g on the peers' rows)", ourError, smallError), err
		}},
		peer("MiniSom", mode, m.pythonCall("MiniSom", mode, "--sigma", sigma.Start, sigma.End, "--rate", rate.Start, rate.End)),
		kohonen(mode, mode),
	}
	if config.Mode == stm.Batch {
		sides = append(sides, kohonen("batch, parallel", "pbatch"))
	}
	return sides, err
}
