package backendtest

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
)

const simplicialTolerance = 1e-9

type simplicialCase struct {
	name                                   string
	rows, vertices, classes, longest, cuts int
	// unbatched rows come after the last batch.
	unbatched         int
	weightScale, rate float64
	loss              backend.Loss
	weighsRows        bool
}

func simplicialCases() []simplicialCase {
	return []simplicialCase{
		{name: "ragged", rows: 331, vertices: 97, classes: 7, longest: 9, cuts: 5, weightScale: 1, rate: 0.1},
		{name: "one of each", rows: 1, vertices: 1, classes: 1, longest: 1, weightScale: 1, rate: 0.1},
		{name: "small support, damped", rows: 517, vertices: 5, classes: 3, longest: 3, cuts: 1, weightScale: 1, rate: 0.5},
		{name: "many classes and entries", rows: 45, vertices: 150, classes: 71, longest: 70, cuts: 2, weightScale: 3, rate: 0.1},
		{name: "empty batches", rows: 6, vertices: 11, classes: 2, longest: 3, cuts: 15, weightScale: 1, rate: 1},
		{name: "rows in no batch", rows: 50, vertices: 13, classes: 4, longest: 4, cuts: 2, unbatched: 19, weightScale: 1, rate: 0.1},
		{name: "huge logits", rows: 40, vertices: 13, classes: 4, longest: 4, cuts: 3, weightScale: 2000, rate: 0.1},
		{name: "weighted rows", rows: 131, vertices: 17, classes: 3, longest: 5, cuts: 3, weightScale: 1, rate: 0.5, weighsRows: true},
		{name: "targets", rows: 131, vertices: 17, classes: 1, longest: 5, cuts: 3, weightScale: 1, rate: 0.5, loss: backend.SquaredError},
		{name: "weighted targets", rows: 77, vertices: 9, classes: 1, longest: 4, cuts: 2, weightScale: 1, rate: 0.5, loss: backend.SquaredError, weighsRows: true},
	}
}

func (c simplicialCase) problem() (spec backend.SimplicialSpec, weights []float64) {
	r := rand.New(rand.NewPCG(uint64(c.rows), uint64(c.vertices)))
	xi := backend.Coordinates{Starts: []int{0}}
	for i := range c.rows {
		entries := 1 + r.IntN(c.longest)
		if i%17 == 5 {
			entries = 0
		}
		for _, vertex := range r.Perm(c.vertices)[:entries] {
			xi.Vertices = append(xi.Vertices, int32(vertex))
			xi.Values = append(xi.Values, 2*r.Float64()/float64(entries))
		}
		xi.Starts = append(xi.Starts, len(xi.Values))
	}
	batched := c.rows - c.unbatched
	starts := append(generate(c.cuts, func() int { return r.IntN(batched + 1) }), 0, batched)
	slices.Sort(starts)
	spec = backend.SimplicialSpec{Coordinates: xi, Vertices: c.vertices, Classes: c.classes, BatchStarts: starts, Loss: c.loss}
	if c.loss == backend.SquaredError {
		spec.Targets = generate(c.rows, r.NormFloat64)
	} else {
		spec.Labels = generate(c.rows, func() int32 { return r.Int32N(int32(c.classes)) })
	}
	if c.weighsRows {
		spec.RowWeights = generate(c.rows, r.ExpFloat64)
	}
	return spec, generate(c.vertices*c.classes, func() float64 { return c.weightScale * r.NormFloat64() })
}

func referenceLogits(spec backend.SimplicialSpec, weights []float64) []float64 {
	xi := spec.Coordinates
	logits := make([]float64, xi.Rows()*spec.Classes)
	for i := range xi.Rows() {
		for entry := xi.Starts[i]; entry < xi.Starts[i+1]; entry++ {
			for class := range spec.Classes {
				logits[i*spec.Classes+class] += xi.Values[entry] * weights[int(xi.Vertices[entry])*spec.Classes+class]
			}
		}
	}
	return logits
}

