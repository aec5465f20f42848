package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
)

func TestAColourScaleLeavesOutOnlyWildValues(t *testing.T) {
	for name, c := range map[string]struct {
		values []float64
		want   span
	}{
		"one high":               {[]float64{3, 1, 2, 4, 5, 1e6, math.NaN()}, span{1, 5}},
		"one at each end":        {[]float64{-9999, 1, 2, 3, 4, 5, 6, 1e6}, span{1, 6}},
		"a long tail":            {[]float64{1, 2, 4, 8, 16, 32, 64, 128}, span{1, 128}},
		"a rare flag":            {[]float64{0.001, 0.002, 0.003, 0.004, 0.005, 1}, span{0.001, 1}},
		"an amount, mostly none": {[]float64{0, 1e-30, 1e-20, 1e-12, 1e-6, 1e-3, 500}, span{0, 500}},
		"too few to tell":        {[]float64{1, 2, 1e6}, span{1, 1e6}},
	} {
		if got := tameSpanOf(c.values); got != c.want {
			t.Errorf("%s: the scale is %v, want %v", name, got, c.want)
		}
	}
}

func TestOnlyCurvesShareAScale(t *testing.T) {
	peak := func(j float64) float64 { return math.Exp(-(j - 15) * (j - 15) / 20) }
	jagged := func(j float64) float64 { return math.Mod(j*j*7, 11) }
	for name, c := range map[string]struct {
		format string
		step   int
		value  func(j float64) float64
		want   bool
	}{
		"a smooth peak":           {"band %d", 1, peak, true},
		"jagged, by wavelength":   {"%d", -4, jagged, true},
		"jagged, merely numbered": {"%d", 1, jagged, false},
		"one large column":        {"x%d", 1, func(j float64) float64 { return 1e5 * math.Floor(peak(j)) }, false},
		"two blocks":              {"x%d", 1, func(j float64) float64 { return 1000*math.Floor(j/15) + jagged(j) }, false},
	} {
		var columns []dataset.Column
		var row []float64
		for j := range 30 {
			columns = append(columns, dataset.Column{Name: fmt.Sprintf(c.format, c.step*j)})
			row = append(row, c.value(float64(j)))
		}
		if got := isSeries(columns, [][]float64{row, blankRow(30)}); got != c.want {
			t.Errorf("%s: taken for a curve: %t", name, got)
		}
	}
}

func TestYearsAreNotGroupedAndCloseValuesDiffer(t *testing.T) {
	if got := apart(2009, 25000, 1.0001, 1.0002, 1.0002); !slices.Equal(got, []string{"2009", "25,000", "1.0001", "1.0002", "1.0002"}) {
		t.Errorf("got %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		digits := rapid.IntRange(1, 999_999).Draw(t, "digits")
		scale := math.Pow10(rapid.IntRange(-12, 6).Draw(t, "power"))
		var shown [2]float64
		for k, text := range apart(float64(digits)*scale, float64(digits+1)*scale) {
			shown[k], _ = strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
		}
		if !(shown[0] < shown[1] && math.Abs(shown[0]/scale-float64(digits)) <= 0.005*float64(digits)) {
			t.Fatalf("%d and the next, times %g, show as %v", digits, scale, shown)
		}
	})
}
