package logicle_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/logicle"
)

// The expected places are those of flowutils.transforms.logicle, version 1.2.2, with a=0.
func TestTheScaleIsThatOfFlowUtils(t *testing.T) {
	values := []float64{-1000, -10, 0, 1, 150, 5000, 1e6, 1e12}
	for scale, places := range map[dataset.LogicleScale][]float64{
		{Top: 262144, Width: 0.5, Decades: 4.5}:   {-0.23211535395, 0.0999179465448, 0.111111111111, 0.112231532149, 0.25114092401, 0.616023436441, 1.12924270857, 2.46258661162},
		{Top: 10000, Width: 1, Decades: 4}:        {-0.239547650948, 0.22875161582, 0.25, 0.252128185922, 0.489293644989, 0.923449252856, 1.50139259036, 3.00140896807},
		{Top: 4194304, Width: 2.25, Decades: 4.5}: {0.499661216189, 0.499996612161, 0.5, 0.500000338784, 0.500050817578, 0.501693913724, 0.779541947115, 2.22637258455},
		{Top: 1024, Width: 0, Decades: 3}:         {-0.996566688152, -0.331394507752, 0, 0.0681415757482, 0.721937035446, 1.22955654387, 1.99656653636, 3.99656653636},
	} {
		table := logicle.NewTable(logicle.NewCurve(scale))
		for k, value := range values {
			if got := table.Scaled(value); !(math.Abs(got-places[k]) < 1e-10) {
				t.Errorf("%+v: %g is at %.12g, want %.12g", scale, value, got, places[k])
			}
			if got := table.Curve().Value(places[k]); !(math.Abs(got-value) < 1e-5+1e-9*math.Abs(value)) {
				t.Errorf("%+v: %g stands for %g, want %g", scale, places[k], got, value)
			}
		}
		if got := table.Scaled(math.NaN()); !math.IsNaN(got) {
			t.Errorf("a gap became %g", got)
		}
	}
}

func TestEveryPlaceOnEveryScaleIsFoundAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		decades := rapid.Float64Range(1, 10).Draw(t, "decades")
		scale := dataset.LogicleScale{
			Top:     math.Pow(10, rapid.Float64Range(-30, 30).Draw(t, "top")),
			Width:   rapid.Float64Range(0, decades/2).Draw(t, "width"),
			Decades: decades,
		}
		curve := logicle.NewCurve(scale)
		table := logicle.NewTable(curve)
		if got := table.Scaled(scale.Top); !(math.Abs(got-1) < 1e-9) {
			t.Fatalf("the top is at %v", got)
		}
		for place := -2.0; place < 3; place += 0.0137 {
			if got := table.Scaled(curve.Value(place)); !(math.Abs(got-place) < 1e-9) {
				t.Fatalf("%v came back as %v", place, got)
			}
		}
	})
}

func TestTheLargestValuesHaveAPlaceOnTheSmallestScale(t *testing.T) {
	table := logicle.NewTable(logicle.NewCurve(dataset.LogicleScale{Top: 1e-100, Width: 0.5, Decades: 10}))
	// They are 200 decades past the top.
	if got := table.Scaled(dataset.LargestValue); !(math.Abs(got-21) < 1e-6) {
		t.Errorf("got %v, want 21", got)
	}
}
