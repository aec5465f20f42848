package smnn

import (
	"cmp"
	"context"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/exact"
)

const (
	defaultRate    = 0.1
	localEpochs    = 20
	paperEpochs    = 50
	batchesInEpoch = 16
)

// resolveTraining fills in the steps of a method that has them.
func (c *Config) resolveTraining(rows int) {
	switch c.Method {
	case Fixed:
		return
	case Paper:
		c.Epochs, c.BatchSize = cmp.Or(c.Epochs, paperEpochs), cmp.Or(c.BatchSize, 1)
	default:
		c.Epochs, c.BatchSize = cmp.Or(c.Epochs, localEpochs), cmp.Or(c.BatchSize, (rows+batchesInEpoch-1)/batchesInEpoch)
	}
	c.Rate = cmp.Or(c.Rate, &stm.Schedule{Start: defaultRate, End: defaultRate})
}

// train descends the gradient of the paper's Theorem 1, given each point's own
// vertex and its coordinates without that.
func (f *fitting) train(ctx context.Context, m *Model, without *located, own []int32) error {
	teachesOwn := f.startTraining(m, without, own)
	if f.Epochs == NoEpochs {
		return nil
	}
	device, spec := f.Backend, f.batches(m, without, own, teachesOwn)
	if f.BatchSize == 1 {
		device = cpu.Default()
	}
	spec.Passes = f.Epochs - len(m.description.History.Errors)
	batches := upTo(len(spec.BatchStarts) - 1)
	f.restore(m)
	return withSession(ctx, device, spec, m.weights, func(session backend.SimplicialSession) error {
		epoch := func(rate float64) (float64, error) {
			loss, err := session.Step(ctx, batches, rate)
			return loss / float64(len(spec.Labels)), err
		}
		return f.runEpochs(m, epoch, func() error { return session.Weights(m.weights) })
	})
}

// batches shuffles the rows once, and cuts them into batches.
func (f *fitting) batches(m *Model, without *located, own []int32, teachesOwn teaching) backend.SimplicialSpec {
	// A member is a row's point, and its place among that point's rows.
	type member struct{ point, place int }
	rows := make([]member, 0, f.rows.data.Len())
	for p, members := range f.rows.members {
		for place := range members {
			rows = append(rows, member{p, place})
		}
	}
	spec := backend.SimplicialSpec{Vertices: m.Vertices(), Classes: len(m.description.Classes)}
	examples := newLocated(len(rows), len(without.Values)+len(rows))
	lots := exact.NewRandom(f.Seed, "lots")
	for at, k := range exact.NewRandom(f.Seed, "batches").Sample(len(rows), len(rows)) {
		if at%f.BatchSize == 0 {
			spec.BatchStarts = append(spec.BatchStarts, at)
		}
		p, place := rows[k].point, rows[k].place
		face := without.face(p)
		// A point's rows are in order of class, so their lots start at a random number.
		if teachesOwn(own[p], drawLot(lots, p)+place) {
			face = ownFace(own[p])
		}
		examples.add(face, remoteness{})
		spec.Labels = append(spec.Labels, int32(f.rows.data.Class(f.rows.members[p][place])))
	}
	spec.Coordinates = examples.Coordinates
	spec.BatchStarts = append(spec.BatchStarts, len(rows))
	return spec
}

// drawLot returns a number small enough for a float64 to hold.
func drawLot(lots exact.Random, index int) int { return int(lots.Hash(index) >> 16) }
