//go:build linux

package main

import (
	"fmt"

	"github.com/topolearn/topolearn/engine/stm"
)

const (
	// From one start, k-means differ only in rounding and in what they do with an empty unit.
	sameStartAgreement = 0.01
	ownStartAgreement  = 0.02
)

// The peers' names are those of kmeans.py.
var (
	kMeansPeers = []string{"scikit-learn", "scikit-learn-intelex", "faiss"}
	// faiss starts from random rows, which is less work for a worse start.
	kMeansPlusPlusPeers = []string{"scikit-learn", "scikit-learn-intelex"}
)

// kMeansRace is a task for our k-means and the peers'.
type kMeansRace struct {
	*mapTask
	agreement float64
	// ourEpochs and ourError come from our latest run.
	ourEpochs int
	ourError  float64
}

func kMeansSides(load func(*bench) (rows, error), units int) func(*bench) ([]side, error) {
	return func(b *bench) ([]side, error) {
		r, err := load(b)
		if err != nil {
			return nil, err
		}
		k := kMeansRace{mapTask: b.newMapTask(r, units), agreement: sameStartAgreement}
		return k.sides(kMeansPeers, k.runOursAlone, k.runPeerAlone), k.shareOurStart(stm.Config{Kind: stm.KMeans, Units: units})
	}
}

// ownStartSides has each side pay for its own k-means++.
func ownStartSides(load func(*bench) (rows, error), units int) func(*bench) ([]side, error) {
	return func(b *bench) ([]side, error) {
		r, err := load(b)
		if err != nil {
			return nil, err
		}
		k := kMeansRace{mapTask: b.newMapTask(r, units), agreement: ownStartAgreement}
		return k.sides(kMeansPlusPlusPeers, k.runOursAlone, k.runPeerAlone), nil
	}
}

// sides returns ours first, since the peers' answers are checked against it.
func (k *kMeansRace) sides(peers []string, runOurs func() (report, *stm.Model, error), runPeer func(peer string) (report, error)) []side {
	sides := []side{{name: ours, setting: kMeansSetting, run: func() (timing, error) {
		r, model, err := runOurs()
		if err != nil {
			return timing{}, err
		}
		return k.scoreOurs(r, model)
	}}}
	for _, peer := range peers {
		sides = append(sides, side{name: peer, run: func() (timing, error) {
			r, err := runPeer(peer)
			if err != nil {
				return timing{}, err
			}
			return k.checkPeer(r, k.ourError, k.agreement)
		}})
	}
	return sides
}

func (k *kMeansRace) scoreOurs(r report, model *stm.Model) (timing, error) {
	v, err := k.scoreModel(model)
	k.ourEpochs = r.Epochs
	k.ourError = v.quantizationError
	return r.timing("QE %.4g", k.ourError), err
}

func (k *kMeansRace) runOursAlone() (report, *stm.Model, error) {
	return k.runProgram(stm.KMeans, k.threads, epochs, "--units", k.units)
}

// runPeerAlone gives a peer its own process, and does not let it stop before we do.
func (k *kMeansRace) runPeerAlone(peer string) (report, error) {
	r, err := k.runScript("kmeans.py", peer)
	if err == nil && r.Epochs < k.ourEpochs {
		err = fmt.Errorf("it stopped after %d epochs, and we ran %d", r.Epochs, k.ourEpochs)
	}
	return r, err
}
