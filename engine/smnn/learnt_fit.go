package smnn

import (
	"cmp"
	"context"

	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/dense"
	"github.com/topolearn/topolearn/engine/smnn/internal/locality"
	"github.com/topolearn/topolearn/engine/smnn/internal/space"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/sparse"
)

const (
	// learntLocality suits a learnt space.
	learntLocality = 0.2
	// linkWidth is the probability under which its logarithm gives way to a line.
	linkWidth = 0.05
	// mostStretched is the features past which a stretch costs more than it gives.
	mostStretched = 512
)

// ownShares are the parts of a vertex's value that may come from its own answer, and not from the smooth fit.
var ownShares = []float64{0, 0.25, 0.5, 0.75, 1}

// variant is one way to make a network from a learnt shape.
type variant struct {
	stretched bool
	ownShare  float64
}

// learntFit chooses a space, and the weights of a network on all the rows, by held-out folds.
type learntFit struct {
	*Config
	*lesson
	algebra dense.Algebra
	folds   folds
	tries   []foldNetwork
}

// draft is a support under a shape, with what its weights can be made from.
type draft struct {
	selection
	curves []prepare.Curve
	// examples has mapped points.
	examples space.Examples
	teacher  *space.Teacher
	smooth   vector.Rows
	known    []bool
}

// foldNetwork is a draft made without a fold, and that fold's coordinates on it.
type foldNetwork struct {
	draft
	shape space.Shape
	held  selection
	// located is by whether the space is stretched.
	located map[bool]*located
}

func (f *learntFit) draft(ctx context.Context, s selection, shape space.Shape, threads int) (d draft, err error) {
	d = draft{selection: f.withEveryClassEarly(s), curves: f.pieces.Curves(shape)}
	d.examples = f.examples(d.selection)
	d.examples.Points = space.Mapped(d.examples.Points, d.curves)
	d.teacher = space.Teach(d.examples, shape, f.algebra)
	d.smooth, d.known, err = d.teacher.Fit(ctx, d.examples.Points, threads)
	return d, err
}

// tryFolds learns everything afresh without each fold.
func (f *learntFit) tryFolds(ctx context.Context) error {
	f.tries = make([]foldNetwork, f.folds.count)
	faults := make([]error, f.folds.count)
	threads := max(1, f.threads()/f.folds.count)
	err := parallel.Blocks(ctx, f.threads(), f.folds.count, 1, func(_, fold, _ int) {
		faults[fold] = f.tryFold(ctx, fold, threads)
	})
	return cmp.Or(err, cmp.Or(faults...))
}

func (f *learntFit) tryFold(ctx context.Context, fold, threads int) (err error) {
	try := &f.tries[fold]
	try.held = f.selected(func(i int) bool { return f.folds.of[i] == fold })
	rest := f.selected(func(i int) bool { return f.folds.of[i] != fold })
	evidence := rest
	if f.byRow {
		evidence = rest.oneByOne()
	}
	try.shape, err = f.pieces.Learn(ctx, f.examples(evidence), exact.NewRandom(f.Seed, "space").Fork(fold), f.algebra)
	if err != nil {
		return err
	}
	if try.draft, err = f.draft(ctx, rest, try.shape, threads); err != nil {
		return err
	}
	keys := make([]uint64, len(try.points))
	for at, p := range try.points {
		keys[at] = f.rows.keys[p]
	}
	support, asked := try.examples.Points, space.Mapped(f.rows.points.Gather(try.held.points), try.curves)
	try.located = map[bool]*located{}
	for _, stretched := range f.stretches() {
		if stretched {
			matrix := try.teacher.Stretch()
			support = f.algebra.Times(support, matrix)
			asked = f.algebra.Times(asked, matrix)
		}
		g := localGeometry(support, cloud.New(support, keys, locality.TieBreak, f.algebra.Kernels), *f.Locality)
		if try.located[stretched], err = g.locate(ctx, search{rows: asked, threads: threads}); err != nil {
			return err
		}
	}
	return nil
}

func (f *learntFit) stretches() []bool {
	if width := f.rows.points.Width; width == 1 || width > mostStretched {
		return []bool{false}
	}
	return []bool{false, true}
}

// weights returns a draft's, not yet calibrated. Those of a target are standardised.
func (f *learntFit) weights(d draft, ownShare float64) vector.Rows {
	weights := vector.NewRows(len(d.points), len(f.centre))
	for t := range weights.Len() {
		share := ownShare
		if !d.known[t] {
			share = 1
		}
		vector.AddScaled(weights.At(t), 1-share, d.smooth.At(t))
		vector.AddScaled(weights.At(t), share, d.examples.Answers.At(t))
	}
	if f.rows.data.Classes() != nil {
		f.restore(weights)
		for at, probability := range weights.Values {
			// This is a logarithm that bears values below 0.
			weights.Values[at] = exact.Asinh(probability / linkWidth)
		}
	}
	return weights
}

// heldOutputs returns what each fold's network gives its held points, one fold after another.
func (f *learntFit) heldOutputs(v variant) vector.Rows {
	outputs := vector.Rows{Width: len(f.centre)}
	logits := make([]float64, outputs.Width)
	for _, try := range f.tries {
		network := sparse.Network{Kernels: f.algebra.Kernels, Weights: f.weights(try.draft, v.ownShare).Values}
		for at := range try.held.points {
			face := try.located[v.stretched].face(at)
			network.Logits(logits, face.Vertices, face.Values)
			outputs.Values = append(outputs.Values, logits...)
		}
	}
	return outputs
}

// choose returns the variant that, once calibrated, does best on the held rows.
func (f *learntFit) choose(ctx context.Context) (variant, calibration, error) {
	var held selection
	for _, try := range f.tries {
		held.points = append(held.points, try.held.points...)
		held.members = append(held.members, try.held.members...)
	}
	answers, masses := f.answers(held)
	var variants []variant
	for _, stretched := range f.stretches() {
		for _, ownShare := range ownShares {
			variants = append(variants, variant{stretched, ownShare})
		}
	}
	fit := calibrating.byNewton
	if f.rows.data.Classes() == nil {
		fit = calibrating.byLine
		f.standardise(answers)
	} else if f.neighboursMislead() {
		// A smooth fit would wipe out every label, even for the training rows.
		variants = []variant{{ownShare: 1}}
	}
	calibrations := make([]calibration, len(variants))
	err := parallel.Blocks(ctx, f.threads(), len(variants), 1, func(_, k, _ int) {
		calibrations[k] = fit(calibrating{f.algebra, f.heldOutputs(variants[k]), answers, masses})
	})
	best := 0
	for k := range variants {
		if calibrations[k].loss < calibrations[best].loss {
			best = k
		}
	}
	return variants[best], calibrations[best], err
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
