package figure_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/stm"
)

// markedMap is a 3x5 map in which one unit stands out in every way: its
// prototype, its rows, its class and its segment.
func markedMap(t *testing.T, marked int, hex bool, shape []int) (*stm.Model, *dataset.Dataset) {
	values, labels := make([]float64, 2*15), slices.Repeat([]string{"a"}, 15)
	for unit := range 15 {
		// Too little to see, but enough for each row to win its own unit.
		values[2*unit+1] = 1e-3 * float64(unit+1)
	}
	values[2*marked], values[2*marked+1], labels[marked] = 200, 200, "b"
	schema := dataset.Schema{ImageShape: shape}
	prototypes := must(dataset.New(values, 2, dataset.Description{Schema: schema}))
	rows := must(dataset.New(append(values, 200, 200), 2, dataset.Description{Schema: schema, Labels: append(labels, "b")}))
	model := must(stm.Fit(t.Context(), rows, stm.Config{
		Kind: stm.SOM, Grid: stm.Grid{Rows: 3, Columns: 5, Hex: hex}, Prototypes: prototypes, Epochs: stm.NoEpochs,
		Preparation: dataset.Preparation{Scale: dataset.ScaleNone},
	}))
	return must(model.WithSegments(labels)), rows
}

// ownPlace returns the middle of the pixels in which one picture alone differs from the rest.
func ownPlace(pictures []*image.RGBA, own int, within image.Rectangle) (x, y float64) {
	others, count := slices.Delete(slices.Clone(pictures), own, own+1), 0.0
	apart := func(a, b *image.RGBA, x, y int) bool {
		p, q := a.RGBAAt(x, y), b.RGBAAt(x, y)
		return math.Abs(float64(p.R)-float64(q.R))+math.Abs(float64(p.G)-float64(q.G)) > 60
	}
	for row := within.Min.Y; row < within.Max.Y; row += 2 {
		for column := within.Min.X; column < within.Max.X; column += 2 {
			if !slices.ContainsFunc(others, func(other *image.RGBA) bool { return !apart(pictures[own], other, column, row) }) {
				x += float64(column)
				y += float64(row)
				count++
			}
		}
	}
	return x / count, y / count
}

func TestEveryPicturePutsUnit04AtTheTopRight(t *testing.T) {
	type drawing struct {
		options figure.Options
		shape   []int
	}
	drawings := map[string]drawing{
		"tiles":       {figure.Options{Kind: figure.Prototypes}, []int{1, 2}},
		"color":       {options: figure.Options{Color: "x1"}},
		"explanation": {},
	}
	for _, kind := range []figure.Kind{figure.Prototypes, figure.UMatrix, figure.Components, figure.Hits, figure.Classes, figure.Segments} {
		drawings[string(kind)] = drawing{options: figure.Options{Kind: kind}}
	}
	for name, d := range drawings {
		for _, hex := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " hex ", hex), func(t *testing.T) {
				t.Parallel()
				var pictures []*image.RGBA
				for _, marked := range []int{0, 4, 10, 14} {
					model, rows := markedMap(t, marked, hex, d.shape)
					picture := must(figure.Plot(t.Context(), model, d.options))
					if name == "explanation" {
						picture = must(figure.Explanation(t.Context(), model, rows, 15))
					}
					pictures = append(pictures, pixels(t, picture))
				}
				within := pictures[0].Rect
				within.Min.Y = 130
				if name == "components" {
					// The first of its two planes.
					within.Max.X /= 2
				}
				left, top := ownPlace(pictures, 0, within)
				right, bottom := ownPlace(pictures, 3, within)
				x, y := ownPlace(pictures, 1, within)
				// NaN, from a picture that marks nothing, fails each comparison.
				if across, down := (x-left)/(right-left), (y-top)/(bottom-top); !(right-left > bottom-top && bottom-top > 100 && across > 0.8 && math.Abs(down) < 0.2) {
					t.Errorf("unit 0,0 is at %.0f,%.0f, unit 2,4 at %.0f,%.0f, and unit 0,4 at %.0f,%.0f", left, top, right, bottom, x, y)
				}
			})
		}
	}
}
