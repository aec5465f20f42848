//go:build linux

package main

import (
	"context"
	"fmt"

	"github.com/topolearn/topolearn/engine/stm"
)

const (
	inertiaAllowance = 0.005
	// mostEpochs ends the search for the fewest that reach a peer's inertia.
	mostEpochs = 2 * epochs
)

// inertiaRace is for a peer that takes no start and searches approximately. Both
// sides start from random rows, and we train until we are as good as it ends.
type inertiaRace struct {
	*mapTask
	// mark is the inertia to reach, and ourEpochs the fewest that do. The first round sets both.
	mark      float64
	ourEpochs int
}

func inertiaSides(peer string, units int) func(*bench) ([]side, error) {
	return func(b *bench) ([]side, error) {
		r, err := b.sentences()
		if err != nil {
			return nil, err
		}
		// A sample's inertia would vary by more than the allowance can bear.
		r.scored = r.train
		race := inertiaRace{mapTask: b.newMapTask(r, units)}
		return []side{
			{name: peer, run: func() (timing, error) { return race.timePeer(peer) }},
			{name: ours, setting: kMeansSetting, run: race.timeOurs},
		}, nil
	}
}

func (race *inertiaRace) timePeer(peer string) (timing, error) {
	r, err := race.runScript("kmeans.py", peer)
	if err != nil {
		return timing{}, err
	}
	v, err := race.scorePeer()
	if race.mark == 0 {
		race.mark = (1 + inertiaAllowance) * v.inertia
	}
	return r.timing("inertia %.5g", v.inertia), err
}

func (race *inertiaRace) timeOurs() (timing, error) {
	if race.ourEpochs == 0 {
		if err := race.findFewestEpochs(); err != nil {
			return timing{}, err
		}
	}
	r, model, err := race.runProgram(stm.KMeans, race.threads, race.ourEpochs, "--units", race.units, "--init", stm.StartRandom)
	if err != nil {
		return timing{}, err
	}
	v, err := race.scoreModel(model)
	if err == nil && !(v.inertia <= race.mark) {
		err = fmt.Errorf("its inertia is %g after %d epochs, and must reach %g", v.inertia, r.Epochs, race.mark)
	}
	return r.timing("inertia %.5g", v.inertia), err
}

// findFewestEpochs trusts the engine's own score, which is quick. The judge checks the run that is timed.
func (race *inertiaRace) findFewestEpochs() error {
	config := stm.Config{Kind: stm.KMeans, Units: race.units, Start: stm.StartRandom, Epochs: 1}
	config.Preparation.Scale = race.scale
	for race.ourEpochs < mostEpochs {
		model, err := stm.Fit(context.Background(), race.train, config)
		if err != nil {
			return err
		}
		race.ourEpochs++
		scores, err := model.Evaluate(context.Background(), race.train, nil)
		if err != nil || scores.Inertia <= race.mark {
			return err
		}
		config.Start = stm.StartGiven
		if config.Prototypes, err = model.PrototypeRows(); err != nil {
			return err
		}
	}
	return nil
}
