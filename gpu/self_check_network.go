//go:build gpu && cgo

package gpu

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/topolearn/topolearn/engine/backend"
)

// A trial's network has more classes than a team has threads.
const trialVertices, trialClasses = 7, 11

// trialNetwork is a network that trains for an epoch, and then predicts.
type trialNetwork struct {
	spec  backend.SimplicialSpec
	start []float64
}

func newTrialNetwork() trialNetwork {
	random := rand.New(rand.NewPCG(3, 3))
	n := trialNetwork{spec: backend.SimplicialSpec{
		Vertices: trialVertices, Classes: trialClasses, BatchStarts: []int{0, 5, trialRows},
	}}
	xi := backend.Coordinates{Starts: []int{0}}
	for row := range trialRows {
		// Some rows have no coordinates.
		for _, vertex := range random.Perm(trialVertices)[:(row+1)%4] {
			xi.Vertices = append(xi.Vertices, int32(vertex))
			xi.Values = append(xi.Values, random.Float64())
		}
		xi.Starts = append(xi.Starts, len(xi.Values))
		n.spec.Labels = append(n.spec.Labels, random.Int32N(trialClasses))
	}
	n.spec.Coordinates = xi
	for range trialVertices * trialClasses {
		n.start = append(n.start, 4*random.NormFloat64())
	}
	return n
}

// weighted gives the rows weights.
func (n trialNetwork) weighted() trialNetwork {
	for row := range trialRows {
		n.spec.RowWeights = append(n.spec.RowWeights, float64(1+row%5)/4)
	}
	return n
}

// regressing takes the labels for targets.
func (n trialNetwork) regressing() trialNetwork {
	n.spec.Loss = backend.SquaredError
	n.spec.Classes = 1
	n.spec.Targets = widen(n.spec.Labels)
	n.spec.Labels = nil
	n.start = n.start[:trialVertices]
	return n
}

func (n trialNetwork) run(device backend.Backend, check checker) (err error) {
	// At this rate a vertex's mass damps its step in the large batch, but not in the small one.
	const rate = 0.9
	ctx := context.Background()
	session, err := device.OpenSimplicial(ctx, n.spec)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, session.Close()) }()
	if err := session.SetWeights(n.start); err != nil {
		return err
	}
	loss, err := session.Step(ctx, []int{1, 0}, rate)
	if err != nil {
		return err
	}
	weights := make([]float64, len(n.start))
	if err := session.Weights(weights); err != nil {
		return err
	}
	if err := check("weights and loss", append(weights, loss)); err != nil {
		return err
	}
	logits := make([]float64, trialRows*n.spec.Classes)
	if err := session.Predict(ctx, logits); err != nil {
		return err
	}
	return check("logits", logits)
}
