package stm_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/stm"
)

func update(t *testing.T, model *stm.Model, data *dataset.Dataset, forget float64) *stm.Model {
	t.Helper()
	updated, err := model.Update(t.Context(), data, stm.UpdateOptions{Forget: forget})
	if err != nil {
		t.Fatal(err)
	}
	// What a later update needs must survive the file.
	return must(stm.Read(bytes.NewReader(fileOf(updated))))
}

func labelledColumn(labels string, values ...float64) *dataset.Dataset {
	var description dataset.Description
	for _, label := range labels {
		description.Labels = append(description.Labels, string(label))
	}
	return must(dataset.New(values, 1, description))
}

func twoMeans(t *testing.T, data *dataset.Dataset) *stm.Model {
	t.Helper()
	return fit(t, data, stm.Config{Kind: stm.KMeans, Prototypes: column(0, 100), Preparation: unscaled})
}

func TestAnUpdateGivesTheMeanOfAllTheRows(t *testing.T) {
	model := twoMeans(t, column(0, 2, 4, 6, 100, 102))
	before := fileOf(model)
	for forget, want := range map[float64]struct{ mean, hits float64 }{0: {32.0 / 6, 6}, 0.5: {26.0 / 4, 4}, 1: {10, 2}} {
		updated := update(t, model, column(9, 11), forget)
		wantNear(t, "prototypes", flat(updated), 1e-5, want.mean, 101)
		wantEqual(t, "hits and updates", []int{updated.Units()[0].Hits, updated.Updates()}, int(want.hits), 1)
	}
	twice := update(t, update(t, model, column(9), 0), column(11), 0)
	wantNear(t, "after two updates", flat(twice), 1e-5, 32.0/6, 101)
	wantEqual(t, "the earlier map", fileOf(model), before...)
}

// Where no earlier row changes its winner, nothing is lost by not having those rows.
func TestAnUpdatedGridIsThatOfAllTheRows(t *testing.T) {
	first, all := labelledColumn("aaabbb", 0, 1, 2, 20, 21, 25), labelledColumn("aaabbbaab", 0, 1, 2, 20, 21, 25, 3, 5, 30)
	for _, config := range []stm.Config{
		{Kind: stm.SOM},
		{Anchors: map[string]stm.Point{"a": {0, 0}, "b": {0, 1}}, AnchorSigma: 1},
	} {
		config.Grid = stm.Rect(1, 2)
		config.Prototypes = column(0, 20)
		config.Sigma = constant(0.7)
		config.Preparation = unscaled
		updated := update(t, fit(t, first, config), labelledColumn("aab", 3, 5, 30), 0)
		wantNear(t, "prototypes", flat(updated), 1e-5, flat(fit(t, all, config))...)
	}
}

func TestVotesAddUpOverUpdates(t *testing.T) {
	model := twoMeans(t, labelledColumn("mmmzz", 0, 1, 2, 100, 101))
	for _, want := range []struct {
		label  string
		purity float64
	}{{"m", 3.0 / 5}, {"b", 4.0 / 7}} {
		model = update(t, model, labelledColumn("bb", 1, 2), 0)
		units := model.Units()
		wantEqual(t, "labels", []string{units[0].Label, units[1].Label}, want.label, "z")
		wantNear(t, "purities", []float64{units[0].Purity, units[1].Purity}, 1e-12, want.purity, 1)
	}
	wantEqual(t, "classes", model.Classes(), "b", "m", "z")
	wantEqual(t, "classes after another spelling, and no labels", update(t, update(t, model, labelledColumn("Z", 99), 0), column(3), 0).Classes(), "b", "m", "z")
}

func TestAnUpdateKeepsTheScaleAndTheSegments(t *testing.T) {
	model := fit(t, blobTable(300, 4), stm.Config{Grid: stm.Rect(5, 5), Segments: 3, Refine: 1})
	rows, labels := blobs(90, 4, 7)
	later := tableOf(rows, labels...)
	updated := update(t, model, later, 0.3)
	if !reflect.DeepEqual(must(updated.Transform(t.Context(), later)), must(model.Transform(t.Context(), later))) {
		t.Error("the preparation changed")
	}
	for unit, was := range model.Units() {
		wantEqual(t, "segment", []string{updated.Units()[unit].Segment}, was.Segment)
	}
	before, after := scoresOf(t, model, later), scoresOf(t, updated, later)
	wantBetween(t, "error", 0, after.QuantizationError, 0.99*before.QuantizationError)
	wantNear(t, "the refined copy's accuracy", []float64{after.Accuracy}, 0, before.Accuracy)
}

func TestUnitsFarFromAllNewRowsStayWhenAllIsForgotten(t *testing.T) {
	model := fit(t, column(0, 1, 2, 3, 4, 5, 6, 7, 8, 9), stm.Config{Grid: stm.Rect(1, 5), Prototypes: column(0, 2, 4, 6, 9)})
	wantNear(t, "the far end", flat(update(t, model, column(0, 0.2), 1))[4:], 1e-3, flat(model)[4])
}

