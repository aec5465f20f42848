package main

import (
	"context"
	"errors"
	"log"
	"math"

	"gorgonia.org/gorgonia"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/engine/stm"
)

const (
	batchRows         = 100
	firstRate         = 0.005
	mapWeightPerPixel = 0.005
)

// train trains the network and a map on its codes together, and returns the map.
func (a *autoencoder) train(ctx context.Context, images *dataset.Dataset, o options) (*stm.Model, error) {
	codes, err := a.encode(images)
	if err != nil {
		return nil, err
	}
	// With a free winner, a code in the wrong region has φ·ψ near 0 everywhere,
	// and nothing would draw it home.
	start, err := stm.Fit(ctx, codes, stm.Config{
		Grid: stm.Rect(10, 10), WinnerInClass: true, Preparation: dataset.Preparation{Scale: dataset.ScaleNone},
	})
	if err != nil {
		return nil, err
	}
	t, err := a.newTraining(images, start, o)
	if err != nil {
		return nil, err
	}
	if err := t.run(); err != nil {
		return nil, err
	}
	if codes, err = a.encode(images); err != nil {
		return nil, err
	}
	return t.topology.Model(ctx, codes)
}

type training struct {
	*autoencoder
	options
	rows         *dataset.Dataset
	classAnchors map[string]stm.Point
	// The graph's inputs lie in these slices.
	pixels, anchors []float32
	// order holds the rows that this epoch has yet to visit.
	order []int

	topology *layer.Layer
	learnt   gorgonia.Nodes
	cost     *gorgonia.Node
}

func (a *autoencoder) newTraining(images *dataset.Dataset, start *stm.Model, o options) (t *training, err error) {
	width := a.shape[0] * a.shape[1]
	t = &training{
		autoencoder: a, options: o, rows: images, classAnchors: start.Settings().Anchors,
		pixels: make([]float32, batchRows*width), anchors: make([]float32, batchRows*2),
	}
	g := gorgonia.NewGraph()
	pixels := input(g, "pixels", matrix(t.pixels, width))
	codes, encoderWeights := a.encoder.on(pixels)
	if t.topology, err = layer.New(start, codes, input(g, "anchors", matrix(t.anchors, 2))); err != nil {
		return nil, err
	}
	decoded, decoderWeights := a.decoder.on(codes)
	mistakes := must(gorgonia.Sum(must(gorgonia.Square(must(gorgonia.Sub(decoded, pixels))))))
	ordering := must(gorgonia.Add(t.topology.Loss, times(o.repulsion, crowding(codes, t.topology))))
	// The decoder's loss grows with the pixels, so the map's weight does too.
	t.cost = must(gorgonia.Add(mistakes, times(mapWeightPerPixel*float64(width), ordering)))
	t.learnt = append(append(encoderWeights, decoderWeights...), t.topology.Prototypes)
	_, err = gorgonia.Grad(t.cost, t.learnt...)
	return t, err
}

// crowding is Σᵢ (Σⱼ hᵢⱼ)·log Σⱼ exp(-|xᵢ - wⱼ|²/2), which pushes a code away
// from the prototypes near it. Added to the map's loss, it makes the
// cross-entropy of h and a softmax over the units, which is large if codes collapse.
func crowding(codes *gorgonia.Node, topology *layer.Layer) *gorgonia.Node {
	halfSquares := func(rows *gorgonia.Node) *gorgonia.Node {
		return times(0.5, must(gorgonia.Sum(must(gorgonia.Square(rows)), 1)))
	}
	// A second node on the same tensor takes no gradient, so that prototypes stay
	// the means of their codes, which decode well.
	prototypes := gorgonia.NodeFromAny(codes.Graph(), topology.Prototypes.Value(), gorgonia.WithName("fixed prototypes"))
	products := must(gorgonia.Mul(codes, must(gorgonia.Transpose(prototypes))))
	exponents := must(gorgonia.BroadcastSub(products, halfSquares(prototypes), nil, []byte{0}))
	exponents = must(gorgonia.BroadcastSub(exponents, halfSquares(codes), nil, []byte{1}))
	// The floor keeps the logarithm finite for a code far from every prototype.
	nearness := must(gorgonia.Add(must(gorgonia.Sum(must(gorgonia.Exp(exponents)), 1)), gorgonia.NewConstant(float32(1e-30))))
	return must(gorgonia.Sum(must(gorgonia.HadamardProd(must(gorgonia.Sum(topology.Operator, 1)), must(gorgonia.Log(nearness))))))
}

func times(factor float64, x *gorgonia.Node) *gorgonia.Node {
	return must(gorgonia.Mul(gorgonia.NewConstant(float32(factor)), x))
}

func (t *training) run() (err error) {
	var cost gorgonia.Value
	gorgonia.Read(t.cost, &cost)
	machine, solver := gorgonia.NewTapeMachine(t.cost.Graph(), gorgonia.BindDualValues(t.learnt...)), gorgonia.NewAdamSolver()
	defer func() { err = errors.Join(err, machine.Close()) }()
	for step := range t.steps {
		t.nextBatch()
		t.topology.Anneal(step, t.steps)
		gorgonia.WithLearnRate(stm.Schedule{Start: firstRate}.At(step, t.steps))(solver)
		machine.Reset()
		if err := machine.RunAll(); err != nil {
			return err
		}
		if err := solver.Step(gorgonia.NodesToValueGrads(t.learnt)); err != nil {
			return err
		}
		if (step+1)%500 == 0 {
			log.Printf("step %d of %d: sigma %.2f, cost %.2f a row", step+1, t.steps, t.topology.Sigma, cost.Data().(float32)/batchRows)
		}
	}
	return nil
}

func (t *training) nextBatch() {
	t.pixels, t.anchors = t.pixels[:0], t.anchors[:0]
	for range batchRows {
		if len(t.order) == 0 {
			t.order = t.random.Perm(t.rows.Len())
		}
		anchor, labelled := t.classAnchors[t.rows.Label(t.order[0])]
		if !labelled {
			anchor = stm.Point{math.NaN(), math.NaN()}
		}
		t.pixels, t.anchors = t.appendPixels(t.pixels, t.rows, t.order[0]), append(t.anchors, float32(anchor[0]), float32(anchor[1]))
		t.order = t.order[1:]
	}
}
