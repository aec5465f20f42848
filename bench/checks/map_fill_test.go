//go:build release

package checks

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestMapFillsDigitsBetterThanColumnMeans(t *testing.T) {
	whole := mapTable(t, "digits.csv")
	width := len(whole.Schema().Columns)
	var truth []float64
	for i := range whole.Len() {
		truth = append(truth, whole.Row(nil, i)...)
	}
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		values := slices.Clone(truth)
		sums, counts := make([]float64, width), make([]float64, width)
		for at, value := range values {
			if random.Float64() < 0.3 {
				values[at] = math.NaN()
				continue
			}
			sums[at%width] += value
			counts[at%width]++
		}
		data := orFatal(dataset.New(values, width, dataset.Description{Schema: dataset.Schema{Missing: dataset.MissingKeep}}))(t)
		model := orFatal(stm.Fit(t.Context(), data, stm.Config{Kind: stm.SOM, Grid: stm.Rect(15, 15)}))(t)
		predictions := orFatal(model.Predict(t.Context(), data, nil))(t)
		fillings := model.Fillings()
		var ofMap, ofMeans float64
		for at, value := range values {
			if j := at % width; math.IsNaN(value) {
				mapMiss := fillings[predictions[at/width].Unit][j] - truth[at]
				meanMiss := sums[j]/counts[j] - truth[at]
				ofMap += mapMiss * mapMiss
				ofMeans += meanMiss * meanMiss
			}
		}
		mapWithin(t, "the error of filling, over that of column means", 0, math.Sqrt(ofMap/ofMeans), 0.72)
	}
}
