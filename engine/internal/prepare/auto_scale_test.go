package prepare_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/internal/prepare"
)

var fillsGaps = dataset.Schema{Missing: dataset.MissingMean}

func TestAutoLeavesAColumnOfZeroAndOne(t *testing.T) {
	rare := column(append(make([]float64, 99), 1)...)
	auto := fit(t, dataset.Schema{}, dataset.Preparation{}, rare...)
	auto.maps(t, []float64{1}, 1)
	auto.maps(t, []float64{0}, 0)
	mentions(t, auto.notices, "columns of 0 and 1 (1 of 1)")
	fit(t, dataset.Schema{}, auto.Settings(), rare...).maps(t, []float64{1}, 1)
	fit(t, dataset.Schema{}, dataset.Preparation{Scale: dataset.ScaleStandard}, rare...).maps(t, []float64{1}, math.Sqrt(99))

	withGap := fit(t, fillsGaps, dataset.Preparation{}, []float64{0, 2}, []float64{1, 2}, []float64{nan, 2})
	withGap.maps(t, []float64{1, 2}, 1, 0)
	withGap.maps(t, []float64{nan, 2}, 0.5, 0)
	// A share is a measurement.
	fit(t, dataset.Schema{}, dataset.Preparation{}, column(0, 0.5, 1)...).maps(t, []float64{1}, math.Sqrt(1.5))
}

func TestRoundingNoiseIsAConstant(t *testing.T) {
	for _, scale := range []dataset.Scale{dataset.ScaleAuto, dataset.ScaleStandard, dataset.ScaleMinMax, dataset.ScaleRobust} {
		for _, pair := range [][]float64{{0.3, 0.30000000000000004}, {1e20, math.Nextafter(1e20, 2e20)}, {0, 0x1p-54}} {
			mapper := fit(t, dataset.Schema{}, dataset.Preparation{Scale: scale}, column(slices.Repeat(pair, 6)...)...).NewMapper()
			for _, value := range pair {
				got, err := mapper.Apply([]float64{value})
				if err != nil || !(math.Abs(got[0]) < 1e-6) {
					t.Errorf("%s: %g of %g became %v, %v", scale, value, pair, got, err)
				}
			}
		}
	}
}

func TestAutoScalesByTheValuesThatAreNotWild(t *testing.T) {
	// These have mean 10 and deviation 5.
	tame := slices.Repeat([]float64{5, 15}, 30)
	for _, wild := range [][]float64{{-9999}, {1e30}, {-9999, -9999, 9999}, {200, 1e6, 1e12}} {
		f := fit(t, dataset.Schema{}, dataset.Preparation{}, column(slices.Concat(tame, wild)...)...)
		f.maps(t, []float64{20}, 2)
		mentions(t, f.notices, fmt.Sprintf("scaled without %d of its values", len(wild)))
	}
	fit(t, dataset.Schema{}, dataset.Preparation{}, column(5, 15, 5, 15, 5, 15, -9999)...).maps(t, []float64{20}, 2)
	fit(t, dataset.Schema{}, dataset.Preparation{}, column(append(slices.Repeat([]float64{0, 1}, 30), -9999)...)...).maps(t, []float64{1}, 1)
}

func TestAStrayIsDrawnInAndAFarRowIsNot(t *testing.T) {
	// Both columns have mean 10 and deviation 5.
	tame := slices.Repeat([][]float64{{5, 5}, {15, 5}, {5, 15}, {15, 15}}, 24)
	strays := fit(t, dataset.Schema{}, dataset.Preparation{}, append(slices.Clone(tame), [][]float64{{-9999, 5}, {-9999, 15}, {-9999, 5}, {-9999, 15}}...)...)
	// This is where standardising the whole column would put them.
	standard := -0.96 * 10009 / math.Sqrt(0.96*25+0.96*0.04*10009*10009)
	strays.maps(t, []float64{-9999, 5}, standard, -1)
	strays.maps(t, []float64{5, 5}, -1, -1)
	strays.maps(t, []float64{110, 5}, 20, -1)
	strays.inverts(t, []float64{standard, -1}, -9999, 5)
	if got := strays.Invert([]float64{-1e9, 0})[0]; math.IsInf(got, 0) || !(got < -9999) {
		t.Errorf("a very far point went back to %g", got)
	}

	farRow := fit(t, dataset.Schema{}, dataset.Preparation{}, append(slices.Clone(tame), []float64{5010, 5010})...)
	farRow.maps(t, []float64{5010, 5010}, 1000, 1000)
	if strays.FormatVersion() != 2 || farRow.FormatVersion() != 1 {
		t.Errorf("the versions are %d and %d", strays.FormatVersion(), farRow.FormatVersion())
	}
}

