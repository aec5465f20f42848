package layer_test

import (
	"math"
	"slices"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestGradientsEqualFiniteDifferences(t *testing.T) {
	for name, f := range forms() {
		t.Run(name, func(t *testing.T) {
			// The codes come from a network, and have a second use in the cost.
			g := gorgonia.NewGraph()
			inputs, below := matrix(g, "inputs", tensor.Float64, 4, normals(rows*4, 1)), matrix(g, "below", tensor.Float64, width, normals(4*width, 2))
			codes := must(gorgonia.Tanh(must(gorgonia.Mul(inputs, below))))
			l := f.on(f.start(t), codes)
			cost := must(gorgonia.Add(must(gorgonia.Square(l.Loss)), must(gorgonia.Sum(must(gorgonia.Cube(codes))))))
			var read gorgonia.Value
			gorgonia.Read(cost, &read)
			weights := gorgonia.Nodes{inputs, below, l.Prototypes}
			machine := descend(t, cost, weights...)
			var gradients [][]float64
			for _, weight := range weights {
				gradients = append(gradients, numbers(must(weight.Grad())))
			}
			for k, weight := range weights {
				// The step is too small to change a winner, so the operator stays fixed.
				const step = 1e-6
				values, slopes := weight.Value().Data().([]float64), make([]float64, len(gradients[k]))
				for at, value := range values {
					for _, sign := range []float64{1, -1} {
						values[at] = value + sign*step
						machine.Reset()
						check(t, machine.RunAll())
						slopes[at] += sign * numbers(read)[0] / (2 * step)
					}
					values[at] = value
				}
				wantNear(t, weight.Name(), gradients[k], 1e-7*slices.Max(slopes), slopes...)
			}
		})
	}
}

func TestEveryOutputEqualsTheClosedForm(t *testing.T) {
	// Units lie at 0, 10 and 20. Each class's ψ is 1 on its own side, and far on the other.
	data := must(dataset.New([]float64{0, 10, 20}, 1, dataset.Description{Labels: []string{"a", "a", "b"}}))
	start := must(stm.Fit(t.Context(), data, stm.Config{
		Grid: stm.Rect(1, 3), Prototypes: data, Epochs: stm.NoEpochs, Preparation: unscaled,
		Anchors: map[string]stm.Point{"a": {0, 0}, "b": {0, 2}}, AnchorSigma: 2, Sigma: &stm.Schedule{Start: 3, End: 1},
	}))
	one, two, far := math.Exp(-0.5), math.Exp(-2), math.Exp(-0.5)
	for of, within := range map[tensor.Dtype]float64{tensor.Float64: 1e-12, tensor.Float32: 1e-5} {
		g := gorgonia.NewGraph()
		codes := matrix(g, "codes", of, 1, []float64{1, 12})
		l := must(layer.New(start, codes, matrix(g, "anchors", of, 2, []float64{0, 0, 0, 2})))
		descend(t, l.Loss, codes, l.Prototypes)
		h := [2][3]float64{{1, one, two * far}, {one * far, 1, one}}
		wantNear(t, "winners", numbers(l.Winners.Value()), 0, 0, 1)
		wantNear(t, "activation", numbers(l.Activation.Value()), within, 1, one, two, one, 1, one)
		wantNear(t, "operator", numbers(l.Operator.Value()), within, slices.Concat(h[0][:], h[1][:])...)
		wantNear(t, "loss", numbers(l.Loss.Value()), within, (h[0][0]+81*h[0][1]+361*h[0][2]+144*h[1][0]+4*h[1][1]+64*h[1][2])/2)
		wantNear(t, "codes' gradient", numbers(must(codes.Grad())), within, h[0][0]-9*h[0][1]-19*h[0][2], 12*h[1][0]+2*h[1][1]-8*h[1][2])
		wantNear(t, "prototypes' gradient", numbers(must(l.Prototypes.Grad())), within, -h[0][0]-12*h[1][0], 9*h[0][1]-2*h[1][1], 19*h[0][2]+8*h[1][2])
	}
}

func TestAPlainStepIsTheEnginesMiniBatchStep(t *testing.T) {
	// No unit's weights sum to more than the number of rows, so this rate is not damped.
	const rate, sigma = 1.0 / 32, 1.25
	for name, f := range forms() {
		for _, of := range []tensor.Dtype{tensor.Float32, tensor.Float64} {
			t.Run(name+" "+of.String(), func(t *testing.T) {
				values, start := normals(rows*width, 1), f.start(t)
				l := f.on(start, matrix(gorgonia.NewGraph(), "codes", of, width, values))
				l.Sigma = sigma
				descend(t, l.Loss, l.Prototypes)
				check(t, gorgonia.NewVanillaSolver(gorgonia.WithLearnRate(rate)).Step([]gorgonia.ValueGrad{l.Prototypes}))

				config := f.config
				config.Preparation = unscaled
				config.Epochs = 1
				config.BatchSize = rows
				config.Rate = &stm.Schedule{Start: rate, End: rate}
				config.Prototypes = must(dataset.New(slices.Concat(start.Prototypes()...), width, dataset.Description{}))
				if config.Kind != stm.KMeans {
					config.Sigma = &stm.Schedule{Start: sigma, End: sigma}
				}
				want := must(stm.Fit(t.Context(), f.data(values), config)).Prototypes()
				wantNear(t, "prototypes", numbers(l.Prototypes.Value()), 1e-6, slices.Concat(want...)...)
			})
		}
	}
}
