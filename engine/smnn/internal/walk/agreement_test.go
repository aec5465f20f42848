package walk

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/seeded"
	"github.com/topolearn/topolearn/internal/simd"
)

func TestMain(m *testing.M) { seeded.Run(m) }

func drawComplex(t *rapid.T) (c *Complex, queries vector.Rows) {
	width := rapid.IntRange(1, 5).Draw(t, "width")
	count, onGrid := rapid.IntRange(width+2, 90).Draw(t, "count"), rapid.Bool().Draw(t, "on a grid")
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	rows, keys := [][]float64{slices.Repeat([]float64{9}, width)}, []uint64{0}
	for range count {
		row := make([]float64, width)
		for j := range row {
			row[j] = random.NormFloat64()
			if onGrid {
				row[j] = math.Round(row[j])
			}
		}
		if !slices.ContainsFunc(rows, func(other []float64) bool { return slices.Equal(row, other) }) {
			rows, keys = append(rows, row), append(keys, random.Uint64())
		}
	}
	queries = vector.NewRows(40, width)
	for i := range queries.Values {
		queries.Values[i] = random.NormFloat64()
	}
	return New(vector.Rows{Values: slices.Concat(rows...), Width: width}, keys, simd.Best()), queries
}

func TestTheDualWalkAndTheTriangulationFindTheSameSimplex(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, queries := drawComplex(t)
		if c.Dimension() < queries.Width {
			t.Skip("projecting a grid leaves slivers, which the look-up hands to the dual walk")
		}
		var err error
		if c.triangulation, err = c.Triangulate(context.Background()); err != nil {
			t.Fatal(err)
		}
		w := c.NewWalker()
		for i := range queries.Len() {
			var looked, searched cloud.Face
			w.setRow(queries.At(i))
			if !w.lookUp() {
				t.Fatalf("row %d: the look-up failed", i)
			}
			w.write(&looked)
			if !w.search(-1) {
				t.Fatalf("row %d: the dual walk failed", i)
			}
			w.write(&searched)
			difference := make([]float64, c.cloud.Points.Len())
			for k, vertex := range looked.Vertices {
				difference[vertex] = looked.Values[k]
			}
			for k, vertex := range searched.Vertices {
				difference[vertex] -= searched.Values[k]
			}
			if !(vector.Norm(difference) < 1e-9) {
				t.Fatalf("row %d: the look-up gives %v and the dual walk %v", i, looked, searched)
			}
		}
	})
}
