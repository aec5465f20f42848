package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/dataset"
)

const (
	hiddenWidth = 128
	codeWidth   = 16
)

// must is for building graphs, which fails only if this program is wrong.
var must = gorgonia.Must

type autoencoder struct {
	encoder, decoder perceptron
	// shape is an image's height and width, and white its largest pixel.
	shape  []int
	white  float64
	random *rand.Rand
}

func newAutoencoder(images *dataset.Dataset) *autoencoder {
	a := &autoencoder{shape: images.Schema().ImageShape, white: 1, random: rand.New(rand.NewPCG(1, 2))}
	var row []float64
	for i := range images.Len() {
		row = images.Row(row, i)
		a.white = max(a.white, slices.Max(row))
	}
	a.encoder = newPerceptron("encoder", a.random, len(row), hiddenWidth, codeWidth)
	a.decoder = newPerceptron("decoder", a.random, codeWidth, hiddenWidth, len(row))
	a.decoder.squashed = true
	return a
}

// appendPixels appends image i, scaled to 0..1.
func (a *autoencoder) appendPixels(pixels []float32, images *dataset.Dataset, i int) []float32 {
	for _, value := range images.Row(nil, i) {
		pixels = append(pixels, float32(value/a.white))
	}
	return pixels
}

// encode returns the images' codes, with their labels.
func (a *autoencoder) encode(images *dataset.Dataset) (*dataset.Dataset, error) {
	const rowsAtOnce = 1000
	var pixels, codes []float32
	var labels []string
	for i := range images.Len() {
		pixels, labels = a.appendPixels(pixels, images, i), append(labels, images.Label(i))
		if len(labels)%rowsAtOnce == 0 || len(labels) == images.Len() {
			part, err := a.encoder.run(pixels)
			if err != nil {
				return nil, err
			}
			pixels, codes = pixels[:0], append(codes, part...)
		}
	}
	return dataset.New(codes, codeWidth, dataset.Description{Labels: labels})
}

// perceptron is dense layers with rectifiers between them. Solvers change its
// tensors in place, so every graph that it is in sees the training.
type perceptron struct {
	name            string
	weights, biases []*tensor.Dense
	// squashed puts a sigmoid last.
	squashed bool
}

func newPerceptron(name string, random *rand.Rand, widths ...int) perceptron {
	p := perceptron{name: name}
	for k, in := range widths[:len(widths)-1] {
		values := make([]float32, in*widths[k+1])
		for at := range values {
			values[at] = float32(random.NormFloat64() / math.Sqrt(float64(in)))
		}
		p.weights, p.biases = append(p.weights, matrix(values, widths[k+1])), append(p.biases, matrix(make([]float32, widths[k+1]), widths[k+1]))
	}
	return p
}

func matrix(values []float32, columns int) *tensor.Dense {
	return tensor.New(tensor.WithShape(len(values)/columns, columns), tensor.WithBacking(values))
}

func input(g *gorgonia.ExprGraph, name string, values *tensor.Dense) *gorgonia.Node {
	return gorgonia.NodeFromAny(g, values, gorgonia.WithName(name))
}

// on adds the perceptron to x's graph.
func (p perceptron) on(x *gorgonia.Node) (output *gorgonia.Node, learnt gorgonia.Nodes) {
	for k := range p.weights {
		if k > 0 {
			x = must(gorgonia.Rectify(x))
		}
		weights, bias := input(x.Graph(), fmt.Sprint(p.name, " weights ", k), p.weights[k]), input(x.Graph(), fmt.Sprint(p.name, " bias ", k), p.biases[k])
		x, learnt = must(gorgonia.BroadcastAdd(must(gorgonia.Mul(x, weights)), bias, nil, []byte{0})), append(learnt, weights, bias)
	}
	if p.squashed {
		x = must(gorgonia.Sigmoid(x))
	}
	return x, learnt
}

// run returns the outputs for some rows.
func (p perceptron) run(rows []float32) ([]float32, error) {
	g := gorgonia.NewGraph()
	output, _ := p.on(input(g, "rows", matrix(rows, p.weights[0].Shape()[0])))
	machine := gorgonia.NewTapeMachine(g)
	if err := errors.Join(machine.RunAll(), machine.Close()); err != nil {
		return nil, err
	}
	return output.Value().Data().([]float32), nil
}
