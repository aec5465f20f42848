package smnn

import (
	"cmp"
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/sparse"
)

// ownShares are the parts of a vertex's value that may come from its own answer, and not from the smooth fit.
var ownShares = []float64{0, 0.25, 0.5, 0.75, 1}

// variant is one way to make a network from a learnt shape.
type variant struct {
	stretched bool
	ownShare  float64
}

// candidate is a variant, calibrated on the held rows.
type candidate struct {
	variant
	calibration calibration
	// losses holds each fold's part of the calibration's loss, so that a fold can be scored by the others' choice.
	losses []float64
}

func (f *learntFit) variants() (variants []variant) {
	if f.rows.data.Classes() != nil && f.neighboursMislead() {
		// A smooth fit would wipe out every label, even for the training rows.
		return []variant{{ownShare: 1}}
	}
	for _, stretched := range f.stretches() {
		for _, ownShare := range ownShares {
			variants = append(variants, variant{stretched, ownShare})
		}
	}
	return variants
}

// choose returns the candidate that does best on the held rows, and gives each fold one to be scored by.
func (f *learntFit) choose(ctx context.Context) (candidate, error) {
	var held selection
	for _, try := range f.tries {
		held.points = append(held.points, try.held.points...)
		held.members = append(held.members, try.held.members...)
	}
	answers, masses := f.answers(held)
	if f.rows.data.Classes() == nil {
		f.standardise(answers)
	}
	variants := f.variants()
	candidates := make([]candidate, len(variants))
	err := parallel.Blocks(ctx, f.threads(), len(variants), 1, func(_, k, _ int) {
		candidates[k] = f.calibrate(variants[k], answers, masses)
	})
	if err != nil {
		return candidate{}, err
	}
	for fold := range f.tries {
		f.tries[fold].scoredBy = slices.MinFunc(candidates, func(a, b candidate) int {
			return cmp.Compare(a.calibration.loss-a.losses[fold], b.calibration.loss-b.losses[fold])
		})
	}
	return slices.MinFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.calibration.loss, b.calibration.loss) }), nil
}

// calibrate takes the held points' answers and masses, one fold after another.
func (f *learntFit) calibrate(v variant, answers vector.Rows, masses []float64) candidate {
	rows := calibrating{f.algebra, vector.Rows{Width: answers.Width}, answers, masses}
	for _, try := range f.tries {
		rows.outputs.Values = append(rows.outputs.Values, f.heldOutputs(try, v).Values...)
	}
	c := candidate{variant: v}
	if f.rows.data.Classes() == nil {
		c.calibration = rows.byLine()
	} else {
		c.calibration = rows.byNewton()
	}
	first := 0
	for _, try := range f.tries {
		end := first + len(try.held.points)
		c.losses = append(c.losses, rows.slice(first, end).lossUnder(c.calibration))
		first = end
	}
	return c
}

// heldOutputs returns what a fold's network gives its held points.
func (f *learntFit) heldOutputs(try foldNetwork, v variant) vector.Rows {
	outputs := vector.NewRows(len(try.held.points), len(f.centre))
	network := sparse.Network{Kernels: f.algebra.Kernels, Weights: f.weights(try.draft, v.ownShare).Values}
	for at := range outputs.Len() {
		face := try.located[v.stretched].face(at)
		network.Logits(outputs.At(at), face.Vertices, face.Values)
	}
	return outputs
}

// neighboursMislead applies the rule of [misleads] to the held points.
func (f *learntFit) neighboursMislead() bool {
	agreement, tried := make([]float64, len(f.centre)), make([]int, len(f.centre))
	for _, try := range f.tries {
		for at, p := range try.held.points {
			class, face := f.classes[p], try.located[false].face(at)
			tried[class]++
			for k, vertex := range face.Vertices {
				if f.classes[try.points[vertex]] == class {
					agreement[class] += face.Values[k]
				}
			}
		}
	}
	return misleads(agreement, tried)
}

// finish calibrates some weights or outputs, and gives those of a target its units.
func (f *learntFit) finish(values vector.Rows, c calibration) {
	c.apply(values)
	if f.rows.data.Classes() == nil {
		f.restore(values)
	}
}
