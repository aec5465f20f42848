package layer_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/engine/stm"
)

const rows, width = 24, 3

var unscaled = dataset.Preparation{Scale: dataset.ScaleNone}

// must unwraps a call that only a broken test or product makes fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func normals(count int, seed uint64) []float64 {
	random, values := rand.New(rand.NewPCG(seed, 0)), make([]float64, count)
	for at := range values {
		values[at] = random.NormFloat64()
	}
	return values
}

// form is a kind of map with its codes, and their anchors if it takes any.
type form struct {
	config      stm.Config
	description dataset.Description
	anchors     []float64
}

func forms() map[string]form {
	grid, points := stm.Rect(3, 4), map[string]stm.Point{"a": {0, 0.2}, "b": {2, 1}, "c": {0.5, 3}, "": {math.NaN(), math.NaN()}}
	var byClass, byRow form
	byRow.description.AnchorValues = []dataset.NumberColumn{{Name: "down"}, {Name: "along"}}
	for i := range rows {
		// Most rows are unlabelled, so that their weight is under 1.
		label := []string{"a", "b", "c", "", "", "", "", ""}[i%8]
		byClass.description.Labels, byClass.anchors = append(byClass.description.Labels, label), append(byClass.anchors, points[label]...)
		for axis, value := range []float64{float64(i%5) / 2, float64(i%7) / 2} {
			byRow.description.AnchorValues[axis].Values, byRow.anchors = append(byRow.description.AnchorValues[axis].Values, value), append(byRow.anchors, value)
		}
	}
	delete(points, "")
	byClass.config, byRow.config = stm.Config{Grid: grid, Anchors: points, AnchorSigma: 1}, stm.Config{Grid: grid}
	inClass := byClass
	inClass.config.WinnerInClass = true
	return map[string]form{
		"kmeans":          {config: stm.Config{Kind: stm.KMeans, Units: 5}},
		"som":             {config: stm.Config{Grid: grid}},
		"hex bubble":      {config: stm.Config{Grid: stm.Grid{Rows: 4, Columns: 3, Hex: true, Torus: true}, Kernel: stm.Bubble}},
		"stm":             byClass,
		"winner in class": inClass,
		"row anchors":     byRow,
	}
}

func (f form) data(values []float64) *dataset.Dataset {
	return must(dataset.New(values, width, f.description))
}

// start returns an untrained map, on other rows than the tests' codes.
func (f form) start(t *testing.T) *stm.Model {
	f.config.Preparation, f.config.Epochs = unscaled, stm.NoEpochs
	f.config.Prototypes = must(dataset.New(normals(width*max(f.config.Units, f.config.Grid.Units()), 9), width, dataset.Description{}))
	return must(stm.Fit(t.Context(), f.data(normals(rows*width, 8)), f.config))
}

// on puts the form's layer on some codes.
func (f form) on(start *stm.Model, codes *gorgonia.Node) *layer.Layer {
	var anchors *gorgonia.Node
	if f.anchors != nil {
		anchors = matrix(codes.Graph(), "anchors", codes.Dtype(), 2, f.anchors)
	}
	return must(layer.New(start, codes, anchors))
}

func matrix(g *gorgonia.ExprGraph, name string, of tensor.Dtype, columns int, values []float64) *gorgonia.Node {
	var backing any = slices.Clone(values)
	if of == tensor.Float32 {
		narrow := make([]float32, len(values))
		for at, value := range values {
			narrow[at] = float32(value)
		}
		backing = narrow
	}
	return gorgonia.NodeFromAny(g, tensor.New(tensor.WithShape(len(values)/columns, columns), tensor.WithBacking(backing)), gorgonia.WithName(name))
}

func numbers(value gorgonia.Value) (all []float64) {
	switch data := value.Data().(type) {
	case []float32:
		for _, number := range data {
			all = append(all, float64(number))
		}
		return all
	case float32:
		return []float64{float64(data)}
	case float64:
		return []float64{data}
	}
	return slices.Clone(value.Data().([]float64))
}

// descend returns a machine that has run once, with the cost's gradients for the weights.
func descend(t *testing.T, cost *gorgonia.Node, weights ...*gorgonia.Node) gorgonia.VM {
	t.Helper()
	must(gorgonia.Grad(cost, weights...))
	machine := gorgonia.NewTapeMachine(cost.Graph(), gorgonia.BindDualValues(weights...))
	t.Cleanup(func() { check(t, machine.Close()) })
	check(t, machine.RunAll())
	return machine
}

func wantNear(t *testing.T, what string, got []float64, within float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= within }) {
		t.Fatalf("%s: got %v, want %v to within %g", what, got, want, within)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}
