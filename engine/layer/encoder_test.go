package layer_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/layer"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/demodata"
)

func deep(config stm.Config) stm.Config {
	config.Trainer = layer.Trainer{}
	if config.Encoder == nil {
		config.Encoder = []int{32, 4}
	}
	return config
}

func wantWithin(t *testing.T, what string, low, got, high float64) {
	t.Helper()
	if !(got >= low && got <= high) {
		t.Errorf("%s: got %g, want %g to %g", what, got, low, high)
	}
}

// rings returns rows at a distance of 1 or 3 from the middle of two columns, beside
// four of noise and far from 0. Only every so many have a label.
func rings(count, labelEvery int, seed uint64) *dataset.Dataset {
	values, labels := normals(6*count, seed), make([]string, count)
	for i := range count {
		row := values[6*i:][:6]
		radius := float64(1+2*(i%2)) / math.Hypot(row[0], row[1])
		row[0] = 1000 + radius*row[0]
		row[1] *= radius
		if i%labelEvery == 0 {
			labels[i] = []string{"inner", "outer"}[i%2]
		}
	}
	return must(dataset.New(values, 6, dataset.Description{Labels: labels}))
}

func TestAnEncoderLearnsWhichColumnsMatter(t *testing.T) {
	for name, labelEvery := range map[string]int{"all labelled": 1, "few labelled": 7} {
		config := stm.Config{Grid: stm.Rect(4, 4)}
		train, test := rings(700, labelEvery, 1), rings(400, 1, 2)
		plain := must(must(stm.Fit(t.Context(), train, config)).Evaluate(t.Context(), test, nil))
		wantWithin(t, name+", without an encoder", 0, *plain.AnchorAccuracy, 0.85)

		model := must(stm.Fit(t.Context(), train, deep(config)))
		wantWithin(t, name, 0.9, *must(model.Evaluate(t.Context(), test, nil)).AnchorAccuracy, 1)
		for unit, u := range model.Units() {
			if u.Hits == 0 {
				t.Errorf("%s: unit %d wins no row", name, unit)
			}
		}
	}
}

func TestDigitsGeneratedAtTheirAnchorsAreThoseDigits(t *testing.T) {
	digits := must(demodata.Digits())
	model := must(stm.Fit(t.Context(), digits, deep(stm.Config{Grid: stm.Rect(8, 8), Encoder: []int{64, 8}})))
	// An LVQ on the raw pixels is the judge of what an image shows.
	judge := must(stm.Fit(t.Context(), digits, stm.Config{Kind: stm.LVQ}))
	for _, class := range model.Classes() {
		image := must(model.Generate(must(model.ClassPoint(class))))
		if own, seen := must(model.PredictRow(image)).Label, must(judge.PredictRow(image)).Label; own != class || seen != class {
			t.Errorf("the image at the anchor of %s is placed as %s, and looks like %s", class, own, seen)
		}
		wantWithin(t, "darkest pixel", 0, slices.Min(image), 1)
		wantWithin(t, "lightest pixel", 8, slices.Max(image), 16)
	}
}

func TestMapsWithoutAnchorsKeepClustersApart(t *testing.T) {
	// The third cluster has a tenth of the rows, and one row has a wild value.
	values, labels := normals(8*400, 3), make([]string, 400)
	for i := range labels {
		cluster := min(i%10/5+i%10/9, 2)
		labels[i] = "abc"[cluster:][:1]
		for j := range 8 {
			values[8*i+j] += float64(8 * ((cluster + j) % 3))
		}
	}
	values[0] = 1e12
	data := must(dataset.New(values, 8, dataset.Description{Labels: labels}))
	for _, config := range []stm.Config{{Kind: stm.KMeans, Units: 4}, {Kind: stm.SOM, Grid: stm.Rect(4, 4)}} {
		config.Epochs = 100
		model := must(stm.Fit(t.Context(), data, deep(config)))
		wantWithin(t, string(config.Kind), 0.99, must(model.Evaluate(t.Context(), data, nil)).Accuracy, 1)
	}
}

func TestAnEncoderFollowsATargetOrAnchorColumns(t *testing.T) {
	values, sizes := normals(3*600, 4), make([]float64, 600)
	for i := range sizes {
		sizes[i] = math.Abs(values[3*i] + values[3*i+1])
	}
	byTarget := must(dataset.New(values, 3, dataset.Description{TargetValues: sizes}))
	model := must(stm.Fit(t.Context(), byTarget, deep(stm.Config{Grid: stm.Rect(10, 2), Epochs: 100})))
	wantWithin(t, "R²", 0.85, *must(model.Evaluate(t.Context(), byTarget, nil)).R2, 1)

	byRow := must(dataset.New(values, 3, dataset.Description{AnchorValues: []dataset.NumberColumn{{Name: "size", Values: sizes}}}))
	model = must(stm.Fit(t.Context(), byRow, deep(stm.Config{Grid: stm.Rect(1, 12), Epochs: 100})))
	wantWithin(t, "anchor distance", 0, *must(model.Evaluate(t.Context(), byRow, nil)).AnchorDistance, 0.7)
}

