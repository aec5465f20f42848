package smnn_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/smnn"
)

// tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Fatal(args ...any)
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var unscaled = dataset.Preparation{Scale: dataset.ScaleNone}

// untrained is a method's start on unscaled rows.
func untrained(method smnn.Method) smnn.Config {
	return smnn.Config{Method: method, Preparation: unscaled, Epochs: smnn.NoEpochs}
}

// table gives each row a label of one letter, taken from labels in turn.
func table(labels string, rows ...[]float64) *dataset.Dataset {
	each := strings.Split(strings.Repeat(labels, len(rows)), "")[:len(rows)]
	return must(dataset.New(slices.Concat(rows...), len(rows[0]), dataset.Description{Labels: each}))
}

func normalRows(seed uint64, count, width int) [][]float64 {
	random, values := rand.New(rand.NewPCG(seed, 0)), make([]float64, count*width)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return slices.Collect(slices.Chunk(values, width))
}

// blobs has three overlapping classes, told apart by the first two columns.
func blobs(seed uint64, count, width int) *dataset.Dataset {
	rows, description := normalRows(seed, count, width), dataset.Description{}
	for i, row := range rows {
		if i%3 < 2 {
			row[i%3] += 4
		}
		description.Labels, description.IDs = append(description.Labels, "abc"[i%3:][:1]), append(description.IDs, "id"+strconv.Itoa(i))
	}
	return must(dataset.New(slices.Concat(rows...), width, description))
}

func fileOf(m *smnn.Model) []byte {
	var file bytes.Buffer
	must(m.WriteTo(&file))
	return file.Bytes()
}

// coordinates returns a row's ξ by training row, with the corners of a polytope summed at -1.
func coordinates(m *smnn.Model, row ...float64) map[int]float64 {
	xi := map[int]float64{}
	for _, share := range must(m.Explain(row)).Vertices {
		xi[share.Row] += share.Coordinate
	}
	return xi
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

func sameCoordinates(a, b map[int]float64, tolerance float64) bool {
	for _, xi := range []map[int]float64{a, b} {
		for row := range xi {
			if !near(a[row], b[row], tolerance) {
				return false
			}
		}
	}
	return true
}

func wantCoordinates(t tester, got, want map[int]float64) {
	t.Helper()
	if !sameCoordinates(got, want, 1e-9) {
		t.Fatalf("the coordinates are %v, want %v", got, want)
	}
}

func wantError(t tester, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v, want one with %q", err, words)
	}
}