func TestWhatCannotBeUpdatedSaysWhy(t *testing.T) {
	data := labelledColumn("aabb", 0, 1, 8, 9)
	refusal := func(config stm.Config, later *dataset.Dataset, forget float64) error {
		_, err := fit(t, data, config).Update(t.Context(), later, stm.UpdateOptions{Forget: forget})
		return err
	}
	wantError(t, refusal(stm.Config{Kind: stm.LVQ}, data, 0), "an LVQ cannot be updated")
	wantError(t, refusal(stm.Config{Operator: func(m stm.Match, h []float64) { h[m.Winner] = 1 }}, data, 0), "operator is not saved")
	wantError(t, refusal(stm.Config{}, labelledColumn("c", 4), 0), `no place on its grid for the new label "c"`)
	wantError(t, refusal(stm.Config{}, data, math.NaN()), "give a share from 0")
	wantError(t, refusal(stm.Config{}, column(1e90), 0), "too large beside the training rows")
}

func TestSavedMapsCanBeUpdated(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*.topo")) {
		model := must(stm.Load(path))
		_, err := model.Update(t.Context(), must(model.PrototypeRows()), stm.UpdateOptions{})
		switch {
		case model.Settings().Kind == stm.LVQ:
			wantError(t, err, "train again")
		case filepath.Base(path) == "kmeans-own-operator.topo":
			wantError(t, err, "operator is not saved")
		case model.Schema().AnchorColumns != nil:
			wantError(t, err, "which the map is laid out by")
		case err != nil:
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestAMapWithAnchorColumnsLearns(t *testing.T) {
	v := varieties()["row anchors"]
	first, later := halves(v.data)
	model := fit(t, first, v.config)
	wantBetween(t, "error", 0, scoresOf(t, update(t, model, later, 0), later).QuantizationError, 0.999*scoresOf(t, model, later).QuantizationError)
}

func halves(data *dataset.Dataset) (first, later *dataset.Dataset) {
	var rows [2][]int
	for i := range data.Len() {
		rows[i%2] = append(rows[i%2], i)
	}
	return must(data.Subset(rows[0])), must(data.Subset(rows[1]))
}

func TestAnUpdateIsTheSameEverywhere(t *testing.T) {
	for name, v := range batchVarieties() {
		if name == "beyond float32" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			v.config.Epochs = 3
			model := fit(t, v.data, v.config)
			_, later := halves(v.data)
			want := fileOf(update(t, model, later, 0.25))
			_, wantDrift, err := model.Monitor(t.Context(), later.Large().Parts(), nil, nil)
			if err != nil {
				t.Fatal(err)
			}
			for at, placing := range collectivetest.Placings {
				err := placing.Run(t.Context(), later, func(ctx context.Context, data *dataset.Large) error {
					device := must(cpu.New(cpu.Options{Threads: 1 + at%3}))
					updated, err := model.UpdateLarge(ctx, data, stm.UpdateOptions{Forget: 0.25, Backend: device})
					if err != nil {
						return err
					}
					_, drift, err := model.Monitor(ctx, data.Parts(), data.Options().Ranks, device)
					if err == nil && (!bytes.Equal(fileOf(updated), want) || !reflect.DeepEqual(drift, wantDrift)) {
						return errors.New("the file or the drift differs")
					}
					return err
				})
				if err != nil {
					t.Errorf("%+v: %v", placing, err)
				}
			}
		})
	}
}

func TestAStoppedUpdateResumesToTheSameBytes(t *testing.T) {
	first, later := halves(blobTable(600, 4))
	model := fit(t, first, stm.Config{})
	path := filepath.Join(t.TempDir(), "update.ckpt")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := model.Update(ctx, later, stm.UpdateOptions{Checkpoint: path, Progress: func(stm.Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	_, err := model.Update(t.Context(), later, stm.UpdateOptions{Resume: path, Forget: 0.5})
	wantError(t, err, "forget")
	var epochs []int
	resumed := must(model.Update(t.Context(), later, stm.UpdateOptions{Resume: path, Progress: func(p stm.Progress) { epochs = append(epochs, p.Epoch) }}))
	wantEqual(t, "the first epoch", epochs[:1], 2)
	wantEqual(t, "the file", fileOf(resumed), fileOf(update(t, model, later, 0))...)
}

func TestTrainingFromASavedMapKeepsItsLayout(t *testing.T) {
	first, later := halves(blobTable(600, 4))
	saved := fit(t, first, stm.Config{Grid: stm.Grid{Rows: 4, Columns: 5, Hex: true}})
	wantNear(t, "the start", flat(fit(t, later, stm.Config{Init: saved, Epochs: stm.NoEpochs})), 1e-5, flat(saved)...)
	got, was := fit(t, later, stm.Config{Init: saved}).Settings(), saved.Settings()
	if got.Grid != was.Grid || !reflect.DeepEqual(got.Anchors, was.Anchors) || *got.Sigma != *constant(was.Sigma.End) {
		t.Errorf("got the settings %+v, after %+v", got, was)
	}
	rows, labels := blobs(90, 4, 3)
	labels[0] = "new"
	wantEqual(t, "a new class", []bool{slices.Contains(fit(t, tableOf(rows, labels...), stm.Config{Init: saved}).Classes(), "new")}, true)
	_, err := stm.Fit(t.Context(), later, stm.Config{Init: saved, Grid: stm.Rect(5, 4)})
	wantError(t, err, "the starting map is")
}