func TestAPlaceholderIsWildInUpToAQuarterOfTheRows(t *testing.T) {
	tame := slices.Repeat([]float64{5, 15}, 30)
	for _, code := range []float64{-9999, 9999} {
		fit(t, dataset.Schema{}, dataset.Preparation{}, column(append(slices.Repeat([]float64{code}, 20), tame...)...)...).maps(t, []float64{20}, 2)
	}
	flags := slices.Repeat([]float64{0, 0, 0, 0, 1}, 12)
	fit(t, dataset.Schema{}, dataset.Preparation{}, column(append(flags, -9999)...)...).maps(t, []float64{1}, 1)
}

func TestAGapIsFilledWithoutTheWildValues(t *testing.T) {
	rows := slices.Repeat([][]float64{{5, 2}, {15, 2}}, 30)
	f := fit(t, fillsGaps, dataset.Preparation{}, append(rows, []float64{-9999, 2}, []float64{nan, 2})...)
	f.maps(t, []float64{nan, 2}, 0, 0)
	f.inverts(t, []float64{0, 0}, 10, 2)
}

func TestAWildValueTakesNoPrincipalAxis(t *testing.T) {
	// The first two columns rise together, and the third has nothing to do with them.
	rows := slices.Repeat([][]float64{{-1, -1, -1}, {-1, -1, 1}, {1, 1, -1}, {1, 1, 1}}, 15)
	rows = append(rows, []float64{-1, -1, -9999}, []float64{1, 1, -9999})
	fit(t, dataset.Schema{}, dataset.Preparation{Components: 1}, rows...).maps(t, []float64{1, 1, 1}, math.Sqrt2)
}

func TestAutoStandardisesCleanColumns(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var rows [][]float64
	for range 3000 {
		rows = append(rows, []float64{random.NormFloat64(), math.Exp(random.NormFloat64()), float64(random.IntN(3)), 7})
	}
	auto := fit(t, dataset.Schema{}, dataset.Preparation{}, rows...)
	standard := fit(t, dataset.Schema{}, dataset.Preparation{Scale: dataset.ScaleStandard}, rows...)
	if got, want := savedForm(t, auto.Pipeline), savedForm(t, standard.Pipeline); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWildValuesAreTheSameOnEveryPlacing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	values := make([]float64, 6000)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	values[5999] = -9999
	inMemory := fit(t, dataset.Schema{}, dataset.Preparation{}, slices.Collect(slices.Chunk(values, 2))...)
	mentions(t, inMemory.notices, "starting at row 2999")
	mentions(t, savedForm(t, inMemory.Pipeline), "draw-in")
	for _, placing := range collectivetest.Placings {
		err := placing.Run(t.Context(), inMemory.data, func(ctx context.Context, large *dataset.Large) error {
			placed, err := prepare.Fit(ctx, large, dataset.Preparation{}, prepare.Options{})
			if err == nil && savedForm(t, placed) != savedForm(t, inMemory.Pipeline) {
				return fmt.Errorf("got %s", savedForm(t, placed))
			}
			return err
		})
		if err != nil {
			t.Errorf("%+v: %v", placing, err)
		}
	}
}

func savedForm(t *testing.T, p *prepare.Pipeline) string {
	text, err := json.Marshal(p)
	if err != nil {
		t.Error(err)
	}
	return string(text)
}