func TestADeepMapIsTheSameOnAnyThreadsAndAfterResuming(t *testing.T) {
	digits := must(demodata.Digits())
	for _, kind := range []stm.Kind{stm.STM, stm.SOM} {
		config := deep(stm.Config{Kind: kind, Grid: stm.Rect(5, 5), Encoder: []int{256, 4}, Epochs: 4, Backend: must(cpu.New(cpu.Options{Threads: 1}))})
		want := must(stm.Fit(t.Context(), digits, config)).Checksum()

		ctx, stop := context.WithCancel(t.Context())
		config.Backend = must(cpu.New(cpu.Options{Threads: 3}))
		config.Checkpoint = filepath.Join(t.TempDir(), "run.checkpoint")
		config.Resume = config.Checkpoint
		var epochs []int
		config.Progress = func(p stm.Progress) {
			epochs = append(epochs, p.Epoch)
			if p.Epoch == 2 {
				stop()
			}
		}
		if _, err := stm.Fit(ctx, digits, config); !errors.Is(err, context.Canceled) {
			t.Fatalf("got error %v from a fit that was stopped", err)
		}
		if got := must(stm.Fit(t.Context(), digits, config)).Checksum(); got != want || !slices.Equal(epochs, []int{1, 2, 3, 4}) {
			t.Errorf("%s: got %s after epochs %v, want %s", kind, got, epochs, want)
		}
		config.Encoder = []int{255, 4}
		_, err := stm.Fit(t.Context(), digits, config)
		wantError(t, err, "encoder was [256,4] and is [255,4]")
	}
}

func TestADeepMapIsSavedWhole(t *testing.T) {
	iris := must(demodata.Iris())
	model := must(stm.Fit(t.Context(), iris, deep(stm.Config{Grid: stm.Rect(4, 4), Epochs: 100})))
	var file bytes.Buffer
	must(model.WriteTo(&file))
	loaded := must(stm.Read(&file))
	if !slices.Equal(must(loaded.Predict(t.Context(), iris, nil)), must(model.Predict(t.Context(), iris, nil))) {
		t.Error("the saved map answers otherwise")
	}
	wantNear(t, "generated row", must(loaded.Generate(stm.Point{1.5, 2})), 0, must(model.Generate(stm.Point{1.5, 2}))...)

	// An update needs no trainer, and keeps the network.
	updated := must(loaded.Update(t.Context(), iris, stm.UpdateOptions{}))
	wantNear(t, "code", must(updated.Transform(t.Context(), iris))[0], 0, must(model.Transform(t.Context(), iris))[0]...)

	// Another kind of model can work on the same codes.
	network := must(smnn.Fit(t.Context(), iris, smnn.Config{Pipeline: loaded.Pipeline()}))
	must(network.WriteTo(&file))
	wantWithin(t, "accuracy on the codes", 0.9, must(must(smnn.Read(&file)).Evaluate(t.Context(), iris, nil)).Accuracy, 1)
}

func TestADeepMapExplainsInTheDatasColumns(t *testing.T) {
	iris := must(demodata.Iris())
	model := must(stm.Fit(t.Context(), iris, deep(stm.Config{Grid: stm.Rect(4, 4), Epochs: 100})))
	row := iris.Row(nil, 0)
	row[1] = 9
	e := must(model.Explain(row))
	first := e.Columns[0]
	if len(e.Columns) != 4 || first.Column.Name != iris.Schema().Columns[1].Name || first.Value != 9 || first.Prototype != model.Prototypes()[e.Unit][1] {
		t.Errorf("got %+v", e.Columns)
	}
	wantWithin(t, "share of the odd column", 0.8, first.Share, 1)
}

func TestWrongEncodersAreRefused(t *testing.T) {
	iris := must(demodata.Iris())
	for message, config := range map[string]stm.Config{
		"layer.Trainer{}":         {Encoder: []int{2}},
		"width of each layer":     deep(stm.Config{Encoder: []int{4, 0}}),
		"past the limit":          deep(stm.Config{Encoder: []int{1 << 20, 1 << 20}}),
		"only a plain":            deep(stm.Config{Kind: stm.LVQ}),
		"learns its own distance": deep(stm.Config{Metric: stm.Cosine}),
		"one run":                 deep(stm.Config{Restarts: 2}),
		"jitter is NaN":           deep(stm.Config{Jitter: new(math.NaN())}),
		"are jittered":            {Jitter: new(1.0)},
		"diverged":                deep(stm.Config{Rate: &stm.Schedule{Start: 1e9, End: 1e9}}),
	} {
		_, err := stm.Fit(t.Context(), iris, config)
		wantError(t, err, message)
	}
}

func TestAnEncodersKMeansMayLeaveUnitsEmpty(t *testing.T) {
	data := must(dataset.New(slices.Repeat([]float64{1, 2, 8, 5}, 5), 2, dataset.Description{}))
	model := must(stm.Fit(t.Context(), data, deep(stm.Config{Kind: stm.KMeans, Units: 4, Epochs: 2, AllowEmptyUnits: true})))
	if units := must(model.Place(t.Context(), data, nil)).Units; units[0] == units[1] || units[0] != units[2] {
		t.Errorf("two rows that alternate are placed at %v", units)
	}
}
