package prepare_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
)

var nan = math.NaN()

// fitted is a pipeline that has been saved and loaded, with its training data.
type fitted struct {
	*prepare.Pipeline
	data    *dataset.Dataset
	notices string
}

func tryFit(schema dataset.Schema, settings dataset.Preparation, rows ...[]float64) (f fitted, err error) {
	if f.data, err = dataset.New(slices.Concat(rows...), len(rows[0]), dataset.Description{Schema: schema}); err != nil {
		return f, err
	}
	notice := func(text string) { f.notices += text + "\n" }
	pipeline, err := prepare.Fit(context.Background(), f.data.Large(), settings, prepare.Options{Threads: 2, Notice: notice})
	if err != nil {
		return f, err
	}
	saved, err := json.Marshal(pipeline)
	if err != nil {
		return f, err
	}
	return f, json.Unmarshal(saved, &f.Pipeline)
}

func fit(t *testing.T, schema dataset.Schema, settings dataset.Preparation, rows ...[]float64) fitted {
	t.Helper()
	f, err := tryFit(schema, settings, rows...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func column(values ...float64) [][]float64 { return slices.Collect(slices.Chunk(values, 1)) }

func near(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) })
}

func (f fitted) maps(t *testing.T, row []float64, want ...float64) {
	t.Helper()
	if got, err := f.NewMapper().Apply(row); err != nil || !near(got, want) {
		t.Errorf("%v gave %v, %v; want %v", row, got, err, want)
	}
}

func (f fitted) inverts(t *testing.T, features []float64, want ...float64) {
	t.Helper()
	if got := f.Invert(features); !near(got, want) {
		t.Errorf("%v went back to %v; want %v", features, got, want)
	}
}

func mentions(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("%v lacks %q", got, want)
	}
}

var cityAndSpend = dataset.Schema{
	Columns:       []dataset.Column{{Name: "city", Categories: []string{"Lima", "Oslo"}}, {Name: "spend"}},
	SourceColumns: []string{"id", "city", "spend"},
}

func TestCategoriesAreOneHotAndUnscaled(t *testing.T) {
	f := fit(t, cityAndSpend, dataset.Preparation{}, []float64{0, 10}, []float64{1, 30})
	mentions(t, fmt.Sprint(f.Features(), f.Sources()), "[city=Lima city=Oslo spend] [0 0 1]")
	f.maps(t, []float64{1, 40}, 0, 1, 2)
	f.maps(t, []float64{-1, 20}, 0, 0, 0)
	f.inverts(t, []float64{0.3, 0.7, -1}, 1, 10)
	f.inverts(t, []float64{0, 0, 0}, -1, 20)
	_, err := f.NewMapper().Apply([]float64{0.5, 1})
	mentions(t, err, "not the index of a category")
}

func TestMissingValuesTakeTheMean(t *testing.T) {
	schema := cityAndSpend
	schema.Missing = dataset.MissingMean
	f := fit(t, schema, dataset.Preparation{Scale: dataset.ScaleNone}, []float64{0, 1}, []float64{1, nan}, []float64{1, 3}, []float64{1, 8}, []float64{nan, 4})
	f.maps(t, []float64{nan, nan}, 0.25, 0.75, 4)
	_, err := tryFit(schema, dataset.Preparation{}, []float64{0, nan})
	mentions(t, err, `column "spend" has no values`)
}

func TestARowThatLacksAValueHasNoFeatures(t *testing.T) {
	schema := cityAndSpend
	schema.Missing = dataset.MissingDrop
	f := fit(t, schema, dataset.Preparation{}, []float64{0, 1})
	later, err := dataset.New([]float64{nan, 1}, 2, dataset.Description{Schema: schema})
	if err != nil {
		t.Fatal(err)
	}
	if features, ok := f.NewMapper().Row(later, 0); ok {
		t.Errorf("got %v", features)
	}
}

func transformed(function dataset.Function, cofactor float64, columns ...string) dataset.Preparation {
	return dataset.Preparation{Scale: dataset.ScaleNone, Transforms: []dataset.Transform{{Function: function, Cofactor: cofactor, Columns: columns}}}
}

