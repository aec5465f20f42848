package stm_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

// The models in testdata are never written again. The first release wrote those of format 1, or
// can read them.
func TestSavedModelsKeepTheirAnswers(t *testing.T) {
	var answers []struct {
		Model string
		Row   []*float64
		stm.Prediction
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/predictions.json")), &answers); err != nil {
		t.Fatal(err)
	}
	kinds := map[stm.Kind]bool{}
	for _, want := range answers {
		model, row := must(stm.Load(filepath.Join("testdata", want.Model))), make([]float64, len(want.Row))
		for j, value := range want.Row {
			row[j] = math.NaN()
			if value != nil {
				row[j] = *value
			}
		}
		got := must(model.PredictRow(row))
		// The expected values never narrow the row to float32.
		near := math.Abs(got.Distance-want.Distance) <= 1e-6 && math.Abs(got.Percentile-want.Percentile) <= 0.01
		if !near || got.Unit != want.Unit || got.Label != want.Label || got.Segment != want.Segment || got.Value != want.Value {
			t.Errorf("%s, row %v: got %+v, want %+v", want.Model, row, got, want.Prediction)
		}
		kinds[model.Settings().Kind] = true
	}
	wantEqual(t, "kinds", []int{len(kinds)}, 4)
}

func TestSavedModelsKeepTheirGrids(t *testing.T) {
	wantEqual(t, "grid", []stm.Grid{must(stm.Load("testdata/som.topo")).Settings().Grid}, stm.Grid{Rows: 4, Columns: 3, Hex: true, Torus: true})
	anchored := must(stm.Load("testdata/stm.topo"))
	for _, class := range []string{"bar", "post", "slant"} {
		row := must(anchored.Generate(anchored.Settings().Anchors[class]))
		wantEqual(t, "label at an anchor", []string{must(anchored.PredictRow(row)).Label}, class)
	}
}

func TestSavedModelsKeepTheirSegmentSettings(t *testing.T) {
	average := must(stm.Load("testdata/som-linkage.topo")).Settings()
	connected := must(stm.Load("testdata/som-connected.topo")).Settings()
	wantEqual(t, "linkages", []stm.Linkage{average.Linkage, connected.Linkage}, "average", "ward")
	wantEqual(t, "connected", []bool{average.Connected, connected.Connected}, false, true)
}

func TestSavedModelsKeepHowToReadLaterFiles(t *testing.T) {
	schemaOf := func(name string) dataset.Schema { return must(stm.Load("testdata/" + name + ".topo")).Schema() }
	homes := schemaOf("som-connected")
	wantEqual(t, "roles", []string{homes.IDColumn, homes.TargetColumn, homes.GroupColumn, schemaOf("som-linkage").WeightColumn}, "id", "price", "street", "share")
	codes := schemaOf("stm-codes")
	wantEqual(t, "categories", codes.Columns[2].Categories, "APAC", "EU", "NA")
	wantEqual(t, "classes", codes.Classes, "AA", "Aa", "aa")
	wantEqual(t, "exact labels", []bool{codes.ExactLabels}, true)
	wantEqual(t, "picture bits", []int{schemaOf("kmeans-deep-pictures").PictureBits}, 16)
	spillovers := []dataset.Spillover{schemaOf("som-cells").Spillover, schemaOf("kmeans-spillover-left").Spillover}
	wantEqual(t, "spillovers", spillovers, dataset.SpilloverRemoved, dataset.SpilloverLeft)
}

// A later format may sum its bytes another way, so it must not be called damaged.
func TestAFileOfANewerFormatIsRefusedByName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "later.topo")
	file := bytes.Replace(must(os.ReadFile("testdata/som.topo")), []byte(`"version":"1"`), []byte(`"version":"3"`), 1)
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := stm.Load(path)
	wantError(t, err, "later.topo: the model has format version 3 and this topolearn reads up to 2")
}

// Its rare class has one row, which is the prototype of a unit that wins many others.
func TestAnSTMOfTheFirstReleaseOwnsUpToARow(t *testing.T) {
	wantEqual(t, "holds a row", []bool{must(stm.Load("testdata/stm-rare-class.topo")).HoldsTrainingRows()}, true)
}

// The expected values are numpy's, by docs/model-file.md.
func TestASavedDecoderKeepsItsRows(t *testing.T) {
	wantNear(t, "prototype", must(stm.Load("testdata/stm-encoder.topo")).Prototypes()[4], 1e-6, 5.480936, 3.290778, 2.663526, 0.765257)
}
