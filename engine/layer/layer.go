package layer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/stm"
)

// Layer is a map's nodes in a graph, all of the codes' type. It runs on a tape
// machine, and like its graph it is for one goroutine at a time.
type Layer struct {
	// Prototypes, units x features, is a weight for the solver to train.
	Prototypes *gorgonia.Node
	// Loss is a scalar: the sum over the batch, not its mean.
	Loss *gorgonia.Node
	// Winners holds each row's unit. Activation is the smooth bump φ round it, 1
	// at its top, and Operator is h; both are rows x units. No gradient passes
	// through any of them.
	Winners, Activation, Operator *gorgonia.Node
	// Sigma is the neighbourhood's radius in the next run. It begins as the map's last.
	Sigma float64

	settings stm.Config
	start    *stm.Model
	width    int
	// name keeps two layers apart, since gorgonia merges nodes that look alike.
	name string
	// last is the weighing of the batch that is being run.
	last stm.Weighing
}

var layersMade atomic.Int64

// New adds a layer to the graph of codes, a matrix of float32 or float64 with a
// row for each sample. It starts from the prototypes and settings of a k-means,
// SOM or STM that was fitted to such codes with [dataset.ScaleNone].
//
// Anchors may be nil. For an STM it is a matrix of the same type with a point
// of the grid for each row, such as its class's in Settings().Anchors, or NaN
// for an unlabelled row.
func New(start *stm.Model, codes, anchors *gorgonia.Node) (*Layer, error) {
	l := &Layer{start: start, settings: start.Settings(), width: len(start.Features()), name: fmt.Sprintf("map %d", layersMade.Add(1))}
	if err := l.check(codes, anchors); err != nil {
		return nil, err
	}
	prototypes := slices.Concat(start.Prototypes()...)
	// Weighing no rows finds out whether this kind of map can be a layer.
	if _, err := start.Weigh(nil, prototypes, nil, 0); err != nil {
		return nil, err
	}
	if l.settings.Sigma != nil {
		l.Sigma = l.settings.Sigma.End
	}
	shape := tensor.Shape{l.settings.Units, l.width}
	l.Prototypes = gorgonia.NewMatrix(codes.Graph(), codes.Dtype(), gorgonia.WithName(l.name+" prototypes"), gorgonia.WithShape(shape...),
		gorgonia.WithValue(newValue(codes.Dtype(), shape, prototypes)))
	if err := l.build(codes, anchors); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Layer) check(codes, anchors *gorgonia.Node) error {
	switch {
	case preparesRows(l.start):
		return errors.New("a layer takes codes as they are: fit its map with dataset.ScaleNone and no other preparation")
	case codes == nil || codes.Dims() != 2 || codes.Dtype() != tensor.Float32 && codes.Dtype() != tensor.Float64:
		return errors.New("the codes must be a matrix of float32 or float64")
	case codes.Shape()[1] != l.width:
		return fmt.Errorf("the codes have %d columns but the map has %d", codes.Shape()[1], l.width)
	case anchors == nil:
	case l.settings.Kind != stm.STM:
		return fmt.Errorf("%s has no anchors: give nil, or start from an STM", l.settings.Kind)
	default:
		rows, coordinates := codes.Shape()[0], len(l.settings.Grid.Point(0))
		if !slices.Equal(anchors.Shape(), tensor.Shape{rows, coordinates}) || anchors.Dtype() != codes.Dtype() {
			return fmt.Errorf("the anchors must be a matrix of %v with %d rows of %d coordinates", codes.Dtype(), rows, coordinates)
		}
	}
	return nil
}

// preparesRows reports whether a map's features differ from the values that it is given.
func preparesRows(m *stm.Model) bool {
	p := m.Settings().Preparation
	rescales := p.Scale != dataset.ScaleNone || p.Transforms != nil || p.Weights != nil || p.Layers != nil
	return rescales || p.Components > 0 || !slices.Equal(m.Features(), m.Schema().Names())
}

func (l *Layer) build(codes, anchors *gorgonia.Node) (err error) {
	rows := codes.Shape()[0]
	inputs := gorgonia.Nodes{codes, l.Prototypes}
	if anchors != nil {
		inputs = append(inputs, anchors)
	}
	byUnit := tensor.Shape{rows, l.settings.Units}
	if l.Operator, err = apply(&function{name: l.name + " operator", shape: byUnit, do: l.weigh}, inputs...); err != nil {
		return err
	}
	// These two take the operator only so that they run after it.
	if l.Winners, err = apply(&function{name: l.name + " winners", shape: tensor.Shape{rows}, do: l.winners}, l.Operator); err != nil {
		return err
	}
	if l.Activation, err = apply(&function{name: l.name + " activation", shape: byUnit, do: l.activation}, l.Operator); err != nil {
		return err
	}
	l.Loss, err = energy(codes, l.Prototypes, l.Operator)
	return err
}

// weigh takes the codes, the prototypes and perhaps the anchors.
func (l *Layer) weigh(inputs [][]float64) (weights []float64, err error) {
	var anchors []float64
	if len(inputs) > 2 {
		anchors = inputs[2]
	}
	l.last, err = l.start.Weigh(inputs[0], inputs[1], anchors, l.Sigma)
	return l.last.Weights, err
}

func (l *Layer) winners([][]float64) ([]float64, error) {
	return rows.Converted[float64](l.last.Winners), nil
}

func (l *Layer) activation([][]float64) ([]float64, error) { return l.last.Activations, nil }

// Anneal sets Sigma from the map's own schedule, at a step, counted from 0, of
// the given number of steps.
func (l *Layer) Anneal(step, steps int) {
	if l.settings.Sigma != nil {
		l.Sigma = l.settings.Sigma.At(step, steps)
	}
}

// Model returns an ordinary map with the prototypes as they are now. Give it
// the training rows' codes, from the network as it is now, with their labels or
// anchor columns: they set each unit's hits and label, and move nothing.
func (l *Layer) Model(ctx context.Context, codes *dataset.Dataset) (*stm.Model, error) {
	values, err := valuesOf(l.Prototypes.Value())
	if err != nil {
		return nil, err
	}
	config := l.settings
	if config.Prototypes, err = dataset.New(values, l.width, dataset.Description{}); err != nil {
		return nil, fmt.Errorf("the layer's prototypes: %w", err)
	}
	config.Start = stm.StartGiven
	config.Epochs = stm.NoEpochs
	config.Restarts = 1
	return stm.Fit(ctx, codes, config)
}
