package smnn_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
)

// The files in testdata are never written again. Those whose names end in -2 are of format 2, and the others of format 1.
func TestSavedModelsKeepTheirAnswers(t *testing.T) {
	var saved map[string][]struct {
		Row []*float64
		smnn.Prediction
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/predictions.json")), &saved); err != nil {
		t.Fatal(err)
	}
	if files := must(filepath.Glob("testdata/*.topo")); len(files) != len(saved) {
		t.Fatalf("%d models have saved answers, of %v", len(saved), files)
	}
	methods := map[smnn.Method]bool{}
	for name, answers := range saved {
		m := must(smnn.Load("testdata/" + name))
		for _, want := range answers {
			row := slices.Repeat([]float64{math.NaN()}, len(want.Row))
			for j, value := range want.Row {
				if value != nil {
					row[j] = *value
				}
			}
			got := must(m.PredictRow(row))
			if got.Label != want.Label || !floats.EqualApprox(got.Probabilities, want.Probabilities, 1e-9) ||
				!near(got.Value, want.Value, 1e-6) || !near(got.Low, want.Low, 1e-6) || !near(got.High, want.High, 1e-6) ||
				!near(got.Residual, want.Residual, 1e-9) || !near(got.Percentile, want.Percentile, 1e-6) {
				t.Errorf("%s: got %+v, want %+v", name, got, want)
			}
			methods[m.Settings().Method] = true
		}
	}
	if !methods[smnn.Local] || !methods[smnn.Paper] || !methods[smnn.Fixed] {
		t.Errorf("only the methods %v have saved answers", methods)
	}
}

// Its rows came from two files, of 24 rows and 21, with the ids h1 to h45.
func TestASavedModelKeepsTheSourceOfEachVertex(t *testing.T) {
	m := must(smnn.Load("testdata/sources-2.topo"))
	rowsBefore := map[string]int{"north.csv": 0, "south.csv": 24}
	for index := range 45 {
		v := m.Vertex(index)
		before, known := rowsBefore[v.File]
		if !known || v.ID != fmt.Sprint("h", before+v.Row+1) {
			t.Errorf("row %d of %q has the id %q", v.Row, v.File, v.ID)
		}
	}
}

// Only a large model has the tensors lifts and confusion. This small one was written with those limits lowered.
func TestASavedModelKeepsItsConfusionTensor(t *testing.T) {
	got := must(smnn.Load("testdata/large-parts-2.topo")).TrainingScores().Confusion
	if want := [][]int{{10, 1, 1}, {1, 8, 0}, {1, 0, 8}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFileOfANewerFormatIsRefusedByName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "later.topo")
	file := bytes.Replace(must(os.ReadFile("testdata/local.topo")), []byte(`"version":"1"`), []byte(`"version":"3"`), 1)
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := smnn.Load(path)
	wantError(t, err, "later.topo: the model has format version 3 and this topolearn reads up to 2")
}

func TestOtherFilesAreRefused(t *testing.T) {
	file := fileOf(must(smnn.Fit(t.Context(), blobs(1, 30, 2), smnn.Config{})))
	_, err := smnn.Read(bytes.NewReader(file[:len(file)-9]))
	wantError(t, err, "cut short or altered")
	file[len(file)/2]++
	_, err = smnn.Read(bytes.NewReader(file))
	wantError(t, err, "cut short or altered")
	_, err = smnn.Read(strings.NewReader("x,y,class\n1,2,a\n"))
	wantError(t, err, "not a topolearn model")
	var other bytes.Buffer
	must(must(stm.Fit(t.Context(), blobs(1, 30, 2), stm.Config{})).WriteTo(&other))
	_, err = smnn.Read(&other)
	wantError(t, err, "needs an SMNN")
}
