package model_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/stm"
)

// drawGroups gives each class a tight group of rows, far from the others.
func drawGroups(t *rapid.T) *rows {
	classes := rapid.IntRange(2, 6).Draw(t, "classes")
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	type column struct {
		offset, size, noise float64
		// levels holds each class's place along the column.
		levels []int
	}
	var columns []column
	for range rapid.IntRange(1, 3).Draw(t, "measurements") {
		size := math.Pow10(rapid.IntRange(-9, 9).Draw(t, "size"))
		offset := size * rapid.SampledFrom([]float64{0, -3, 2000, 1.7e9}).Draw(t, "offset")
		columns = append(columns, column{offset, size, rapid.SampledFrom([]float64{0, 1e-3}).Draw(t, "noise"), random.Perm(classes)})
	}
	for range rapid.IntRange(0, 3).Draw(t, "flags") {
		columns = append(columns, column{size: 1, levels: rapid.SliceOfN(rapid.IntRange(0, 1), classes, classes).Draw(t, "flag")})
	}
	groups := new(rows)
	for class := range classes {
		for range rapid.SampledFrom([]int{1, 1, 2, 3, 10, 60}).Draw(t, "distinct rows") {
			var row []float64
			for _, c := range columns {
				row = append(row, c.offset+c.size*(float64(c.levels[class])+c.noise*random.NormFloat64()))
			}
			groups.add([]int{1, 1, 1, 2, 7}[random.IntN(5)], strconv.Itoa(class), row...)
		}
	}
	return groups
}

func TestEachRowOfWellPartedGroupsGetsItsOwnLabel(t *testing.T) {
	eachKind(t, kinds, func(t *testing.T, kind string) {
		rapid.Check(t, func(t *rapid.T) {
			groups := drawGroups(t)
			data := groups.table()
			for i, got := range train(kind, data).predict(data) {
				if got.Label != groups.labels[i] {
					t.Fatalf("row %d of %d, %v, is called %q, want %q", i, data.Len(), groups.values[i], got.Label, groups.labels[i])
				}
			}
		})
	})
}

func TestASOMOfOneColumnUsesItsWholeGrid(t *testing.T) {
	// Eight classes do not fit on one side of the grid.
	steps := new(rows)
	for class := range 8 {
		steps.add(3, strconv.Itoa(class), float64(class))
	}
	som := trainMap(steps.table(), stm.Config{Kind: stm.SOM, Grid: stm.Rect(5, 5)})
	wantAtLeast(t, "accuracy", som.accuracy(steps.table()), 1)
}
