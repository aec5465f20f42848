package layer_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestAnySolverTrainsALayerThatBecomesAModel(t *testing.T) {
	for name, f := range forms() {
		rate := gorgonia.WithLearnRate(0.02)
		for _, solver := range []gorgonia.Solver{
			gorgonia.NewAdamSolver(rate), gorgonia.NewMomentum(rate), gorgonia.NewRMSPropSolver(rate), gorgonia.NewVanillaSolver(rate),
		} {
			values := normals(rows*width, 1)
			l := f.on(f.start(t), matrix(gorgonia.NewGraph(), "codes", tensor.Float32, width, values))
			machine := descend(t, l.Loss, l.Prototypes)
			first := numbers(l.Loss.Value())[0]
			for range 30 {
				check(t, solver.Step([]gorgonia.ValueGrad{l.Prototypes}))
				machine.Reset()
				check(t, machine.RunAll())
			}
			if last := numbers(l.Loss.Value())[0]; !(last < 0.95*first) {
				t.Errorf("%s, %T: the loss went from %g to %g", name, solver, first, last)
			}
			path := filepath.Join(t.TempDir(), "layer.topo")
			check(t, must(l.Model(t.Context(), f.data(values))).Save(path))
			model := must(stm.Load(path))
			wantNear(t, name+": prototypes", slices.Concat(model.Prototypes()...), 1e-6, numbers(l.Prototypes.Value())...)
			for i, prediction := range must(model.Predict(t.Context(), f.data(values), nil)) {
				if winner := int(numbers(l.Winners.Value())[i]); winner != prediction.Unit && !f.config.WinnerInClass {
					t.Errorf("%s: row %d wins unit %d of the layer and %d of the model", name, i, winner, prediction.Unit)
				}
			}
		}
	}
}

func TestTheRadiusFollowsTheMapsSchedule(t *testing.T) {
	f := form{config: stm.Config{Grid: stm.Rect(2, 2), Sigma: &stm.Schedule{Start: 4, End: 1}}}
	l := f.on(f.start(t), matrix(gorgonia.NewGraph(), "codes", tensor.Float64, width, normals(width, 1)))
	radii := []float64{l.Sigma}
	for step := range 3 {
		l.Anneal(step, 3)
		radii = append(radii, l.Sigma)
	}
	wantNear(t, "radii", radii, 1e-12, 1, 4, 2, 1)
}

func TestTwoLayersOnTheSameCodesStayApart(t *testing.T) {
	f := forms()["som"]
	start, codes := f.start(t), matrix(gorgonia.NewGraph(), "codes", tensor.Float64, width, normals(rows*width, 1))
	narrow, wide := f.on(start, codes), f.on(start, codes)
	narrow.Sigma, wide.Sigma = 0, 1e9
	descend(t, must(gorgonia.Add(narrow.Loss, wide.Loss)), narrow.Prototypes, wide.Prototypes)
	wantNear(t, "least activations", []float64{slices.Min(numbers(narrow.Activation.Value())), slices.Min(numbers(wide.Activation.Value()))}, 1e-9, 0, 1)
}

func TestCodesMayBeAViewOrASingleRow(t *testing.T) {
	f, values := forms()["som"], normals(2*(width+1), 1)
	start := f.start(t)
	loss := func(codes *gorgonia.Node) float64 {
		l := f.on(start, codes)
		descend(t, l.Loss, l.Prototypes)
		return numbers(l.Loss.Value())[0]
	}
	alone := func(row []float64) float64 {
		return loss(matrix(gorgonia.NewGraph(), "row", tensor.Float64, width, row))
	}
	sliced := must(gorgonia.Slice(matrix(gorgonia.NewGraph(), "wide", tensor.Float64, width+1, values), nil, gorgonia.S(1, width+1)))
	turned := must(gorgonia.Transpose(matrix(gorgonia.NewGraph(), "tall", tensor.Float64, 2, []float64{values[1], values[5], values[2], values[6], values[3], values[7]})))
	want := alone(values[1:4]) + alone(values[5:8])
	wantNear(t, "losses", []float64{loss(sliced), loss(turned)}, 1e-12, want, want)
}

func TestWhatCannotBeALayerIsRefused(t *testing.T) {
	f, g := forms()["stm"], gorgonia.NewGraph()
	codes, anchors := matrix(g, "codes", tensor.Float64, width, normals(rows*width, 1)), matrix(g, "anchors", tensor.Float64, 2, f.anchors)
	for message, config := range map[string]stm.Config{
		"dataset.ScaleNone":    {},
		"no other preparation": {Preparation: dataset.Preparation{Scale: dataset.ScaleNone, Components: 2}},
		"codes as they are":    {Preparation: dataset.Preparation{Scale: dataset.ScaleNone, Layers: []dataset.Layer{{Name: "first", Columns: []string{"x1"}, Weight: 1}}}},
		"Euclidean distance":   {Metric: stm.Cosine},
		"no custom operator":   {Preparation: unscaled, Operator: func(stm.Match, []float64) {}},
		"som has no anchors":   {Preparation: unscaled, Kind: stm.SOM},
	} {
		_, err := layer.New(must(stm.Fit(t.Context(), f.data(normals(rows*width, 1)), config)), codes, anchors)
		wantError(t, err, message)
	}
	for message, nodes := range map[string][2]*gorgonia.Node{
		"must be a matrix of float32": {gorgonia.NewVector(g, tensor.Float64, gorgonia.WithShape(width), gorgonia.WithName("vector"))},
		"2 columns but the map has 3": {anchors},
		"24 rows of 2 coordinates":    {codes, codes},
	} {
		_, err := layer.New(f.start(t), nodes[0], nodes[1])
		wantError(t, err, message)
	}
}

func TestARunThatCannotBeRightStops(t *testing.T) {
	run := func(code, anchor, sigma float64, newMachine func(*gorgonia.ExprGraph) gorgonia.VM) error {
		f, g := forms()["stm"], gorgonia.NewGraph()
		f.anchors = []float64{0, anchor}
		l := f.on(f.start(t), matrix(g, "codes", tensor.Float64, width, []float64{0, 0, code}))
		l.Sigma = sigma
		// A Lisp machine would take an unused matrix for a cost, and refuse for that.
		must(gorgonia.Sum(l.Winners))
		must(gorgonia.Sum(l.Activation))
		machine := newMachine(g)
		defer func() { check(t, machine.Close()) }()
		return machine.RunAll()
	}
	tape := func(g *gorgonia.ExprGraph) gorgonia.VM { return gorgonia.NewTapeMachine(g) }
	wantError(t, run(math.NaN(), 0, 1, tape), "not finite")
	wantError(t, run(0, 7, 1, tape), "off the 3x4 grid")
	wantError(t, run(0, 0, -1, tape), "sigma is -1")
	wantError(t, run(0, 0, 1, func(g *gorgonia.ExprGraph) gorgonia.VM { return gorgonia.NewLispMachine(g) }), "tape machine")
}
