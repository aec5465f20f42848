package stm_test

import (
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

func layered(layers ...dataset.Layer) stm.Config {
	return stm.Config{Kind: stm.KMeans, Units: 1, Preparation: dataset.Preparation{Layers: layers}}
}

func layer(name string, weight float64, columns ...string) dataset.Layer {
	return dataset.Layer{Name: name, Columns: columns, Weight: weight}
}

// Both rows lie one deviation from the mean in every column, so each has the mean shares.
func TestALayerCountsByItsWeightWhateverItsColumns(t *testing.T) {
	data := tableOf([][]float64{{2, 10, 300, 4, 7, 5}, {4, 30, 100, 9, 8, 5}})
	for _, scale := range []dataset.Scale{dataset.ScaleAuto, dataset.ScaleNone} {
		config := layered(layer("wide", 0, "x1..x3"), layer("narrow", 6, "x4"), layer("still", 5, "x6"))
		config.Preparation.Scale = scale
		model := fit(t, data, config)
		shares := map[string]float64{}
		for _, layer := range must(model.Explain(data.Row(nil, 0))).Layers {
			shares[layer.Name] = layer.Share
		}
		wantNear(t, "shares", []float64{shares["narrow"], shares["wide"], shares["(other)"], shares["still"]}, 1e-6, 0.75, 0.125, 0.125, 0)
		wantNear(t, "the prototype", flat(model), 1e-4, 3, 20, 200, 6.5, 7.5, 5)
	}
}

func TestAWildValueDoesNotSilenceItsLayer(t *testing.T) {
	rows, _ := blobs(300, 2, 1)
	config := layered(layer("a", 1, "x1"), layer("b", 1, "x2"))
	step := func() float64 {
		features := must(fit(t, tableOf(rows), config).Transform(t.Context(), tableOf([][]float64{{1, 1}, {2, 2}})))
		return (features[1][0] - features[0][0]) / (features[1][1] - features[0][1])
	}
	clean := step()
	rows[0] = slices.Clone(rows[0])
	rows[0][0] = -9999
	wantBetween(t, "a step in its column, over that without it", 0.8, step()/clean, 1.1)
}

func TestLayersAtFaultAreNamed(t *testing.T) {
	cosine := layered(layer("a", 1, "x1"))
	cosine.Metric = stm.Cosine
	for problem, config := range map[string]stm.Config{
		`column "x2" is in both "a" and "b"`: layered(layer("a", 1, "x1", "x2"), layer("b", 1, "x2")),
		`two layers are called "a"`:          layered(layer("a", 1, "x1"), layer("a", 1, "x2")),
		`the weight of "a" is -1`:            layered(layer("a", -1, "x1")),
		"has no name":                        layered(layer("", 1, "x1")),
		"x9":                                 layered(layer("a", 1, "x9")),
		"cosine has no such parts":           cosine,
	} {
		_, err := stm.Fit(t.Context(), blobTable(30, 3), config)
		wantError(t, err, problem)
	}
}
