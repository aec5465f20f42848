//go:build linux

package main

import (
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/stm"
)

// stmScores is what an STM must reach on the test rows.
type stmScores struct{ anchorAccuracy, quantizationError, topographicError float64 }

// digitSides returns an STM on MNIST, and every k-means from that STM's start.
func digitSides(grid stm.Grid, limits stmScores, withOneThread bool) func(*bench) ([]side, error) {
	return func(b *bench) ([]side, error) {
		r, err := b.mnistBytes()
		if err != nil {
			return nil, err
		}
		k := kMeansRace{mapTask: b.newMapTask(r, grid.Rows*grid.Columns), agreement: sameStartAgreement}
		sides := k.sides(kMeansPeers, k.runOursAlone, k.runPeerAlone)
		sides = append(sides, side{name: ours, setting: stmSetting, run: func() (timing, error) { return k.timeSTM(grid, b.threads, limits) }})
		if withOneThread {
			sides = append(sides, side{name: ours, setting: oneThreadSetting, run: func() (timing, error) { return k.timeSTM(grid, 1, limits) }})
		}
		return sides, k.shareOurStart(stm.Config{Kind: stm.STM, Grid: grid})
	}
}

func (m *mapTask) timeSTM(grid stm.Grid, threads int, limits stmScores) (timing, error) {
	r, model, err := m.runProgram(stm.STM, threads, epochs, "--grid", fmt.Sprintf("%dx%d", grid.Rows, grid.Columns), "--labels", m.mnistLabels("train"))
	if err != nil {
		return timing{}, err
	}
	scores, err := model.Evaluate(context.Background(), m.scored, nil)
	if err != nil {
		return timing{}, err
	}
	got := stmScores{*scores.AnchorAccuracy, scores.QuantizationError, *scores.TopographicError}
	good := got.anchorAccuracy >= limits.anchorAccuracy && got.quantizationError <= limits.quantizationError && got.topographicError <= limits.topographicError
	if !good {
		err = fmt.Errorf("it scores %+v, against limits of %+v", got, limits)
	}
	return r.timing("QE %.4g, TE %.2f, anchor accuracy %.3f", got.quantizationError, got.topographicError, got.anchorAccuracy), err
}