// referenceLoss returns a row's loss, and what the step takes for its slope by each logit.
func referenceLoss(spec backend.SimplicialSpec, i int, logits []float64) (loss float64, slopes []float64) {
	if spec.Loss == backend.SquaredError {
		miss := logits[0] - spec.Targets[i]
		return miss * miss, []float64{miss / 2}
	}
	top, total := slices.Max(logits), 0.0
	for _, logit := range logits {
		total += math.Exp(logit - top)
	}
	for _, logit := range logits {
		slopes = append(slopes, math.Exp(logit-top)/total)
	}
	slopes[spec.Labels[i]]--
	return top + math.Log(total) - logits[spec.Labels[i]], slopes
}

func referenceStep(spec backend.SimplicialSpec, weights []float64, batch int, rate float64) (loss float64) {
	xi, logits := spec.Coordinates, referenceLogits(spec, weights)
	gradient, mass := make([]float64, len(weights)), make([]float64, spec.Vertices)
	for i := spec.BatchStarts[batch]; i < spec.BatchStarts[batch+1]; i++ {
		rowWeight := 1.0
		if spec.RowWeights != nil {
			rowWeight = spec.RowWeights[i]
		}
		rowLoss, slopes := referenceLoss(spec, i, logits[i*spec.Classes:][:spec.Classes])
		loss += rowWeight * rowLoss
		for entry := xi.Starts[i]; entry < xi.Starts[i+1]; entry++ {
			vertex := int(xi.Vertices[entry])
			mass[vertex] += rowWeight * xi.Values[entry]
			for class, slope := range slopes {
				gradient[vertex*spec.Classes+class] += rowWeight * xi.Values[entry] * slope
			}
		}
	}
	for i := range weights {
		weights[i] -= rate * gradient[i] / max(1, rate*mass[i/spec.Classes]/2)
	}
	return loss
}

func checkSimplicial(t *testing.T, device backend.Backend, c simplicialCase) {
	can := backend.CapabilitiesOf(device)
	if can.CheckLoss(c.loss) != nil || c.weighsRows && !can.WeighsRows {
		t.Skip("the backend does not offer this")
	}
	spec, want := c.problem()
	start := slices.Clone(want)
	// Two epochs, the second with its batches the other way round.
	var order []int
	for batch := range len(spec.BatchStarts) - 1 {
		order = append(order, batch)
	}
	for batch := range slices.Backward(order) {
		order = append(order, batch)
	}
	wantLoss := 0.0
	for _, batch := range order {
		wantLoss += referenceStep(spec, want, batch, c.rate)
	}

	open := func(spec backend.SimplicialSpec, weights []float64) backend.SimplicialSession {
		session, err := device.OpenSimplicial(t.Context(), spec)
		must(t, err)
		t.Cleanup(func() { must(t, session.Close()) })
		must(t, session.SetWeights(weights))
		return session
	}
	checkLogits := func(what string, session backend.SimplicialSession, weights []float64) {
		logits := make([]float64, c.rows*c.classes)
		must(t, session.Predict(t.Context(), logits))
		near(t, what, logits, referenceLogits(spec, weights), simplicialTolerance)
	}
	var runs [2][]float64
	for run := range runs {
		session := open(spec, start)
		loss, err := session.Step(t.Context(), order, c.rate)
		must(t, err)
		near(t, "loss", []float64{loss}, []float64{wantLoss}, simplicialTolerance)
		runs[run] = make([]float64, len(want))
		must(t, session.Weights(runs[run]))
		near(t, "weights", runs[run], want, simplicialTolerance)
		checkLogits("trained logits", session, want)
	}
	same(t, "weights of a second run", runs[1], runs[0])

	unlabelled := spec
	unlabelled.Labels, unlabelled.Targets, unlabelled.BatchStarts = nil, nil, nil
	checkLogits("logits without labels", open(unlabelled, start), start)
}

func checkUnknownLoss(t *testing.T, device backend.Backend) {
	spec, _ := simplicialCases()[0].problem()
	spec.Loss = -1
	if _, err := device.OpenSimplicial(t.Context(), spec); !errors.Is(err, backend.ErrUnsupported) {
		t.Errorf("got %v, want backend.ErrUnsupported", err)
	}
}
