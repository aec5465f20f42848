//go:build release

package checks

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read"
	"github.com/topolearn/topolearn/engine/stm"
)

// testdata/yeast_winners.R wrote the winners, with kohonen 3.0.11.
func TestMapLayersGiveKohonensWinners(t *testing.T) {
	want := strings.Fields(string(orFatal(os.ReadFile("testdata/yeast_winners.txt"))(t)))
	all := orFatal(read.File(publicFile(t, "files/yeast.csv.gz"), read.Options{ID: "gene", Ignore: []string{"class"}}))(t)
	complete := mapRowsWhere(t, all, func(i int) bool { return all.Lacking(i) == nil })
	config := stm.Config{Grid: stm.Rect(5, 5), Epochs: stm.NoEpochs, Prototypes: mapRowsWhere(t, complete, func(i int) bool { return i < 25 })}
	config.Preparation.Scale = dataset.ScaleStandard
	winners := func() (units []string) {
		model := orFatal(stm.Fit(t.Context(), all, config))(t)
		for _, p := range orFatal(model.Predict(t.Context(), all, nil))(t) {
			units = append(units, strconv.Itoa(p.Unit))
		}
		return units
	}
	if slices.Equal(winners(), want) {
		t.Error("the winners are the same without layers, so they show nothing")
	}
	config.Preparation.Layers = []dataset.Layer{
		{Name: "alpha", Columns: []string{"alpha_*"}},
		{Name: "cdc15", Columns: []string{"cdc15_*"}, Weight: 2},
		{Name: "cdc28", Columns: []string{"cdc28_*"}},
		{Name: "elu", Columns: []string{"elu_*"}, Weight: 0.5},
	}
	if got := winners(); !slices.Equal(got, want) {
		t.Errorf("got the winners %v, want %v", got, want)
	}
}
