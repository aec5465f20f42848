//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/stm"
)

// SOMs differ in their steps and their order of rows.
const somAgreement = 0.05

// somRace has the peers train on a few of the rows, since all would take them many minutes.
type somRace struct {
	*mapTask
	peerRows int
	// small is the settings of our map of those few rows, whose schedules the peers follow.
	small stm.Config
	// smallError is that map's, and every side is checked against it.
	smallError float64
}

func somSides(gridSide int, mode stm.Mode, peerRows int, peers ...string) func(*bench) ([]side, error) {
	return func(b *bench) ([]side, error) {
		r, err := b.mnistBytes()
		if err != nil {
			return nil, err
		}
		s := somRace{mapTask: b.newMapTask(r, gridSide*gridSide), peerRows: peerRows}
		sides := []side{{name: ours, setting: somSetting, run: s.timeOurs}}
		for _, peer := range peers {
			sides = append(sides, side{name: peer, run: func() (timing, error) { return s.timePeer(peer) }})
		}
		return sides, s.prepare(stm.Config{Kind: stm.SOM, Grid: stm.Rect(gridSide, gridSide), Mode: mode})
	}
}

func (s *somRace) prepare(config stm.Config) error {
	if err := s.shareOurStart(config); err != nil {
		return err
	}
	few, err := evenlySpaced(s.train, s.peerRows)
	if err != nil {
		return err
	}
	if err := writeMatrix(s.peerPath, divided(few, s.divisor), columnsOf(few)); err != nil {
		return err
	}
	config.Prototypes = s.start
	config.Epochs = epochs
	model, err := stm.Fit(context.Background(), few, config)
	if err != nil {
		return err
	}
	v, err := s.scoreModel(model)
	s.small = model.Settings()
	s.smallError = v.quantizationError
	return err
}

func (s *somRace) timeOurs() (timing, error) {
	grid := fmt.Sprintf("%dx%d", s.small.Grid.Rows, s.small.Grid.Columns)
	r, model, err := s.runProgram(stm.SOM, s.threads, epochs, "--grid", grid, "--mode", s.small.Mode)
	if err != nil {
		return timing{}, err
	}
	v, err := s.scoreModel(model)
	if err == nil && !(v.quantizationError <= (1+somAgreement)*s.smallError) {
		err = fmt.Errorf("its quantization error is %g, worse than the %g of a map of %d rows", v.quantizationError, s.smallError, s.peerRows)
	}
	return r.timing("QE %.4g (%.4g on the peers' rows)", v.quantizationError, s.smallError), err
}

func (s *somRace) timePeer(peer string) (timing, error) {
	rate := cmp.Or(s.small.Rate, &stm.Schedule{})
	r, err := s.runScript("som.py", peer, "--sigma", s.small.Sigma.Start, s.small.Sigma.End, "--rate", rate.Start, rate.End)
	if err != nil {
		return timing{}, err
	}
	r.Seconds *= float64(s.train.Len()) / float64(s.peerRows)
	t, err := s.checkPeer(r, s.smallError, somAgreement)
	t.ScaledFrom = s.peerRows
	return t, err
}
