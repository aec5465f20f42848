package stm_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/stm"
)

var gap = math.NaN()

func keptGaps(rows [][]float64, labels ...string) *dataset.Dataset {
	return must(dataset.New(slices.Concat(rows...), len(rows[0]), dataset.Description{Labels: labels, Schema: dataset.Schema{Missing: dataset.MissingKeep}}))
}

// withSomeGaps empties one value in seven.
func withSomeGaps(rows [][]float64) (gapped [][]float64) {
	for i, row := range rows {
		row = slices.Clone(row)
		for j := i % 7; j < len(row); j += 7 {
			row[j] = gap
		}
		gapped = append(gapped, row)
	}
	return gapped
}

func TestAPrototypeIsTheMeanOfTheRowsThatHaveEachColumn(t *testing.T) {
	data := keptGaps([][]float64{{0, 2}, {1, gap}, {gap, 4}, {100, 50}, {104, gap}})
	for _, config := range []stm.Config{{}, {Operator: func(m stm.Match, h []float64) { h[m.Winner] = 1 }}} {
		config.Kind = stm.KMeans
		config.Prototypes = tableOf([][]float64{{0, 0}, {90, 40}})
		wantNear(t, "prototypes", flat(fit(t, data, config)), 1e-4, 0.5, 3, 102, 50)
	}
}

func TestAGapPullsNoPrototypeInOnlineSteps(t *testing.T) {
	data := keptGaps(slices.Repeat([][]float64{{0, 0}, {0, 0}, {0, 0}, {100, 50}, {100, gap}}, 30))
	for _, batchSize := range []int{1, 10} {
		config := stm.Config{Kind: stm.KMeans, BatchSize: batchSize, Prototypes: tableOf([][]float64{{5, 5}, {90, 40}})}
		wantNear(t, "prototypes", flat(fit(t, data, config)), 1e-2, 0, 0, 100, 50)
	}
}

func TestADistanceIsScaledUpToTheFullWidth(t *testing.T) {
	prototypes := [][]float64{{0, 0, 0, 0}, {9, 9, 9, 900}}
	later := [][]float64{{8, gap, 6, gap}, {math.Copysign(0, -1), 0, 3, 4}}
	for metric, want := range map[stm.Metric][]float64{stm.Euclidean: {math.Sqrt(20), 5}, stm.Manhattan: {8, 7}} {
		model := fit(t, keptGaps(prototypes), stm.Config{Kind: stm.KMeans, Metric: metric, Prototypes: tableOf(prototypes), Preparation: unscaled})
		all := must(model.Predict(t.Context(), keptGaps(later), nil))
		for i, row := range later {
			wantEqual(t, "a single row's prediction", []stm.Prediction{must(model.PredictRow(row))}, all[i])
			wantEqual(t, "unit", []int{all[i].Unit}, 1-i)
			wantNear(t, "distance", []float64{all[i].Distance}, 1e-6, want[i])
		}
		var shares []float64
		for _, c := range must(model.Explain(later[0])).Columns {
			shares = append(shares, c.Share)
		}
		largest := map[stm.Metric]float64{stm.Euclidean: 0.9, stm.Manhattan: 0.75}[metric]
		wantNear(t, "shares", shares, 1e-9, largest, 1-largest, 0, 0)
	}
}

func TestAMissingCategoryCountsAsOneColumn(t *testing.T) {
	schema := dataset.Schema{Missing: dataset.MissingKeep, Columns: []dataset.Column{{Name: "n"}, {Name: "town", Categories: []string{"a", "b", "c", "d"}}}}
	data := must(dataset.New([]float64{0, 0, 0, 1, 0, 2, 0, 3, 0, 3, 50, gap}, 2, dataset.Description{Schema: schema}))
	model := fit(t, data, stm.Config{Kind: stm.KMeans, Units: 2, Preparation: unscaled})
	far := must(model.PredictRow([]float64{47, gap}))
	wantNear(t, "distance", []float64{far.Distance}, 1e-6, 3*math.Sqrt2)
	// None of that unit's rows has a town.
	wantEqual(t, "fillings", model.Fillings()[far.Unit], 50, 3)
}

func TestAColumnDriftsOnlyByTheRowsThatHaveIt(t *testing.T) {
	model := fit(t, keptGaps([][]float64{{0, 0, 5}, {2, 2, 7}}), stm.Config{Kind: stm.KMeans, Units: 1})
	columns := driftOf(t, model, keptGaps([][]float64{{1, 11, gap}, {1, gap, gap}})).Columns
	wantNear(t, "the largest mean, and the other shifts", []float64{columns[0].Mean, columns[1].Shift, columns[2].Shift}, 1e-6, 11, 0, 0)
}

func TestALayerCountsInFullHoweverManyGapsItHas(t *testing.T) {
	// Each column's values have the variance 1, so layers of equal weight change nothing. The last has none.
	data := keptGaps([][]float64{{-1, -1, gap}, {1, 1, gap}, {-1, gap, gap}, {1, gap, gap}})
	config := layered(layer("a", 1, "x1"), layer("b", 1, "x2"), layer("c", 1, "x3"))
	wantNear(t, "features", must(fit(t, data, config).Transform(t.Context(), data))[1], 1e-12, 1, 1, 0)
}

// shareAbove returns the share of some rows that pass a percentile.
func shareAbove(t *testing.T, model *stm.Model, data *dataset.Dataset, percentile float64) (share float64) {
	for _, p := range must(model.Predict(t.Context(), data, nil)) {
		if p.Percentile > percentile {
			share += 1 / float64(data.Len())
		}
	}
	return share
}

func TestFreshRowsWithGapsPassAPercentileAsOftenAsItSays(t *testing.T) {
	halfEmpty := func(count int, seed uint64) *dataset.Dataset {
		rows, _ := blobs(count, 10, seed)
		random := rand.New(rand.NewPCG(seed, 1))
		for _, row := range rows {
			for _, j := range random.Perm(len(row))[:len(row)/2] {
				row[j] = gap
			}
		}
		return keptGaps(rows)
	}
	for _, config := range []stm.Config{{}, {Metric: stm.Manhattan}, {Kind: stm.KMeans, Units: 20}} {
		model := fit(t, halfEmpty(300, 1), config)
		wantBetween(t, "the share above 95", 0.02, shareAbove(t, model, halfEmpty(2000, 2), 95), 0.09)
	}
}

func TestAnUpdateWeighsAColumnByTheRowsThatHaveIt(t *testing.T) {
	model := fit(t, keptGaps([][]float64{{0, 0, gap}, {0, 2, gap}, {0, 4, 8}}), stm.Config{Kind: stm.KMeans, Units: 1})
	model = update(t, model, keptGaps([][]float64{{6, 10, 0}, {6, gap, 0}, {6, gap, 0}}), 0)
	wantNear(t, "prototype", flat(model), 1e-5, 3, 4, 2)
	model = update(t, model, keptGaps([][]float64{{10, 9, 7}}), 0)
	wantNear(t, "prototype after whole rows", flat(model), 1e-5, 4, 5, 3)
}
