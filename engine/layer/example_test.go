package layer_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/engine/stm"
)

// With no network below it, gradient descent on the layer is k-means.
func Example() {
	ctx, values := context.Background(), []float64{0, 1, 2, 3, 10, 11, 14, 15}
	data, err := dataset.New(values, 2, dataset.Description{})
	if err != nil {
		log.Fatal(err)
	}
	start, err := stm.Fit(ctx, data, stm.Config{
		Kind: stm.KMeans, Units: 2, Epochs: stm.NoEpochs, Preparation: dataset.Preparation{Scale: dataset.ScaleNone},
	})
	if err != nil {
		log.Fatal(err)
	}

	graph := gorgonia.NewGraph()
	codes := gorgonia.NodeFromAny(graph, tensor.New(tensor.WithShape(4, 2), tensor.WithBacking(values)))
	topology, err := layer.New(start, codes, nil)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := gorgonia.Grad(topology.Loss, topology.Prototypes); err != nil {
		log.Fatal(err)
	}
	machine := gorgonia.NewTapeMachine(graph, gorgonia.BindDualValues(topology.Prototypes))
	solver := gorgonia.NewVanillaSolver(gorgonia.WithLearnRate(0.25))
	for range 30 {
		machine.Reset()
		if err := errors.Join(machine.RunAll(), solver.Step([]gorgonia.ValueGrad{topology.Prototypes})); err != nil {
			log.Fatal(err)
		}
	}

	model, err := topology.Model(ctx, data)
	if err := errors.Join(err, machine.Close()); err != nil {
		log.Fatal(err)
	}
	centres := model.Prototypes()
	slices.SortFunc(centres, slices.Compare)
	fmt.Printf("%.1f\n", centres)
	// Output: [[1.0 2.0] [12.0 13.0]]
}
