package prepare_test

import (
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
)

func logicleOf(scales []dataset.LogicleScale, columns ...string) dataset.Preparation {
	return dataset.Preparation{Scale: dataset.ScaleNone, Transforms: []dataset.Transform{{Function: dataset.Logicle, Columns: columns, Scales: scales}}}
}

func TestLogicleTakesAGivenScaleAndGoesBack(t *testing.T) {
	usual := []dataset.LogicleScale{{Top: 262144, Width: 0.5, Decades: 4.5}}
	f := fit(t, dataset.Schema{}, logicleOf(usual, "1", "3"), []float64{1, 2, 3})
	// FlowUtils puts 5000 there.
	f.maps(t, []float64{5000, 7, 0}, 0.616023436441, 7, 0.5/4.5)
	f.inverts(t, []float64{0.616023436441, 7, 1}, 5000, 7, 262144)
	if f.FormatVersion() != 2 {
		t.Errorf("the format is %d, though the first release lacks the step", f.FormatVersion())
	}
}

func TestLogicleIsWideWhereNegativeValuesSpread(t *testing.T) {
	var rows [][]float64
	for i := range 200 {
		x := float64(i - 100)
		rows = append(rows, []float64{10 * x, x / 1000, 1000 * (x + 100), nan})
	}
	// A wild value moves neither the top nor a width.
	rows[0][0], rows[0][2], rows[1][2], rows[0][3] = -1e9, -5000, 1e9, 1
	f := fit(t, dataset.Schema{Missing: dataset.MissingKeep}, logicleOf(nil, "1..4"), rows...)
	// The sixth lowest of the first column's 100 negative values is -950.
	wide := math.Round(100*(4.5-math.Log10(262144.0/950))/2) / 100
	var want []dataset.LogicleScale
	for _, width := range []float64{wide, 0, 0.5, 0.5} {
		want = append(want, dataset.LogicleScale{Top: 262144, Width: width, Decades: 4.5})
	}
	if got := f.Settings().Transforms[0].Scales; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	mentions(t, f.notices, "top 262144, 4.5 decades, widths x1 1.03, x2 0, x3 0.5")
}

func TestLogicleRefusesWhatMakesNoScale(t *testing.T) {
	usual := dataset.LogicleScale{Top: 100, Width: 1, Decades: 4}
	for want, scales := range map[string][]dataset.LogicleScale{
		"the top of logicle is 0":     {{Width: 1, Decades: 4}},
		"the width of logicle is 3":   {{Top: 100, Width: 3, Decades: 4}},
		"the width of logicle is NaN": {{Top: 100, Width: nan, Decades: 4}},
		"logicle has 400 decades":     {{Top: 100, Width: 1, Decades: 400}},
		"2 scales for 3 columns":      {usual, usual},
	} {
		_, err := tryFit(dataset.Schema{}, logicleOf(scales, "1..3"), []float64{1, 2, 3})
		mentions(t, err, want)
	}
}
