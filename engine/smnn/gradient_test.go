package smnn_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

func weightsOf(m *smnn.Model) (weights []float64) {
	for index := range m.Vertices() {
		weights = append(weights, m.Vertex(index).Weights...)
	}
	return weights
}

// Theorem 1: one step on all the rows is the rate times the summed gradient.
func TestAStepFollowsTheGradientOfAutodiff(t *testing.T) {
	const rows, vertices, classes, rate = 40, 12, 3, 0.01
	data := blobs(1, rows, 3)
	for _, method := range []smnn.Method{smnn.Local, smnn.Paper} {
		config := untrained(method)
		config.Support.Rows = blobs(2, vertices, 3)
		start := must(smnn.Fit(t.Context(), data, config))
		config.Epochs = 1
		config.BatchSize = rows
		config.Rate = &stm.Schedule{Start: rate, End: rate}
		stepped := must(smnn.Fit(t.Context(), data, config))

		xi, labels := make([]float64, rows*vertices), make([]float64, rows*classes)
		for i := range rows {
			for vertex, value := range coordinates(start, data.Row(nil, i)...) {
				xi[i*vertices+vertex] = value
			}
			labels[i*classes+data.Class(i)] = 1
		}
		graph := gorgonia.NewGraph()
		matrix := func(name string, values []float64, height int) *gorgonia.Node {
			value := tensor.New(tensor.WithShape(height, len(values)/height), tensor.WithBacking(values))
			return gorgonia.NodeFromAny(graph, value, gorgonia.WithName(name))
		}
		weights := matrix("P", weightsOf(start), vertices)
		logits := must(gorgonia.Mul(matrix("xi", xi, rows), weights))
		logSums := must(gorgonia.Sum(must(gorgonia.Log(must(gorgonia.Sum(must(gorgonia.Exp(logits)), 1))))))
		loss := must(gorgonia.Sub(logSums, must(gorgonia.Sum(must(gorgonia.HadamardProd(logits, matrix("y", labels, rows)))))))
		var lossValue gorgonia.Value
		gorgonia.Read(loss, &lossValue)
		must(gorgonia.Grad(loss, weights))
		if err := gorgonia.NewTapeMachine(graph, gorgonia.BindDualValues(weights)).RunAll(); err != nil {
			t.Fatal(err)
		}

		want := weightsOf(start)
		floats.AddScaled(want, -rate, must(weights.Grad()).Data().([]float64))
		if got := weightsOf(stepped); !floats.EqualApprox(got, want, 1e-12) || floats.EqualApprox(got, weightsOf(start), 1e-4) {
			t.Errorf("%s: the weights are %v, want %v", method, got, want)
		}
		if got, want := stepped.History().Errors[0], lossValue.Data().(float64)/rows; !near(got, want, 1e-12) {
			t.Errorf("%s: the loss is %v, want %v", method, got, want)
		}
	}
}
