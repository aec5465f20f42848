package layer

import (
	"fmt"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/internal/neural"
)

// Trainer is the [stm.Config.Trainer] that trains a map's Encoder, through gorgonia.
type Trainer struct{}

// Open builds the graph of an autoencoder with a map on its codes. Package stm calls it.
func (Trainer) Open(task *neural.Task) (neural.Session, error) {
	g := &taskGraph{task: task, graph: gorgonia.NewGraph()}
	loss, err := g.loss()
	if err != nil {
		return nil, err
	}
	gradients, err := gorgonia.Grad(loss, g.learnt...)
	if err != nil {
		return nil, err
	}
	return &session{gorgonia.NewTapeMachine(g.graph), loss, gradients}, nil
}

type taskGraph struct {
	task  *neural.Task
	graph *gorgonia.ExprGraph
	// learnt holds each layer's weights, and then the prototypes.
	learnt gorgonia.Nodes
}

// matrix returns a node that shares the values.
func (g *taskGraph) matrix(name string, values []float32, columns int) *gorgonia.Node {
	shape := tensor.Shape{len(values) / columns, columns}
	return gorgonia.NewMatrix(g.graph, tensor.Float32, gorgonia.WithName(name), gorgonia.WithShape(shape...),
		gorgonia.WithValue(tensor.New(tensor.WithShape(shape...), tensor.WithBacking(values))))
}

func (g *taskGraph) through(layers []neural.Layer, x *gorgonia.Node) (_ *gorgonia.Node, err error) {
	for _, l := range layers {
		name := fmt.Sprint("layer ", len(g.learnt))
		weights := g.matrix(name+" weights", l.Weights, l.Outputs)
		g.learnt = append(g.learnt, weights)
		if x, err = dense(g.task.Machine, name, l, weights, x); err != nil {
			return nil, err
		}
	}
	return x, nil
}

func (g *taskGraph) loss() (*gorgonia.Node, error) {
	task := g.task
	features := len(task.Lowest)
	codes, err := g.through(task.Network.Encoder(), g.matrix("inputs", task.Inputs, features))
	if err != nil {
		return nil, err
	}
	outputs, err := g.through(task.Network.Decoder(), codes)
	if err != nil {
		return nil, err
	}
	ofDecoder, err := decoderLoss(task, outputs, g.matrix("targets", task.Targets, features))
	if err != nil {
		return nil, err
	}
	ofMap, err := g.mapOn(codes)
	if err != nil {
		return nil, err
	}
	return gorgonia.Add(ofDecoder, ofMap)
}

func (g *taskGraph) mapOn(codes *gorgonia.Node) (*gorgonia.Node, error) {
	prototypes := g.matrix("prototypes", g.task.Prototypes, g.task.Network.CodeWidth())
	g.learnt = append(g.learnt, prototypes)
	squared, err := squaredDistances(g.task.Machine, codes, prototypes)
	if err != nil {
		return nil, err
	}
	operator, err := apply(&function{name: "operator", shape: squared.Shape().Clone(), fill: func(h []float32, inputs [][]float32) {
		clear(h)
		g.task.Weigh(h, inputs[0])
	}}, squared)
	if err != nil {
		return nil, err
	}
	return mapLoss(g.task, squared, operator)
}

type session struct {
	gorgonia.VM
	loss      *gorgonia.Node
	gradients gorgonia.Nodes
}

func (s *session) Gradients() (loss float64, gradients [][]float32, err error) {
	s.Reset()
	if err := s.RunAll(); err != nil {
		return 0, nil, err
	}
	for _, gradient := range s.gradients {
		gradients = append(gradients, floatsOf(gradient.Value()))
	}
	return float64(floatsOf(s.loss.Value())[0]), gradients, nil
}
