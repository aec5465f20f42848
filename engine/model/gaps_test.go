package model_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/collectivetest"
	"github.com/topolearn/topolearn/engine/model"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// tellingGaps has the class "bad" just where the income is missing. A third of the ages are missing too, at random.
func tellingGaps(seed uint64) *dataset.Dataset {
	random := rand.New(rand.NewPCG(seed, 0))
	var r rows
	for i := range 400 {
		income, age, label := random.NormFloat64(), random.NormFloat64(), "good"
		if i%4 == 0 {
			income, label = math.NaN(), "bad"
		}
		if random.IntN(3) == 0 {
			age = math.NaN()
		}
		r.add(1, label, income, age, random.NormFloat64(), random.NormFloat64())
	}
	return r.tableWith(dataset.MissingKeep)
}

func TestAnSMNNLearnsFromAGapsBeingThere(t *testing.T) {
	m := train("smnn", tellingGaps(1))
	wantAtLeast(t, "accuracy", m.accuracy(tellingGaps(2)), 0.99)
	if got := fmt.Sprint(m.Features()); got != "[x1 x2 x3 x4 x1 is missing x2 is missing]" {
		t.Errorf("the features are %s", got)
	}
	weights := must(smnn.Fit(t.Context(), tellingGaps(1), smnn.Config{Epochs: 1})).Settings().Preparation.Weights
	wantAtLeast(t, "the telling gaps' weight over the others'", weights[4].Factor/weights[5].Factor, 1.1)
}

func TestAMissingCategoryIsOneMoreToAnSMNN(t *testing.T) {
	schema := dataset.Schema{Missing: dataset.MissingKeep, Columns: []dataset.Column{{Name: "n"}, {Name: "town", Categories: []string{"Ely", "Rye"}}}}
	data := must(dataset.New([]float64{1, 0, 1, 1, 1, math.NaN(), 1, 1}, 2, dataset.Description{Schema: schema, Labels: []string{"a", "b", "c", "b"}}))
	for kind, want := range map[string][]float64{"smnn": {0, 0, 0, 1}, "kmeans": {0, 1.0 / 3, 2.0 / 3}} {
		config := map[string]any{"smnn": &smnn.Config{}, "kmeans": &stm.Config{Kind: stm.KMeans, Units: 1}}[kind]
		got := must(must(fitBy(t.Context(), data.Large(), config)).Transform(t.Context(), data))[2]
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", kind, got, want)
		}
	}
}

func reloaded(m model.Model) trained {
	var file bytes.Buffer
	must(m.WriteTo(&file))
	return trained{must(model.Read(&file))}
}

func TestAGapGetsTheMeanThoughTrainingHadNone(t *testing.T) {
	data := new(rows).add(1, "a", 0, 10).add(1, "a", 2, 30).add(1, "b", 40, 20).add(1, "b", 42, 60).tableWith(dataset.MissingKeep)
	later := new(rows).add(1, "", 41, math.NaN()).add(1, "", 41, 30).add(1, "", math.NaN(), math.NaN())
	for _, p := range []dataset.Preparation{{}, {Scale: dataset.ScaleNone}, {Scale: dataset.ScalePixels}, {Scale: dataset.ScaleMinMax}, {Scale: dataset.ScaleNone, Components: 1}} {
		configs := []any{&smnn.Config{Preparation: p}}
		if p.Components > 0 {
			// A map can skip a gap unless its features mix columns.
			configs = append(configs, &stm.Config{Kind: stm.KMeans, Units: 2, Preparation: p})
		}
		for _, config := range configs {
			m := reloaded(must(fitBy(t.Context(), data.Large(), config)))
			got := m.predict(later.tableWith(dataset.MissingKeep))
			if !reflect.DeepEqual(got[0], got[1]) || got[0].Label != "b" || !got[2].Skipped || !reflect.DeepEqual(m.predictRow(later.values[0]), m.predictRow(later.values[1])) {
				t.Errorf("%+v: got %+v", config, got)
			}
			if !m.predict(later.tableWith(dataset.MissingDrop))[0].Skipped {
				t.Errorf("%+v: a row to be dropped was answered", config)
			}
		}
	}
}

func TestTheFewValuesOfANearlyEmptyColumnAreNotBlownUp(t *testing.T) {
	data := new(rows).add(1, "", 0, 4).add(1, "", 2, 6).add(49, "", 0, math.NaN()).add(49, "", 2, math.NaN()).tableWith(dataset.MissingKeep)
	got := must(trainMap(data, stm.Config{Kind: stm.KMeans, Units: 2}).Transform(t.Context(), data))[:3]
	if want := [][]float64{{-1, -1}, {1, 1}, {-1, 0}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAColumnWithNoValueInTrainingIsConstant(t *testing.T) {
	data := new(rows).add(5, "a", 0, math.NaN()).add(5, "b", 9, math.NaN()).tableWith(dataset.MissingKeep)
	eachKind(t, kinds, func(t *testing.T, kind string) {
		wantAtLeast(t, "accuracy", reloaded(train(kind, data)).accuracy(data), 1)
	})
}

func TestKeptGapsGiveOneModelWhereverTheRowsAre(t *testing.T) {
	data := tellingGaps(3)
	for _, config := range []any{&stm.Config{Kind: stm.KMeans, Units: 3, Preparation: dataset.Preparation{Scale: dataset.ScaleNone}}, &smnn.Config{Epochs: 2}} {
		want := must(fitBy(t.Context(), data.Large(), config)).Checksum()
		for _, placing := range collectivetest.Placings {
			err := placing.Run(t.Context(), data, func(ctx context.Context, large *dataset.Large) error {
				m, err := fitBy(ctx, large, config)
				if err == nil && m.Checksum() != want {
					t.Errorf("%T, %+v: the model differs", config, placing)
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}
