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
)

const (
	// learntLocality suits a learnt space.
	learntLocality = 0.2
	// linkWidth is the probability under which its logarithm gives way to a line.
	linkWidth = 0.05
	// mostStretched is the features past which a stretch costs more than it gives.
	mostStretched = 512
)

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
	// scoredBy is what the other folds chose, since its own rows would flatter their choice.
	scoredBy candidate
}

func (f *learntFit) draft(ctx context.Context, s selection, shape space.Shape, threads int) (d draft, err error) {
	d = draft{selection: f.withEveryClassEarly(s), curves: f.pieces.Curves(shape)}
	d.examples = f.examples(d.selection)
	d.examples.Points = space.Mapped(d.examples.Points, d.curves)
	if d.teacher, err = space.Teach(ctx, d.examples, shape, f.Backend, threads); err != nil {
		return d, err
	}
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
		if try.located[stretched], err = g.locate(ctx, search{rows: asked, device: f.Backend, threads: threads}); err != nil {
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

// weights blends a draft's smooth fit with its own answers. The result is not yet calibrated, and for a target it is standardised.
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
			// Asinh is like a logarithm, but also takes the values of 0 or less that a smooth fit can give.
			weights.Values[at] = exact.Asinh(probability / linkWidth)
		}
	}
	return weights
}
