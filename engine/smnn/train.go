package smnn

import (
	"cmp"
	"context"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/exact"
)

const (
	defaultRate    = 0.1
	localEpochs    = 20
	paperEpochs    = 50
	batchesInEpoch = 16
)

// withOwnVertices gives each point that is a vertex the coordinate 1 on itself.
func withOwnVertices(leftOut *located, own []int32) *located {
	points := newLocated(len(own), len(leftOut.Values))
	for p, vertex := range own {
		if vertex < 0 {
			points.add(leftOut.face(p), leftOut.residuals[p])
		} else {
			points.add(cloud.Face{Vertices: own[p : p+1], Values: []float64{1}}, 0)
		}
	}
	return points
}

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

// trainLocal trains on coordinates that leave each point's own vertex out:
// with it in, a row would teach only itself.
func (f *fitting) trainLocal(ctx context.Context, m *Model, leftOut *located) error {
	factor, _ := newTrial(f.rows, leftOut, m.weights).bestFactor()
	vector.Scale(m.weights, factor)
	return f.train(ctx, m, leftOut)
}

// train descends the gradient of the paper's Theorem 1, given each point's coordinates.
func (f *fitting) train(ctx context.Context, m *Model, points *located) error {
	if f.Epochs == NoEpochs {
		return nil
	}
	device, spec := f.Backend, f.batches(m, points)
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
func (f *fitting) batches(m *Model, points *located) backend.SimplicialSpec {
	var pointOf, rows []int
	for p, members := range f.rows.members {
		for _, i := range members {
			pointOf, rows = append(pointOf, p), append(rows, i)
		}
	}
	spec := backend.SimplicialSpec{Vertices: m.Vertices(), Classes: len(m.description.Classes)}
	shuffled := exact.NewRandom(f.Seed, "batches").Sample(len(rows), len(rows))
	for at, k := range shuffled {
		if at%f.BatchSize == 0 {
			spec.BatchStarts = append(spec.BatchStarts, at)
		}
		spec.Labels, shuffled[at] = append(spec.Labels, int32(f.rows.data.Class(rows[k]))), pointOf[k]
	}
	spec.Coordinates, spec.BatchStarts = points.gather(shuffled).Coordinates, append(spec.BatchStarts, len(rows))
	return spec
}
