package layer_test

import (
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/internal/neural"
	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

func converted[To, From float32 | float64](values []From) (all []To) {
	for _, value := range values {
		all = append(all, To(value))
	}
	return all
}

// smallTask has sizes that fill no whole vector, and many targets that lie at their extremes.
func smallTask(kernels *simd.Kernels, batch int, widths ...int) (task *neural.Task, h []float32) {
	const features, units = 11, 6
	network := must(neural.NewNetwork(features, widths))
	network.Randomise(exact.NewRandom(0, "test"))
	for k, l := range network {
		copy(l.Weights[l.Inputs*l.Outputs:], converted[float32](normals(l.Outputs, uint64(k))))
	}
	task = &neural.Task{
		Machine: neural.NewMachine(kernels, 2), Network: network, DecoderWeight: 0.3, Repulsion: 0.9,
		Prototypes: converted[float32](normals(units*network.CodeWidth(), 10)), Inputs: converted[float32](normals(batch*features, 11)),
		Lowest: slices.Repeat([]float32{-0.5}, features), Highest: slices.Repeat([]float32{0.5}, features),
	}
	for _, value := range normals(batch*features, 12) {
		task.Targets = append(task.Targets, float32(min(max(value, -0.5), 0.5)))
	}
	for _, value := range normals(batch*units, 13) {
		h = append(h, float32(max(value, 0)))
	}
	task.Weigh = func(dst, _ []float32) { copy(dst, h) }
	return task, h
}

// plainLoss is a task's loss in float64, with other values for its weights and then its prototypes.
func plainLoss(task *neural.Task, learnt [][]float64, h []float32) (loss float64) {
	features, prototypes := len(task.Lowest), learnt[len(learnt)-1]
	for i := range len(task.Inputs) / features {
		x := converted[float64](task.Inputs[i*features:][:features])
		var code []float64
		for k, l := range task.Network {
			x = plainLayer(l, learnt[k], x)
			if k == len(task.Network)/2-1 {
				code = x
			}
		}
		for j, output := range x {
			target := task.Targets[i*features+j]
			gap := output - float64(target)
			if isFree := gap < 0 && target == task.Lowest[j] || gap > 0 && target == task.Highest[j]; !isFree {
				loss += float64(task.DecoderWeight) * gap * gap
			}
		}
		units := len(prototypes) / len(code)
		mass, nearness := 0.0, 0.0
		for unit := range units {
			squared := 0.0
			for j, value := range code {
				squared += math.Pow(value-prototypes[unit*len(code)+j], 2)
			}
			loss += float64(h[i*units+unit]) * squared / 2
			mass += float64(h[i*units+unit])
			nearness += math.Exp(-squared / 2)
		}
		loss += float64(task.Repulsion) * mass * math.Log(nearness)
	}
	return loss
}

func plainLayer(l neural.Layer, weights, x []float64) []float64 {
	y := slices.Clone(weights[l.Inputs*l.Outputs:])
	for o := range y {
		for j, value := range x {
			y[o] += value * weights[j*l.Outputs+o]
		}
		if l.Rectified {
			y[o] = max(y[o], 0)
		}
	}
	return y
}

func TestTheTrainersGradientsAreFiniteDifferences(t *testing.T) {
	for _, kernels := range simd.Available() {
		for batch, widths := range map[int][]int{1: {1}, 5: {3}, 16: {19, 9, 2}} {
			task, h := smallTask(kernels, batch, widths...)
			session := must(layer.Trainer{}.Open(task))
			// The second run shows that the session reads the weights as they are now, and keeps nothing of the first.
			for range 2 {
				wantFiniteDifferences(t, task, session, h)
				task.Prototypes[0]++
				task.Network[0].Weights[0]++
			}
			check(t, session.Close())
		}
	}
}

func wantFiniteDifferences(t *testing.T, task *neural.Task, session neural.Session, h []float32) {
	t.Helper()
	const step, within = 1e-7, 2e-4
	loss, gradients, err := session.Gradients()
	check(t, err)
	var learnt [][]float64
	for _, l := range task.Network {
		learnt = append(learnt, converted[float64](l.Weights))
	}
	learnt = append(learnt, converted[float64](task.Prototypes))
	wantNear(t, "loss", []float64{loss}, within, plainLoss(task, learnt, h))
	for k, values := range learnt {
		want := make([]float64, len(values))
		for at, value := range values {
			values[at] = value + step
			above := plainLoss(task, learnt, h)
			values[at] = value - step
			want[at] = (above - plainLoss(task, learnt, h)) / (2 * step)
			values[at] = value
		}
		wantNear(t, "gradient", converted[float64](gradients[k]), within, want...)
	}
}

func TestAPanicInsideTheGraphIsAnError(t *testing.T) {
	task, _ := smallTask(simd.Best(), 2, 3)
	task.Weigh = func(_, _ []float32) { panic("a fault in the operator") }
	session := must(layer.Trainer{}.Open(task))
	defer func() { check(t, session.Close()) }()
	_, _, err := session.Gradients()
	wantError(t, err, "a fault in the operator")
}
