package smnn_test

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/internal/exact"
)

func uniformRows(seed exact.Random, count, width int, least, spread float64) [][]float64 {
	values := make([]float64, count*width)
	for i := range values {
		values[i] = least + spread*seed.Uniform(i)
	}
	return slices.Collect(slices.Chunk(values, width))
}

func TestSimplicesAndCoordinatesAreThoseOfSciPy(t *testing.T) {
	var cases []struct {
		Points, Width, Simplices int
		SHA256                   string
		Coordinates              []map[int]float64
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/scipy.json")), &cases); err != nil || len(cases) != 5 {
		t.Fatal(len(cases), err)
	}
	for _, c := range cases {
		m := must(smnn.Fit(t.Context(), table("ab", uniformRows(1, c.Points, c.Width, 0, 1)...), untrained(smnn.Paper)))
		simplices, digest := slices.SortedFunc(must(m.Simplices(t.Context())), slices.Compare), sha256.New()
		for _, simplex := range simplices {
			must(fmt.Fprintln(digest, strings.Trim(fmt.Sprint(simplex), "[]")))
		}
		if hex.EncodeToString(digest.Sum(nil)) != c.SHA256 {
			t.Errorf("%d dimensions: the %d simplices are not SciPy's %d", c.Width, len(simplices), c.Simplices)
		}
		for i, x := range uniformRows(2, len(c.Coordinates), c.Width, 0.25, 0.5) {
			wantCoordinates(t, coordinates(m, x...), c.Coordinates[i])
		}
	}
}