func TestTransformsAndWeightsCountColumnsAsTheFileDoes(t *testing.T) {
	settings := transformed(dataset.Log1p, 0, "3")
	settings.Weights = []dataset.Weight{{Columns: []string{"*"}, Factor: 2}, {Columns: []string{"SPEND"}, Factor: 3}}
	f := fit(t, cityAndSpend, settings, []float64{0, 1})
	f.maps(t, []float64{0, math.E - 1}, 2, 0, 3)
	f.inverts(t, []float64{0, 2, 6}, 1, math.E*math.E-1)
	mentions(t, f.Settings(), "[{log1p 0 [spend] []}] [{[city spend] 2 false} {[spend] 3 false}]")
	mentions(t, settings, "[{log1p 0 [3] []}] [{[*] 2 false}")

	// sinh(ln 2) is 3/4.
	fit(t, dataset.Schema{}, transformed(dataset.Asinh, 4, "x1"), []float64{1}).maps(t, []float64{-3}, -math.Ln2)
}

func TestAValueWithNoLogarithmIsRefusedEverywhere(t *testing.T) {
	const want = `column 1 ("x1"): log1p needs values above -1`
	settings := transformed(dataset.Log1p, 0, "x1")
	bad, err := tryFit(dataset.Schema{}, settings, column(0, -1)...)
	mentions(t, err, "row 1, "+want)
	f := fit(t, dataset.Schema{Missing: dataset.MissingMean}, settings, column(0, 1)...)
	_, err = bad.data.Match(f.Schema())
	mentions(t, err, "row 1, "+want)
	_, err = f.NewMapper().Apply([]float64{-2})
	mentions(t, err, want)
}

func TestWrongSettingsAreRefused(t *testing.T) {
	for want, settings := range map[string]dataset.Preparation{
		"unknown scale":            {Scale: "huge"},
		"unknown function":         transformed("sqrt", 0, "spend"),
		"cofactor":                 transformed(dataset.Asinh, 0, "spend"),
		`"city" is categorical`:    transformed(dataset.Log1p, 0, "city"),
		`"id" is not trained on`:   transformed(dataset.Log1p, 0, "id"),
		`there is no column "tip"`: transformed(dataset.Log1p, 0, "tip"),
		"a weight is 0":            {Weights: []dataset.Weight{{Columns: []string{"city"}}}},
	} {
		_, err := tryFit(cityAndSpend, settings, []float64{0, 1})
		mentions(t, err, want)
	}
}

func TestInvertUndoesEveryStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) []float64 {
			return []float64{float64(rapid.IntRange(0, 1).Draw(t, "city")), float64(rapid.IntRange(0, 1e6).Draw(t, "spend")) / 100}
		}), 1, 12).Draw(t, "rows")
		settings := transformed(rapid.SampledFrom([]dataset.Function{dataset.Log1p, dataset.Asinh}).Draw(t, "function"), 5, "spend")
		settings.Scale = rapid.SampledFrom([]dataset.Scale{"standard", "minmax", "robust", "none"}).Draw(t, "scale")
		settings.Weights = []dataset.Weight{{Columns: []string{"*"}, Factor: rapid.Float64Range(0.1, 9).Draw(t, "weight")}}
		f, err := tryFit(cityAndSpend, settings, rows...)
		if err != nil {
			t.Fatal(err)
		}
		for i, row := range rows {
			if features, ok := f.NewMapper().Row(f.data, i); !ok || !near(f.Invert(features), row) {
				t.Fatalf("%v went to %v and back to %v", row, features, f.Invert(features))
			}
		}
	})
}

func TestASavedPipelineIsChecked(t *testing.T) {
	for step, want := range map[string]string{
		`"whiten", "parameters": {}`:                                       `unknown preparation step "whiten"`,
		`"rescale", "parameters": {"centre": [0], "spread": [0]}`:          "positive spread",
		`"transform", "parameters": {"function": "log1p", "columns": [1]}`: "not there",
		`"one-hot", "parameters": {}`:                                      "for each column",
		`"draw-in", "parameters": {"tails": [{"feature": 1, "width": 1}]}`: "feature that is there",
		`"fill", "parameters": {}`:                                         "for each column",
		`"weigh", "parameters": {}`:                                        "for each column",
	} {
		var p prepare.Pipeline
		mentions(t, json.Unmarshal([]byte(`{"schema": {"columns": [{"name": "a"}]}, "steps": [{"name": `+step+`}]}`), &p), want)
	}
}
