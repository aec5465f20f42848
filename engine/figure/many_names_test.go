package figure_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/smnn"
	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/demodata"
)

// fortyClasses has two rows of 784 columns in each class, which lies on an 8x5 grid in pixels 86 and 87.
func fortyClasses(shape []int) *dataset.Dataset {
	values, labels := make([]float64, 80*784), make([]string, 80)
	for i := range labels {
		values[784*i+86] = float64(i/2%8*30 + i%2)
		values[784*i+87] = float64(i / 16 * 30)
		labels[i] = fmt.Sprintf("c%02d", i/2)
	}
	return must(dataset.New(values, 784, dataset.Description{Schema: dataset.Schema{ImageShape: shape, Unnamed: true}, Labels: labels}))
}

func TestFortyClassesAreNamedWhereTheyLie(t *testing.T) {
	data := fortyClasses([]int{28, 28})
	model := must(stm.Fit(t.Context(), data, stm.Config{Grid: stm.Rect(10, 10), Epochs: 3}))
	network := must(smnn.Fit(t.Context(), data, smnn.Config{}))
	for kind, drawn := range map[figure.Kind]figure.Model{figure.Prototypes: model, figure.Classes: model, figure.Confusion: model, figure.Decision: network} {
		text := words(t, must(figure.Plot(t.Context(), drawn, figure.Options{Kind: kind, Data: data})))
		for _, class := range data.Classes() {
			if strings.Count(text, class) < 2 {
				t.Errorf("%s: want %s in the picture as well as in its key", kind, class)
			}
		}
	}
	wantIn(t, words(t, must(figure.Plot(t.Context(), model, figure.Options{Kind: figure.Components}))), "x12 and 770 more", "x87: pixel 3,2\n")
	why := must(figure.Explanation(t.Context(), network, data, 0))
	wantIn(t, words(t, why), "of 40 classes", "itself a vertex")
	if images := bytes.Count(written(t, why, figure.SVG), []byte("<image ")); images != 2 {
		t.Errorf("%d images, want the row beside its one vertex", images)
	}
}

func TestComponentsStopAtThirtySix(t *testing.T) {
	model := must(stm.Fit(t.Context(), must(demodata.Digits()), stm.Config{Grid: stm.Rect(4, 4), Epochs: 1}))
	wantIn(t, words(t, must(figure.Plot(t.Context(), model, figure.Options{Kind: figure.Components}))), "36 of 64 columns")
}

func TestAWideTablesProfilesNameBothEnds(t *testing.T) {
	model := must(stm.Fit(t.Context(), fortyClasses(nil), stm.Config{Kind: stm.SOM, Grid: stm.Rect(2, 2), Epochs: 1}))
	wantIn(t, words(t, must(figure.Plot(t.Context(), model, figure.Options{Kind: figure.Prototypes}))), "\nx1: ", "\n…\n", "\nx784: ")
}
