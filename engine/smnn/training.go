package smnn

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

const (
	// fewestToTune is the distinct rows below which a choice would rest on chance.
	fewestToTune = 50
	// Each locality is tried on so many points.
	localityTrialPoints = 1024
)

// localities are those worth trying; the first suits the most tables.
var localities = []float64{0.1, 0.03, 0.3}

// training is a model with one-hot weights, and what it was chosen from.
type training struct {
	Config
	model *Model
	// rows is the training rows, or a sample of those that stream. support is the
	// points that became vertices, and own holds the vertex at each point of rows, or -1.
	rows, support *pointSet
	own           []int32
	leaving       leaving
	// weighedColumns says that the columns' weights were learnt from the labels.
	weighedColumns bool
	// learnt is set if it gives the weights, so that there are no epochs.
	learnt *learnt
}

// run trains the weights on data, and scores them.
func (t *training) run(ctx context.Context, data *dataset.Large, streams bool) (*Model, error) {
	loop, err := newEpochLoop(ctx, t, data, streams)
	if err != nil {
		return nil, err
	}
	train := trainInMemory
	if streams {
		train = trainOnStream
	} else if t.learnt != nil {
		train = takeLearnt
	}
	if err := loop.keeper.Close(train(ctx, t, data, loop)); err != nil {
		return nil, err
	}
	t.model.keepLifts()
	return t.model, nil
}

// takeLearnt goes through the loop only for its checkpoint.
func takeLearnt(ctx context.Context, t *training, _ *dataset.Large, loop *epochLoop) error {
	if err := t.learnt.complete(ctx, t); err != nil {
		return err
	}
	return loop.run(nil, func() error { return nil })
}

// firstPoints asks for the coordinates of the first points, each without its own vertex.
func (t *training) firstPoints(most int) search {
	return search{rows: t.rows.points.Slice(0, min(t.rows.size(), most)), skips: t.own, device: t.Backend, threads: t.threads()}
}

// chooseLocality takes that of least loss on some of the rows, with their
// own vertices left out.
func (t *training) chooseLocality(ctx context.Context) error {
	m := t.model
	best := localities[0]
	leastLoss := math.Inf(1)
	for at, lambda := range localities {
		if t.rows.size() < fewestToTune {
			break
		}
		tried := t.firstPoints(localityTrialPoints)
		tried.facesOnly = true
		count := tried.rows.Len()
		tried.progress = func(done int) { t.reportStep(stepLocality, at*count+done, len(localities)*count) }
		without, err := localGeometry(m.vertices.points, m.cloud(m.kernels), lambda).locate(ctx, tried)
		if err != nil {
			return err
		}
		if loss := t.lossOf(without); loss < leastLoss {
			best, leastLoss = lambda, loss
		}
	}
	t.noticef("locality: %g", best)
	t.Locality = &best
	m.description.Settings = t.saved()
	return nil
}

// lossOf judges the starting weights on the first points, each without its own vertex.
func (t *training) lossOf(without *located) (loss float64) {
	if !t.model.Regresses() {
		_, loss = newTrial(t, without).bestFactor()
		return loss
	}
	var target [1]float64
	for p := range without.Rows() {
		meanAnswer(target[:], t.rows.data, t.rows.members[p], nil)
		miss := t.model.logits(without.face(p))[0] - target[0]
		loss += float64(miss * miss)
	}
	return loss
}

// start scales the one-hot weights, and chooses the teaching. Only Local needs
// without, the coordinates of the first points, each without its own vertex.
func (t *training) start(without *located) teaching {
	if t.Method != Local {
		return alwaysOwn
	}
	if t.model.Regresses() {
		return t.leaving.teachesOwn
	}
	votes := newTrial(t, without)
	factor, _ := votes.bestFactor()
	vector.Scale(t.model.weights, factor)
	if misleads(votes.agreement, votes.tried) {
		t.noticef("near rows mostly differ in class, so each vertex learns from its own rows alone")
		return alwaysOwn
	}
	return t.leaving.teachesOwn
}
