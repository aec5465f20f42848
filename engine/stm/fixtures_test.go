package stm_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/demodata"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

var unscaled = dataset.Preparation{Scale: dataset.ScaleNone}

// must unwraps a call that only a broken test or product makes fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tableOf(rows [][]float64, labels ...string) *dataset.Dataset {
	return must(dataset.New(slices.Concat(rows...), len(rows[0]), dataset.Description{Labels: labels}))
}

func column(values ...float64) *dataset.Dataset {
	return must(dataset.New(values, 1, dataset.Description{}))
}

func rowsOf(data *dataset.Dataset) (rows [][]float64) {
	for i := range data.Len() {
		rows = append(rows, data.Row(nil, i))
	}
	return rows
}

func iris() *dataset.Dataset   { return must(demodata.Iris()) }
func digits() *dataset.Dataset { return must(demodata.Digits()) }

// blobs returns rows round three centres that overlap, labelled a, b and c in turn.
func blobs(count, columns int, seed uint64) (rows [][]float64, labels []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range count {
		row := make([]float64, columns)
		for j := range row {
			row[j] = random.NormFloat64() + float64(2*((i+j)%3))
		}
		rows, labels = append(rows, row), append(labels, "abc"[i%3:][:1])
	}
	return rows, labels
}

func blobTable(count, columns int) *dataset.Dataset {
	rows, labels := blobs(count, columns, 1)
	return tableOf(rows, labels...)
}

func fit(t *testing.T, data *dataset.Dataset, config stm.Config) *stm.Model {
	t.Helper()
	model, err := stm.Fit(t.Context(), data, config)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// mapWith returns an untrained SOM with these prototypes, which are also its rows.
func mapWith(t *testing.T, grid stm.Grid, prototypes *dataset.Dataset) *stm.Model {
	t.Helper()
	return fit(t, prototypes, stm.Config{Kind: stm.SOM, Grid: grid, Prototypes: prototypes, Epochs: stm.NoEpochs, Preparation: unscaled})
}

func scoresOf(t *testing.T, model *stm.Model, data *dataset.Dataset) stm.Scores {
	t.Helper()
	return must(model.Evaluate(t.Context(), data, nil))
}

func winnersOf(t *testing.T, model *stm.Model, data *dataset.Dataset) (units []int) {
	t.Helper()
	for _, prediction := range must(model.Predict(t.Context(), data, nil)) {
		units = append(units, prediction.Unit)
	}
	return units
}

func flat(model *stm.Model) []float64 { return slices.Concat(model.Prototypes()...) }

func fileOf(model *stm.Model) []byte {
	var file bytes.Buffer
	must(model.WriteTo(&file))
	return file.Bytes()
}

func constant(value float64) *stm.Schedule { return &stm.Schedule{Start: value, End: value} }

func wantNear(t failer, what string, got []float64, within float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= within }) {
		t.Fatalf("%s: got %v, want %v to within %g", what, got, want, within)
	}
}

func wantBetween(t failer, what string, low, got, high float64) {
	t.Helper()
	if !(got >= low && got <= high) {
		t.Fatalf("%s: got %v, want %v to %v", what, got, low, high)
	}
}

func wantEqual[T comparable](t failer, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func wantError(t failer, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got error %v, want one with %q", err, part)
	}
}

func squaredGap(a, b []float64) (total float64) {
	for j := range a {
		total += (a[j] - b[j]) * (a[j] - b[j])
	}
	return total
}
