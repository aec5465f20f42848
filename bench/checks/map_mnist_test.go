//go:build release

package checks

import (
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
)

// mapMNIST reads "train" or "t10k".
func mapMNIST(t *testing.T, part string) *dataset.Dataset {
	t.Helper()
	data, err := read.File(publicFile(t, "mnist/"+part+"-images-idx3-ubyte.gz"), read.Options{LabelsFile: publicFile(t, "mnist/"+part+"-labels-idx1-ubyte.gz")})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mapScores(t *testing.T, train, test *dataset.Dataset, config stm.Config) (*stm.Model, stm.Scores) {
	t.Helper()
	model, err := stm.Fit(t.Context(), train, config)
	if err != nil {
		t.Fatal(err)
	}
	scores, err := model.Evaluate(t.Context(), test, nil)
	if err != nil {
		t.Fatal(err)
	}
	return model, scores
}

func mapWithin(t *testing.T, what string, low, got, high float64) {
	t.Helper()
	t.Logf("%s: %.5g, against %g to %g", what, got, low, high)
	if !(got >= low && got <= high) {
		t.Fail()
	}
}

func mapFewLabels(t *testing.T, data *dataset.Dataset, count int) *dataset.Dataset {
	t.Helper()
	labels := make([]string, data.Len())
	for i := range count {
		labels[i] = data.Label(i)
	}
	few, err := dataset.New(data.Bytes(), len(data.Schema().Columns), dataset.Description{Schema: data.Schema(), Labels: labels})
	if err != nil {
		t.Fatal(err)
	}
	return few
}

func TestMapsOnMNIST(t *testing.T) {
	train := mapMNIST(t, "train")
	test := mapMNIST(t, "t10k")
	small := stm.Rect(10, 10)
	// A limit of 0 is none.
	for _, c := range []struct {
		name                                        string
		train                                       *dataset.Dataset
		config                                      stm.Config
		anchor, accuracy, quantization, topographic float64
	}{
		{"stm 10x10", train, stm.Config{Grid: small}, 0.88, 0, 5.30, 0.22},
		{"stm 30x30", train, stm.Config{Grid: stm.Rect(30, 30)}, 0.93, 0, 4.65, 0.22},
		{"winner in class", train, stm.Config{Grid: small, WinnerInClass: true}, 0.90, 0, 0, 0},
		{"refined", train, stm.Config{Grid: small, Refine: 5}, 0, 0.96, 0, 0},
		{"lvq", train, stm.Config{Kind: stm.LVQ, Units: 100}, 0, 0.96, 0, 0},
		{"som", train, stm.Config{Kind: stm.SOM, Grid: small}, 0, 0, 5.40, 0.15},
		{"600 labels", mapFewLabels(t, train, 600), stm.Config{Grid: small}, 0.75, 0, 0, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, scores := mapScores(t, c.train, test, c.config)
			mapWithin(t, "accuracy", c.accuracy, scores.Accuracy, 1)
			if c.anchor > 0 {
				mapWithin(t, "anchor accuracy", c.anchor, *scores.AnchorAccuracy, 1)
			}
			if c.quantization > 0 {
				mapWithin(t, "quantization error", 0, scores.QuantizationError, c.quantization)
				mapWithin(t, "topographic error", 0, *scores.TopographicError, c.topographic)
			}
		})
	}
}
