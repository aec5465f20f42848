package smnn_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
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
	if err := json.Unmarshal(must(os.ReadFile("testdata/predictions.json")), &saved); err != nil || len(saved) != 11 {
		t.Fatal(len(saved), err)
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
